#pragma once

#include "model/model.hpp"

namespace trapline {

/// Notes pack many conditions into one number, which suits a search, but costs a solver a division for each. This gives
/// each bit that the formula reads a note of its own, and returns the formula in terms of those.
ExprId unpack_notes(Model& model, ExprId formula);

/// Takes out the notes that none of these reads, which would be worked out in every cycle for nothing.
void drop_unread_notes(Model& model, std::span<const ExprId> formulas);

} // namespace trapline

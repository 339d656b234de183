#pragma once

#include "model/model.hpp"

namespace trapline {

/// Notes pack many conditions into one number, which suits a search, but costs a solver a division for each. This gives
/// each bit that the formula reads a note of its own, and returns the formula in terms of those.
ExprId unpack_notes(Model& model, ExprId formula);

} // namespace trapline

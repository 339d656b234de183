#pragma once

#include "transform/mutation.hpp"

namespace trapline {

/// Whether the model is one table of cubes, and nothing else that could affect an output.
bool is_plain_cube_table(const Model& model);

/// For each mutation of such a table, whether following its rows beside the mutant's shows that no output can differ.
/// One that changes more than the starting values, targets and outputs gets false.
std::vector<bool> are_equivalent_by_rows(const Model& model, std::span<const Mutation* const> mutations);

} // namespace trapline

#pragma once

#include "search/exploration.hpp"

namespace trapline {

/// The probes that a program with these claims needs.
std::vector<ExprId> atoms_of(std::span<const Claim> claims);

/// For each formula, has SPIN look for a run that satisfies it, endless ones included: one never claim and one nested
/// depth-first search each, from one compiled program.
std::vector<Finding> find_satisfying_runs(const SearchContext& context, const Model& model,
                                          std::span<const ExprId> formulas, const SearchPlan& plan = {});

} // namespace trapline

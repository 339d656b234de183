#pragma once

#include "search/target_search.hpp"
#include "suite/replay.hpp"

namespace trapline {

/// A run that satisfies the target's formula, as short as the search's graph allows, and confirmed by the interpreter
/// and the direct evaluator. Empty if neither SPIN nor its graph has one.
std::optional<Trace> confirmed_run(const TargetSearch& search, const Replayer& replayer, std::size_t target,
                                   const Control& control);

/// Throws CrossCheckError unless the lasso really closes, and satisfies the formula.
void confirm_endless_run(const Model& model, const Trace& lasso, ExprId formula);
/// The same for staying risky for ever.
void confirm_endless_stay(Model& model, const Trace& lasso);

} // namespace trapline

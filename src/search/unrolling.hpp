#pragma once

#include "search/persistence.hpp"
#include "search/run_pool.hpp"
#include "search/verifier.hpp"

/// Runs that Z3 finds, for what no search can finish. The interpreter has confirmed each. Finding none proves nothing.
namespace trapline {

SharedRuns find_runs_by_unrolling(const SearchContext& context, const Model& model, std::span<const ExprId> formulas,
                                  Persistence persistence = Persistence::Full);

/// A run whose last cycle fails, or that ends in a dead end.
std::optional<Trace> find_error_by_unrolling(const SearchContext& context, const Model& model,
                                             Persistence persistence = Persistence::Full);

/// An endless run whose loop keeps the condition true.
std::optional<Trace> find_endless_stay(const SearchContext& context, const Model& model, ExprId condition,
                                       Persistence persistence = Persistence::Full);

} // namespace trapline

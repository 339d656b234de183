#pragma once

#include "search/finding.hpp"
#include "search/verifier.hpp"
#include "search/persistence.hpp"

/// Proofs by Z3, for what no search can finish. A run counts only up to the cycle in which the model fails.
namespace trapline {

/// For each formula: Absent with the proof's text, or Unknown. Only finitely decided formulas can be proved absent.
std::vector<Finding> prove_by_induction(const SearchContext& context, const Model& model,
                                        std::span<const ExprId> formulas, Persistence persistence = Persistence::Full);

/// The same for range errors, divisions by zero and dead ends.
Finding prove_free_of_errors(const SearchContext& context, const Model& model, Persistence persistence = Persistence::Full);

} // namespace trapline

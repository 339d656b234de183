#pragma once

#include "model/interpreter.hpp"
#include "search/finding.hpp"
#include "search/persistence.hpp"
#include "search/verifier.hpp"

/// Proofs by Z3, for what no search can finish. A run counts only up to the cycle in which the model fails.
namespace trapline {

/// For each formula: Absent with the proof's text, or Unknown. Only finitely decided formulas can be proved absent.
std::vector<Finding> prove_by_induction(const SearchContext& context, const Model& model,
                                        std::span<const ExprId> formulas, Persistence persistence = Persistence::Full);

/// The same for range errors, divisions by zero and dead ends.
Finding prove_free_of_errors(const SearchContext& context, const Model& model,
                             Persistence persistence = Persistence::Full);

/// Whether cycle 1 always gives the same outputs and the same state from this start as from the model's own, so that no
/// later cycle can differ either. No output may be assigned `any`.
bool prove_starts_alike(const SearchContext& context, Model model, const Snapshot& other_start);

} // namespace trapline

#pragma once

#include "solver/conjecture.hpp"

namespace trapline {

/// Things to prove impossible.
struct Claims {
  /// For a cycle and the cells before it, whether each of the things happens.
  std::function<std::vector<Term>(const TermRow& before, const SymbolicCycle& cycle)> breaches;
  std::vector<std::size_t> open; ///< Those not yet proved, and not known to happen.
  /// `k` is the number of cycles without a breach that the proof assumes.
  std::function<void(std::size_t claim, std::size_t k)> on_proof;
};

/// Proves the claims that are not breached in the first k cycles, nor ever after k cycles without a breach. It first
/// checks that ranges and invariants hold at reset and that every cycle keeps them, and throws CrossCheckError if not.
/// So a proof rests on this function and the symbolic cycle, and on nothing that guesses. Throws SolverGaveUp.
void prove_by_k_induction(const SymbolicModel& symbolic, std::span<const Fact> invariants, std::size_t largest_k,
                          Claims& claims);

} // namespace trapline

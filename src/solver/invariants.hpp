#pragma once

#include "solver/conjecture.hpp"
#include "solver/wanderer.hpp"

namespace trapline {

/// Weakens the conjecture until every cycle keeps all its facts true. Walks do most of that, and the solver finds the
/// cycles that they miss. Throws SolverGaveUp.
std::vector<Fact> find_invariants(const SymbolicModel& symbolic, Conjecture conjecture, Wanderer& wanderer);

} // namespace trapline

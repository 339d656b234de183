#pragma once

#include "solver/k_induction.hpp"
#include "solver/wanderer.hpp"

namespace trapline {

/// Weakens the conjecture until every cycle keeps its facts true. Walks do most of that, and the solver finds the
/// cycles that they miss. With open claims it returns only facts that help to rule some out, and spends no effort on
/// the rest. Throws SolverGaveUp.
std::vector<Fact> find_invariants(const SymbolicModel& symbolic, Conjecture conjecture, Wanderer& wanderer,
                                  Claims claims = {});

} // namespace trapline

#pragma once

#include "search/target_search.hpp"
#include "suite/replay.hpp"

namespace trapline {

/// For each place at which the search saw the model fail, the shortest run in the graph whose last cycle fails there.
/// Then the shortest to a dead end, if there is one.
std::vector<Trace> error_runs(const TargetSearch& search, const Replayer& replayer);

/// Empty unless the search is complete: until then, a node without edges may only be waiting its turn.
std::optional<NodeId> nearest_dead_end(const Exploration& exploration);

/// The error in the run's last cycle, or else the dead end after it. Throws CrossCheckError if there is neither.
Mishap confirmed_error(const Interpreter& interpreter, const Trace& run);

} // namespace trapline

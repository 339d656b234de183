#pragma once

#include "search/encoding.hpp"
#include "search/state_graph.hpp"

namespace trapline {

/// Names the timers, variables and inputs that took the most values in an unfinished search.
std::string size_causes(const Encoding& encoding, const StateGraph& graph);

} // namespace trapline

#pragma once

#include "search/monitor_search.hpp"

namespace trapline {

using EdgeFilter = std::function<bool(const Edge&)>;

/// Of the edges with the same ends as `edge` that `is_as_good` accepts, the one that changes the fewest inputs since
/// the end of `route`. Steady inputs make a trace easier to read.
Edge steadiest(const StateGraph& graph, const Route& route, const Edge& edge, const EdgeFilter& is_as_good);

struct RouteRequest {
  NodeId from = initial_node;
  Monitor::State state = Monitor::State::Start;
  std::size_t most_cycles = SIZE_MAX;
  EdgeFilter is_usable;  ///< Empty for all.
  EdgeFilter may_finish; ///< Empty for all.
  /// Picks among equally short routes. With `restless`, it picks anew in every cycle, so the inputs keep changing.
  std::uint64_t seed = 0;
  bool restless = false;
  bool must_be_shortest = false; ///< Otherwise a large graph is first searched narrowly.
  static constexpr std::size_t most_in_a_whole_graph = 20'000'000;
  std::size_t most_visits = most_in_a_whole_graph;
};

/// A graph that is not whole proves nothing, so it is not worth a long search.
inline std::size_t most_visits_for(const Exploration& exploration) {
  return exploration.is_complete ? RouteRequest::most_in_a_whole_graph : 200'000;
}

struct RouteResult {
  std::optional<Route> route;
  bool searched_all = false; ///< No limit cut the search short.
};

/// A short route that makes the monitor accept.
RouteResult route_to_acceptance(const StateGraph& graph, const BoundMonitor& monitor, const RouteRequest& request,
                                const Control& control);

} // namespace trapline

#include "search/risky_stay.hpp"

namespace trapline {
namespace {

/// `unfinished` counts each node's risky edges that lead towards a risky loop.
template <class IsRisky>
Trace endless_stay(const StateGraph& graph, const Indexed<NodeId, std::uint32_t>& unfinished, NodeId start,
                   const IsRisky& is_risky) {
  auto route = graph.shortest_route_to(start);
  std::unordered_map<NodeId, std::size_t> visited;
  auto node = start;
  while (visited.try_emplace(node, route.size()).second) {
    const Edge* chosen = nullptr;
    for (const auto& edge : graph.leaving(node))
      if (is_risky(edge) && unfinished[edge.target] > 0 && (chosen == nullptr || visited.contains(edge.target)))
        chosen = &edge;
    node = route.emplace_back(*chosen).target;
  }
  auto trace = graph.trace_of(route);
  trace.loop_start = cycles_in(std::span(route).first(visited[node]));
  return trace;
}

} // namespace

RiskyStay longest_risky_stay(const Encoding& encoding, const Exploration& exploration) {
  const auto& graph = exploration.graph;
  const auto risky = encoding.model.in_subset(Subset::Risky);
  if (encoding.model.expressions[risky].range.high == 0) return {RiskyStay::Bound::Finite};
  const auto is_risky = [&, probe = encoding.probe_index(risky)](const Edge& edge) {
    return encoding.probe_in(graph.labels[edge.label], probe);
  };

  Indexed<NodeId, std::uint32_t> unfinished(graph.nodes.size());
  std::vector<Edge> backwards;
  for (const auto& edge : graph.edges()) {
    if (!is_risky(edge)) continue;
    ++unfinished[edge.source];
    backwards.push_back(edge);
  }
  std::ranges::stable_sort(backwards, {}, &Edge::target);

  // A node is finished once all its risky successors are. Those that never finish lead to a loop.
  Indexed<NodeId, Value> longest_from(graph.nodes.size());
  std::vector<NodeId> finished;
  std::ranges::copy_if(graph.by_distance(), std::back_inserter(finished),
                       [&](NodeId node) { return unfinished[node] == 0; });
  for (std::size_t at = 0; at < finished.size(); ++at) {
    for (const auto& edge : std::ranges::equal_range(backwards, finished[at], {}, &Edge::target)) {
      longest_from[edge.source] = std::max(longest_from[edge.source], longest_from[edge.target] + edge.cycles);
      if (--unfinished[edge.source] == 0) finished.push_back(edge.source);
    }
  }
  for (const auto node : graph.by_distance())
    if (unfinished[node] > 0) return {RiskyStay::Bound::None, 0, "", endless_stay(graph, unfinished, node, is_risky)};
  return {exploration.is_complete ? RiskyStay::Bound::Finite : RiskyStay::Bound::Unknown,
          std::ranges::max(longest_from), exploration.explanation};
}

} // namespace trapline

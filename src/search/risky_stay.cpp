#include "search/risky_stay.hpp"

#include <unordered_set>

namespace trapline {
namespace {

/// Finds a run that stays risky for ever, and is short enough to read.
class LoopFinder {
public:
  /// `stays` picks the risky edges that lead towards a risky loop.
  LoopFinder(const StateGraph& graph, std::function<bool(const Edge&)> stays)
      : graph_(graph), stays_(std::move(stays)) {}

  /// `start` has such an edge.
  Trace lasso_from(NodeId start) {
    std::unordered_set<NodeId> visited;
    while (visited.insert(start).second) start = std::ranges::find_if(graph_.leaving(start), stays_)->target;
    auto loop = shortest_loop(start, SIZE_MAX);
    const auto enough = 4 * graph_.edges().size();
    for (const auto node : graph_.by_distance()) {
      const auto best = graph_.distance(loop[0].source) + cycles_in(loop);
      if (graph_.distance(node) + 1 >= best || edges_tried_ > enough) break;
      if (auto other = shortest_loop(node, best - graph_.distance(node) - 1); !other.empty()) loop = std::move(other);
    }
    auto route = graph_.shortest_route_to(loop[0].source);
    route.insert(route.end(), loop.begin(), loop.end());
    auto trace = graph_.trace_of(route);
    trace.loop_start = trace.cycles.size() - cycles_in(loop);
    return trace;
  }

private:
  /// By its edges. Empty if there is none within the cycles.
  Route shortest_loop(NodeId node, std::size_t most_cycles) {
    std::unordered_map<NodeId, const Edge*> arrivals;
    std::vector<std::pair<NodeId, std::size_t>> queue{{node, 0}};
    for (std::size_t at = 0; at < queue.size() && !arrivals.contains(node); ++at) {
      const auto [source, length] = queue[at];
      edges_tried_ += graph_.leaving(source).size();
      for (const auto& edge : graph_.leaving(source))
        if (length + edge.cycles <= most_cycles && stays_(edge) && arrivals.emplace(edge.target, &edge).second)
          queue.emplace_back(edge.target, length + edge.cycles);
    }
    if (!arrivals.contains(node)) return {};
    Route loop{*arrivals[node]};
    while (loop.back().source != node) loop.push_back(*arrivals[loop.back().source]);
    std::ranges::reverse(loop);
    return loop;
  }

  const StateGraph& graph_;
  std::function<bool(const Edge&)> stays_;
  std::size_t edges_tried_ = 0;
};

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
  LoopFinder finder(graph, [&](const Edge& edge) { return is_risky(edge) && unfinished[edge.target] > 0; });
  for (const auto node : graph.by_distance())
    if (unfinished[node] > 0) return {RiskyStay::Bound::None, 0, "", finder.lasso_from(node)};
  return {exploration.is_complete ? RiskyStay::Bound::Finite : RiskyStay::Bound::Unknown,
          std::ranges::max(longest_from), exploration.explanation};
}

} // namespace trapline

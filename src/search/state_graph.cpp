#include "search/state_graph.hpp"
#include "search/pending_leaps.hpp"
#include <functional>

#include <numeric>

namespace trapline {

std::size_t StateGraph::bytes() const {
  // Sorting the edges needs a second copy, and routing a few words for each node.
  constexpr std::size_t bytes_per_node = 48;
  return nodes.bytes() + inputs.bytes() + labels.bytes() + (edges_.capacity() + edges_.size()) * sizeof(Edge) +
         nodes.size() * bytes_per_node;
}

void StateGraph::finish() {
  first_edge_.assign(nodes.size() + 1, 0);
  for (const auto& edge : edges_) ++first_edge_[index_of(edge.source) + 1];
  std::partial_sum(first_edge_.begin(), first_edge_.end(), first_edge_.begin());
  std::vector<Edge> sorted(edges_.size());
  auto next = first_edge_;
  for (const auto& edge : edges_) sorted[next[index_of(edge.source)]++] = edge;
  edges_ = std::move(sorted);

  distances_ = Indexed<NodeId, std::size_t>(nodes.size(), SIZE_MAX);
  arrivals_ = Indexed<NodeId, const Edge*>(nodes.size());
  distances_[initial_node] = 0;
  by_distance_ = {initial_node};
  const auto arrive = [&](std::size_t distance, const Edge* edge) {
    if (distances_[edge->target] != SIZE_MAX) return;
    distances_[edge->target] = distance;
    arrivals_[by_distance_.emplace_back(edge->target)] = edge;
  };
  PendingLeaps<const Edge*> leaps;
  for (std::size_t at = 0;; ++at) {
    leaps.land_due([&] { return at < by_distance_.size() ? distances_[by_distance_[at]] : SIZE_MAX; }, arrive);
    if (at == by_distance_.size()) return;
    for (const auto& edge : leaving(by_distance_[at])) {
      if (edge.cycles == 1)
        arrive(distances_[edge.source] + 1, &edge);
      else
        leaps.add(distances_[edge.source] + edge.cycles, &edge);
    }
  }
}

std::size_t cycles_in(std::span<const Edge> route) {
  return std::transform_reduce(route.begin(), route.end(), std::size_t{0}, std::plus(), std::mem_fn(&Edge::cycles));
}

Route StateGraph::shortest_route_to(NodeId node) const {
  Route route;
  for (; node != initial_node; node = route.back().source) route.push_back(*arrivals_[node]);
  std::ranges::reverse(route);
  return route;
}

Trace StateGraph::trace_of(const Route& route) const {
  Trace trace;
  for (const auto& edge : route) trace.cycles.insert(trace.cycles.end(), edge.cycles, inputs_of(edge.inputs));
  return trace;
}

} // namespace trapline

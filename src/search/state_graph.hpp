#pragma once

#include "search/finding.hpp"
#include "support/row_table.hpp"

namespace trapline {

enum class NodeId : std::uint32_t {};
enum class InputsId : std::uint32_t {};
enum class LabelId : std::uint32_t {};

constexpr NodeId initial_node{};

/// One cycle, or a leap: the same inputs and the same label for many cycles.
struct Edge {
  NodeId source;
  NodeId target;
  InputsId inputs;
  LabelId label;
  std::uint32_t cycles = 1;
  bool operator==(const Edge&) const = default;
};

/// Cycles in a row, from reset.
using Route = std::vector<Edge>;

std::size_t cycles_in(std::span<const Edge> route);

/// The states and cycles that a search went through. Encoding explains the rows.
class StateGraph {
public:
  StateGraph(std::size_t state_width, std::size_t input_count, std::size_t label_width)
      : nodes(state_width), inputs(input_count), labels(label_width) {}
  StateGraph() = default;

  RowTable<NodeId> nodes;
  RowTable<InputsId> inputs;
  RowTable<LabelId> labels;

  void add(const Edge& edge) { edges_.push_back(edge); }
  std::size_t bytes() const;
  /// Call after the last `add`, and before what follows.
  void finish();

  std::span<const Edge> edges() const { return edges_; }
  std::span<const Edge> leaving(NodeId node) const {
    return edges().subspan(first_edge_[index_of(node)], first_edge_[index_of(node) + 1] - first_edge_[index_of(node)]);
  }
  /// Nearest to reset first.
  const std::vector<NodeId>& by_distance() const { return by_distance_; }
  /// In cycles.
  std::size_t distance(NodeId node) const { return distances_[node]; }
  /// The last edge of a shortest route to a node other than reset.
  const Edge& arrival_at(NodeId node) const { return *arrivals_[node]; }
  Route shortest_route_to(NodeId node) const;
  Inputs inputs_of(InputsId id) const { return {inputs[id].begin(), inputs[id].end()}; }
  Trace trace_of(const Route& route) const;

private:
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> first_edge_;
  std::vector<NodeId> by_distance_;
  Indexed<NodeId, std::size_t> distances_;
  Indexed<NodeId, const Edge*> arrivals_;
};

} // namespace trapline

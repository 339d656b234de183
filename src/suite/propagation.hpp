#pragma once

#include "search/routing.hpp"
#include "search/state_graph.hpp"
#include "transform/laboratory.hpp"

namespace trapline {

/// Looks for inputs after which a mutant that has departed from the model gives a different output. The model's side
/// follows the search's graph.
class Propagator {
public:
  struct Start {
    MutantId mutant;
    NodeId node;
    Snapshot model;
    Snapshot departed;
  };

  Propagator(const Encoding& encoding, const StateGraph& graph, Laboratory& laboratory, EdgeFilter is_usable);

  /// Tries every input for a few cycles.
  std::optional<Route> nearby(const Start& start);
  /// Strings together the shortest ways to each transition, and waits.
  std::optional<Route> far(const Start& start);

private:
  struct Position {
    NodeId node;
    Snapshot model;
    Snapshot departed;
    std::size_t parent;
    Route way; ///< From the parent.
  };
  enum class Outcome { Differs, Rejoined, Apart };

  /// Follows `way` from the position, and cuts it short at a difference.
  Outcome advance(MutantId mutant, Position& position);
  std::vector<Value> key_of(MutantId mutant, const Position& position) const;
  static Route route_to(const std::vector<Position>& positions, const Position& last);
  const std::vector<Route>& legs_from(NodeId node);
  /// True if the label has a move that was not among them.
  bool note_moves(LabelId label, std::set<std::pair<std::size_t, Word>>& moves) const;
  Route wait_from(NodeId node) const;

  const Encoding& encoding_;
  const StateGraph& graph_;
  Laboratory& laboratory_;
  EdgeFilter is_usable_;
  std::map<NodeId, std::vector<Route>> legs_;
  std::size_t cached_edges_ = 0;
  std::size_t longest_wait_;
  std::size_t moves_in_graph_ = 0;
  Inputs inputs_;
};

} // namespace trapline

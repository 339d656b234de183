#include "suite/propagation.hpp"
#include "search/pending_leaps.hpp"

#include <queue>
#include <unordered_set>

namespace trapline {

Propagator::Propagator(const Encoding& encoding, const StateGraph& graph, Laboratory& laboratory, EdgeFilter is_usable)
    : encoding_(encoding), graph_(graph), laboratory_(laboratory), is_usable_(std::move(is_usable)),
      longest_wait_(static_cast<std::size_t>(encoding.model.longest_duration()) + 2) {
  std::set<std::pair<std::size_t, Word>> moves;
  for (std::size_t label = 0; label < graph.labels.size(); ++label) note_moves(static_cast<LabelId>(label), moves);
  moves_in_graph_ = moves.size();
}

bool Propagator::note_moves(LabelId label, std::set<std::pair<std::size_t, Word>>& moves) const {
  const auto known = moves.size();
  for (const auto& machine : encoding_.model.machines) {
    const auto position = encoding_.label_position(machine.move);
    moves.insert({position, graph_.labels[label][position]});
  }
  return moves.size() > known;
}

Propagator::Outcome Propagator::advance(MutantId mutant, Position& position) {
  for (std::size_t i = 0; i < position.way.size(); ++i) {
    const auto row = graph_.inputs[position.way[i].inputs];
    inputs_.assign(row.begin(), row.end());
    auto& edge = position.way[i];
    const auto cycles = laboratory_.hold(mutant, position.model, position.departed, inputs_, edge.cycles);
    if (edge.source == edge.target) edge.cycles = static_cast<std::uint32_t>(cycles);
    position.node = position.way[i].target;
    if (!laboratory_.outputs_differ(position.model, position.departed)) continue;
    position.way.resize(i + 1);
    return Outcome::Differs;
  }
  const bool rejoined = laboratory_.essence(position.model) == laboratory_.essence(position.departed);
  return rejoined && !laboratory_.has_own_past(mutant) ? Outcome::Rejoined : Outcome::Apart;
}

std::vector<Value> Propagator::key_of(MutantId mutant, const Position& position) const {
  auto key = laboratory_.essence(mutant, position.departed);
  key.push_back(static_cast<Value>(position.node));
  return key;
}

Route Propagator::route_to(const std::vector<Position>& positions, const Position& last) {
  Route route;
  for (const auto* at = &last; at != positions.data(); at = &positions[at->parent])
    route.insert(route.begin(), at->way.begin(), at->way.end());
  return route;
}

std::optional<Route> Propagator::nearby(const Start& start) {
  constexpr std::size_t most_steps = 1500;
  const auto last_step = laboratory_.steps_taken() + most_steps;
  std::vector<Position> positions{{start.node, start.model, start.departed}};
  std::set seen{key_of(start.mutant, positions[0])};
  Position next;
  for (std::size_t at = 0; at < positions.size() && laboratory_.steps_taken() < last_step; ++at) {
    std::unordered_set<LabelId> labels;
    for (const auto& edge : graph_.leaving(positions[at].node)) {
      // Of many inputs that the model treats alike here, a few will do.
      constexpr std::size_t few = 64;
      if (edge.cycles > 1 || !is_usable_(edge) ||
          (graph_.leaving(edge.source).size() > few && !labels.insert(edge.label).second))
        continue;
      next = positions[at];
      next.parent = at;
      next.way.assign(1, edge);
      const auto outcome = advance(start.mutant, next);
      if (outcome == Outcome::Differs) return route_to(positions, next);
      if (outcome == Outcome::Apart && seen.insert(key_of(start.mutant, next)).second) positions.push_back(next);
    }
  }
  return std::nullopt;
}

std::optional<Route> Propagator::far(const Start& start) {
  constexpr std::size_t most_positions = 150;
  const auto last_step = laboratory_.steps_taken() + 400 * std::min<std::size_t>(longest_wait_, 100) + 20'000;
  if (constexpr std::size_t most_cached = 4'000'000; cached_edges_ > most_cached) {
    legs_.clear();
    cached_edges_ = 0;
  }
  std::vector<Position> positions{{start.node, start.model, start.departed}};
  // Timers and memories would make nearly every position a new one.
  const auto outline_of = [&](const Position& position) {
    return std::pair(laboratory_.outline(position.model), laboratory_.outline(position.departed));
  };
  std::set<decltype(outline_of(positions[0]))> seen;
  // The length so far, the position to go on from, and which of its legs to take.
  using Candidate = std::tuple<std::size_t, std::size_t, std::size_t>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  const auto offer_legs = [&](std::size_t length) {
    const auto& legs = legs_from(positions.back().node);
    for (std::size_t leg = 0; leg < legs.size(); ++leg)
      candidates.emplace(length + cycles_in(legs[leg]), positions.size() - 1, leg);
  };
  for (offer_legs(0); !candidates.empty() && laboratory_.steps_taken() < last_step;) {
    const auto [length, at, leg] = candidates.top();
    candidates.pop();
    auto next = positions[at];
    next.parent = at;
    next.way = legs_from(next.node)[leg];
    const auto outcome = advance(start.mutant, next);
    if (outcome == Outcome::Differs) return route_to(positions, next);
    if (outcome == Outcome::Rejoined || positions.size() == most_positions || !seen.insert(outline_of(next)).second)
      continue;
    positions.push_back(std::move(next));
    offer_legs(length);
  }
  return std::nullopt;
}

/// The model may be idle while a timer of the mutant runs.
Route Propagator::wait_from(NodeId node) const {
  const auto is_idle = [&](const Edge& edge) {
    return is_usable_(edge) && encoding_.changes_no_state(graph_.labels[edge.label]);
  };
  Route route;
  for (std::size_t waited = 0; waited < longest_wait_; waited += route.back().cycles) {
    const auto edges = graph_.leaving(node);
    const Edge* idle = nullptr;
    for (const auto& edge : edges)
      if (is_idle(edge) && (idle == nullptr || edge.cycles > idle->cycles)) idle = &edge;
    if (idle == nullptr) break;
    node = route.emplace_back(*idle).target;
    if (idle->source == node) route.back().cycles = static_cast<std::uint32_t>(longest_wait_ - waited);
  }
  return route;
}

const std::vector<Route>& Propagator::legs_from(NodeId node) {
  const auto [entry, added] = legs_.try_emplace(node);
  auto& legs = entry->second;
  if (!added) return legs;
  Indexed<NodeId, const Edge*> arrivals(graph_.nodes.size());
  Indexed<NodeId, std::size_t> lengths(graph_.nodes.size(), SIZE_MAX);
  Indexed<LabelId, bool> label_seen(graph_.labels.size());
  std::set<std::pair<std::size_t, Word>> moves_seen;
  lengths[node] = 0;
  std::vector queue{node};
  const auto take = [&](std::size_t length, const Edge* edge) {
    if (lengths[edge->target] == SIZE_MAX) {
      lengths[edge->target] = length;
      arrivals[queue.emplace_back(edge->target)] = edge;
    }
    if (label_seen[edge->label]) return;
    label_seen[edge->label] = true;
    if (!note_moves(edge->label, moves_seen)) return;
    auto& leg = legs.emplace_back();
    for (const auto* step = edge; step != nullptr; step = arrivals[step->source]) leg.push_back(*step);
    std::ranges::reverse(leg);
    cached_edges_ += leg.size();
  };
  PendingLeaps<const Edge*> leaps;
  for (std::size_t at = 0; moves_seen.size() < moves_in_graph_; ++at) {
    leaps.land_due([&] { return at < queue.size() ? lengths[queue[at]] : SIZE_MAX; }, take);
    if (at == queue.size()) break;
    for (const auto& edge : graph_.leaving(queue[at])) {
      if ((lengths[edge.target] != SIZE_MAX && label_seen[edge.label]) || !is_usable_(edge)) continue;
      if (edge.cycles > 1)
        leaps.add(lengths[edge.source] + edge.cycles, &edge);
      else
        take(lengths[edge.source] + 1, &edge);
    }
  }
  if (auto wait = wait_from(node); !wait.empty()) legs.push_back(std::move(wait));
  return legs;
}

} // namespace trapline

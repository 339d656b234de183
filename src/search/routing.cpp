#include "search/routing.hpp"
#include "search/pending_leaps.hpp"

#include <unordered_set>

namespace trapline {
namespace {

/// Pairs of a node and a monitor state. Each state's bits are made when it is first met.
class VisitedPairs {
public:
  explicit VisitedPairs(std::size_t nodes) : nodes_(nodes) {}

  bool insert(NodeId node, Monitor::State state) {
    constexpr std::size_t most_bits = 1U << 30U;
    if (index_of(state) >= bits_.size()) bits_.resize(index_of(state) + 1);
    auto& bits = bits_[index_of(state)];
    if (bits.empty() && used_ + nodes_ <= most_bits) {
      bits.resize(nodes_);
      used_ += nodes_;
    }
    if (bits.empty()) return overflow_.insert(index_of(state) << 32U | index_of(node)).second;
    if (bits[index_of(node)]) return false;
    return bits[index_of(node)] = true;
  }

private:
  std::size_t nodes_;
  std::size_t used_ = 0;
  std::vector<std::vector<bool>> bits_;
  std::unordered_set<std::uint64_t> overflow_;
};

struct Visit {
  const Edge* arrival;
  std::uint32_t parent;
  std::uint32_t length;
  Monitor::State state;
};

Route route_to_last(const StateGraph& graph, const BoundMonitor& monitor, const RouteRequest& request,
                    const std::vector<Visit>& visits) {
  std::vector<const Visit*> path;
  for (const auto* visit = &visits.back(); visit->arrival != nullptr; visit = &visits[visit->parent])
    path.push_back(visit);
  Route route;
  for (const auto* const visit : std::views::reverse(path)) {
    const auto is_as_good = [&](const Edge& other) {
      return (!request.is_usable || request.is_usable(other)) &&
             monitor.next(visits[visit->parent].state, graph.labels[other.label], other.cycles) == visit->state &&
             (visit != path[0] || !request.may_finish || request.may_finish(other));
    };
    route.push_back(request.restless ? *visit->arrival : steadiest(graph, route, *visit->arrival, is_as_good));
  }
  return route;
}

/// Follows only a few nodes for each state that the monitor has got to. Most sequences can go on from nearly any.
class Beam {
public:
  /// With no states, it lets everything through.
  explicit Beam(std::size_t states = 0) : uses_(states) {}

  bool has_room(Monitor::State state, std::uint32_t length) {
    if (uses_.empty() || state <= Monitor::State::Start) return true;
    auto& use = uses_[index_of(state)];
    // A monitor with many states counts cycles, so each of its states needs only its first few nodes.
    if (std::exchange(use.length, length) != length && uses_.size() < many_states) use.count = 0;
    return use.count < (uses_.size() < many_states ? width : std::max(least_width, most_kept / uses_.size()));
  }
  void count(Monitor::State state) {
    if (!uses_.empty()) ++uses_[index_of(state)].count;
  }

private:
  static constexpr std::size_t width = 48;
  static constexpr std::size_t many_states = 64;
  static constexpr std::size_t least_width = 3;
  static constexpr std::size_t most_kept = 12'000;
  struct Use {
    std::uint32_t length = 0;
    std::size_t count = 0;
  };
  std::vector<Use> uses_;
};

class RouteSearch {
public:
  RouteSearch(const StateGraph& graph, const BoundMonitor& monitor, const RouteRequest& request, Beam beam)
      : graph_(graph), monitor_(monitor), request_(request), beam_(std::move(beam)), seen_(graph.nodes.size()),
        visits_{{nullptr, 0, 0, request.state}}, answers_(graph.labels.size()) {
    seen_.insert(request.from, request.state);
  }

  RouteResult run(const Control& control) {
    for (std::uint32_t at = 0;; ++at) {
      leaps_.land_due([&] { return at < visits_.size() ? visits_[at].length : SIZE_MAX; },
                      [&](std::size_t, const Visit& visit) {
                        if (!is_finished() && visit.length <= request_.most_cycles)
                          arrive(visit, monitor_.next(visits_[visit.parent].state, graph_.labels[visit.arrival->label],
                                                      visit.arrival->cycles));
                      });
      if (is_finished()) return {route_to_last(graph_, monitor_, request_, visits_)};
      if (at == visits_.size()) return {std::nullopt, true};
      if (visits_[at].length >= request_.most_cycles || visits_.size() >= request_.most_visits) return {};
      control.throw_if_stopped();
      leave(at);
    }
  }

private:
  bool is_finished() const { return visits_.back().state == Monitor::State::Accepted; }

  void leave(std::uint32_t at) {
    const auto here = visits_[at];
    const auto edges = graph_.leaving(at == 0 ? request_.from : here.arrival->target);
    auto index = edges.empty() ? 0 : mix_hash(request_.seed, request_.restless ? at : 0) % edges.size();
    for (std::size_t tried = 0; tried < edges.size(); ++tried, index = index + 1 == edges.size() ? 0 : index + 1) {
      const auto& edge = edges[index];
      auto& [asked, next] = answers_[edge.label];
      if (std::exchange(asked, here.state) != here.state) next = monitor_.next(here.state, graph_.labels[edge.label]);
      if (next == Monitor::State::Dead) continue;
      const Visit visit{&edge, at, here.length + edge.cycles, next};
      if (edge.cycles > 1)
        leaps_.add(visit.length, visit);
      else if (arrive(visit, next) && is_finished())
        return;
    }
  }

  bool arrive(Visit visit, Monitor::State state) {
    const auto& edge = *visit.arrival;
    if (state == Monitor::State::Dead || !beam_.has_room(state, visit.length) ||
        (request_.is_usable && !request_.is_usable(edge)) ||
        (state == Monitor::State::Accepted && request_.may_finish && !request_.may_finish(edge)) ||
        !seen_.insert(edge.target, state))
      return false;
    beam_.count(visit.state = state);
    visits_.push_back(visit);
    return true;
  }

  const StateGraph& graph_;
  const BoundMonitor& monitor_;
  const RouteRequest& request_;
  Beam beam_;
  VisitedPairs seen_;
  std::vector<Visit> visits_;
  PendingLeaps<Visit> leaps_;
  /// Most edges repeat the last question about their label.
  Indexed<LabelId, std::pair<Monitor::State, Monitor::State>> answers_;
};

} // namespace

Edge steadiest(const StateGraph& graph, const Route& route, const Edge& edge, const EdgeFilter& is_as_good) {
  if (route.empty()) return edge;
  const auto changes = [&, before = graph.inputs[route.back().inputs]](const Edge& candidate) {
    const auto now = graph.inputs[candidate.inputs];
    std::size_t count = 0;
    for (std::size_t i = 0; i < now.size(); ++i) count += now[i] == before[i] ? 0 : 1;
    return count;
  };
  auto best = edge;
  auto fewest = changes(edge);
  for (const auto& candidate : graph.leaving(edge.source)) {
    if (fewest == 0) break;
    if (candidate.target != edge.target || candidate.cycles != edge.cycles || changes(candidate) >= fewest ||
        !is_as_good(candidate))
      continue;
    best = candidate;
    fewest = changes(candidate);
  }
  return best;
}

RouteResult route_to_acceptance(const StateGraph& graph, const BoundMonitor& monitor, const RouteRequest& request,
                                const Control& control) {
  constexpr std::size_t large_product = 3'000'000;
  const auto states = monitor.tables().entries.size();
  if (!request.must_be_shortest && graph.edges().size() * states > large_product)
    if (auto result = RouteSearch(graph, monitor, request, Beam(states)).run(control); result.route) return result;
  return RouteSearch(graph, monitor, request, Beam()).run(control);
}

} // namespace trapline

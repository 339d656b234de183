#include "suite/counterexample.hpp"

#include "search/routing.hpp"

namespace trapline {
namespace {

/// Judges lassos by the state that one formula needs, which is all that SPIN's loop has to repeat.
class LassoJudge {
public:
  using States = std::vector<std::vector<Word>>;

  LassoJudge(const Model& model, ExprId formula)
      : formula_(formula), encoding_(model, model.expressions.state_parts(formula)),
        replayer_(encoding_, std::array{formula}) {}

  /// The state before each cycle and after the last, if the lasso closes and satisfies the formula.
  std::optional<States> accept(const Trace& lasso) const {
    const auto start = lasso.loop_start.value_or(SIZE_MAX);
    States states{encoding_.state_of(replayer_.interpreter().initial())};
    const auto recording =
        replayer_.run(lasso, [&](std::size_t, const Snapshot& now) { states.push_back(encoding_.state_of(now)); });
    if (start >= lasso.cycles.size() || states[start] != states.back() ||
        !recording.holds_looping_from(formula_, start))
      return std::nullopt;
    return states;
  }

  /// The lasso that holds `inputs` for ever after `start`, if they stay allowed and the state repeats in time.
  std::optional<Trace> settle(Trace start, const Inputs& inputs, std::size_t most_cycles) const {
    const auto& interpreter = replayer_.interpreter();
    auto snapshot = interpreter.initial();
    for (const auto& earlier : start.cycles) interpreter.step(snapshot, earlier);
    std::map<std::vector<Word>, std::size_t> seen;
    while (start.cycles.size() <= most_cycles) {
      if (const auto [earlier, added] = seen.try_emplace(encoding_.state_of(snapshot), start.cycles.size()); !added) {
        start.loop_start = earlier->second;
        return start;
      }
      if (!interpreter.step(snapshot, start.cycles.emplace_back(inputs)).succeeded()) break;
    }
    return std::nullopt;
  }

private:
  ExprId formula_;
  Encoding encoding_;
  Replayer replayer_;
};

/// Depth-first search wanders, so its lassos are cut down wherever the formula still holds afterwards.
class LassoShrinker {
public:
  LassoShrinker(const Model& model, ExprId formula, Trace lasso) : judge_(model, formula) {
    if (!try_instead(std::move(lasso))) fail_cross_check("an endless counterexample does not replay");
  }

  Trace shrink(const TargetSearch& search, const Replayer& replayer) {
    close_early();
    while (cut_a_detour()) continue;
    hold_steady();
    shorten_approach(search, replayer);
    return std::move(lasso_);
  }

private:
  std::size_t loop_start() const { return lasso_.loop_start.value_or(0); }
  bool has_budget() const { return cycles_replayed_ < 3'000'000; }

  bool try_instead(Trace candidate) {
    cycles_replayed_ += candidate.cycles.size() + 100;
    auto states = judge_.accept(candidate);
    if (!states) return false;
    lasso_ = std::move(candidate);
    states_ = std::move(*states);
    return true;
  }

  auto cycle(std::size_t index) const { return lasso_.cycles.begin() + static_cast<std::ptrdiff_t>(index); }

  void close_early() {
    std::map<std::vector<Word>, std::size_t> latest;
    for (std::size_t end = 0; end < lasso_.cycles.size() && has_budget(); ++end) {
      if (const auto earlier = latest.find(states_[end]);
          earlier != latest.end() && try_instead({{cycle(0), cycle(end)}, earlier->second}))
        return;
      latest[states_[end]] = end;
    }
  }

  bool cut_a_detour() {
    std::map<std::vector<Word>, std::vector<std::size_t>> visits;
    for (std::size_t at = 0; at < states_.size(); ++at) visits[states_[at]].push_back(at);
    for (std::size_t from = 0; from < lasso_.cycles.size(); ++from) {
      for (const auto to : std::views::reverse(visits[states_[from]])) {
        if (to <= from || !has_budget()) break;
        if (from < loop_start() && to > loop_start()) continue;
        Trace candidate{{cycle(0), cycle(from)}, from < loop_start() ? loop_start() - (to - from) : loop_start()};
        candidate.cycles.insert(candidate.cycles.end(), cycle(to), cycle(lasso_.cycles.size()));
        if (try_instead(std::move(candidate))) return true;
      }
    }
    return false;
  }

  /// The clearest endless run is one in which the inputs stop changing.
  void hold_steady() {
    const std::set<Inputs> used(lasso_.cycles.begin(), lasso_.cycles.end());
    cycles_replayed_ = 0;
    for (std::size_t kept = 0; kept < lasso_.cycles.size(); ++kept) {
      if (kept > 1 && lasso_.cycles[kept - 1] == lasso_.cycles[kept] && lasso_.cycles[kept - 2] == lasso_.cycles[kept])
        continue;
      for (const auto& inputs : used) {
        if (!has_budget()) return;
        cycles_replayed_ += lasso_.cycles.size();
        auto candidate = judge_.settle({{cycle(0), cycle(kept)}}, inputs, lasso_.cycles.size());
        if (candidate && try_instead(std::move(*candidate))) return;
      }
    }
  }

  void shorten_approach(const TargetSearch& search, const Replayer& replayer) {
    const auto& graph = search.graph();
    std::vector<std::optional<NodeId>> nodes{initial_node};
    replayer.run(lasso_, [&](std::size_t, const Snapshot& now) {
      nodes.push_back(graph.nodes.find(search.encoding().state_of(now)));
    });
    cycles_replayed_ = 0;
    for (auto join = loop_start(); join > 0 && has_budget(); --join) {
      const auto node = nodes[join];
      if (!node || graph.distance(*node) >= join) continue;
      auto candidate = graph.trace_of(graph.shortest_route_to(*node));
      candidate.loop_start = loop_start() - join + candidate.cycles.size();
      candidate.cycles.insert(candidate.cycles.end(), cycle(join), cycle(lasso_.cycles.size()));
      if (try_instead(std::move(candidate))) return;
    }
  }

  LassoJudge judge_;
  Trace lasso_;
  LassoJudge::States states_;
  std::size_t cycles_replayed_ = 0;
};

std::optional<Route> shortest_route(const TargetSearch& search, std::size_t target, const Control& control) {
  const auto& graph = search.graph();
  if (const auto* const monitor = search.monitor(target))
    return route_to_acceptance(graph, *monitor,
                               {.must_be_shortest = search.exploration().is_complete,
                                .most_visits = most_visits_for(search.exploration())},
                               control)
        .route;
  if (!search.cycle_targets().covers(target) || search.finding(target).answer != Answer::Found) return std::nullopt;
  Indexed<LabelId, bool> meets(graph.labels.size());
  for (const auto label : meets.ids())
    search.cycle_targets().for_each_met(graph.labels[label],
                                        [&](std::size_t met) { meets[label] = meets[label] || met == target; });
  for (const auto node : graph.by_distance()) {
    for (const auto& edge : graph.leaving(node)) {
      if (!meets[edge.label]) continue;
      Route route;
      for (const auto& step : graph.shortest_route_to(node))
        route.push_back(steadiest(graph, route, step, [](const Edge&) { return true; }));
      route.push_back(steadiest(graph, route, edge, [&](const Edge& other) { return meets[other.label]; }));
      return route;
    }
  }
  return std::nullopt;
}

} // namespace

void confirm_endless_run(const Model& model, const Trace& lasso, ExprId formula) {
  if (!LassoJudge(model, formula).accept(lasso)) fail_cross_check("an endless run does not replay");
}

void confirm_endless_stay(Model& model, const Trace& lasso) {
  auto& x = model.expressions;
  confirm_endless_run(model, lasso, x.make(Op::Eventually, {x.make(Op::Always, {model.in_subset(Subset::Risky)})}));
}

std::optional<Trace> confirmed_run(const TargetSearch& search, const Replayer& replayer, std::size_t target,
                                   const Control& control) {
  const auto& finding = search.finding(target);
  if (finding.answer == Answer::Absent) return std::nullopt;
  const auto formula = std::get<ExprId>(search.targets()[target]);
  if (finding.trace.loop_start)
    return LassoShrinker(search.encoding().model, formula, finding.trace).shrink(search, replayer);
  const auto cut_short = [&](Trace trace, const Recording& recording) {
    const auto last = recording.shows(formula);
    if (!last) fail_cross_check("a counterexample does not show what it was found for");
    trace.cycles.resize(*last + 1);
    return trace;
  };
  std::optional<Trace> best;
  if (!finding.run().cycles.empty()) best = cut_short(finding.run(), replayer.run(finding.run()));
  if (const auto route = shortest_route(search, target, control)) {
    auto routed = cut_short(search.graph().trace_of(*route), replayer.run(search.graph(), *route));
    if (!best || routed.cycles.size() <= best->cycles.size()) best = std::move(routed);
  }
  return best;
}

} // namespace trapline

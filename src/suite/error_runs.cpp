#include "suite/error_runs.hpp"

#include "search/routing.hpp"
#include "suite/random_runs.hpp"

#include <unordered_set>

namespace trapline {
namespace {

Trace way_to(NodeId node, const StateGraph& graph, const Replayer& replayer) {
  Route route;
  for (const auto& edge : graph.shortest_route_to(node))
    route.push_back(steadiest(graph, route, edge, [](const Edge&) { return true; }));
  replayer.run(graph, route);
  return graph.trace_of(route);
}

} // namespace

std::optional<NodeId> nearest_dead_end(const Exploration& exploration) {
  if (!exploration.is_complete) return std::nullopt;
  const auto& graph = exploration.graph;
  std::unordered_set<NodeId> failing;
  for (const auto& failure : exploration.failures) failing.insert(failure.source);
  const auto node = std::ranges::find_if(graph.by_distance(),
                                         [&](NodeId n) { return graph.leaving(n).empty() && !failing.contains(n); });
  return node == graph.by_distance().end() ? std::nullopt : std::optional(*node);
}

std::vector<Trace> error_runs(const TargetSearch& search, const Replayer& replayer) {
  const auto& graph = search.graph();
  auto failures = search.exploration().failures;
  std::ranges::stable_sort(failures, {}, [&](const auto& failure) { return graph.distance(failure.source); });
  std::vector<Trace> runs;
  std::unordered_set<Word> sites;
  for (const auto& failure : failures)
    if (sites.insert(failure.site).second)
      runs.emplace_back(way_to(failure.source, graph, replayer)).cycles.push_back(graph.inputs_of(failure.inputs));
  if (const auto node = nearest_dead_end(search.exploration())) runs.push_back(way_to(*node, graph, replayer));
  return runs;
}

Mishap confirmed_error(const Interpreter& interpreter, const Trace& run) {
  auto snapshot = interpreter.initial();
  for (const auto& inputs : run.cycles) {
    auto [refusal, error] = interpreter.step(snapshot, inputs);
    if (refusal) fail_cross_check("the interpreter refuses the way to an error");
    if (error) return std::move(*error);
  }
  auto inputs = run.cycles.empty() ? Inputs() : run.cycles.back();
  const auto refusal = RandomInputs(interpreter.model(), 0).step(interpreter, snapshot, inputs, 1).refusal;
  if (!refusal) fail_cross_check("the interpreter does not meet an error or a dead end that the search found");
  return {"dead end: the assumptions allow no input for the next cycle", refusal->where};
}

} // namespace trapline

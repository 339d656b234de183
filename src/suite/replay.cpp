#include "suite/replay.hpp"

#include "support/errors.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::vector<ExprId> number_probes(const Encoding& encoding, std::span<const ExprId> formulas,
                                  std::unordered_map<ExprId, std::size_t>& numbers) {
  std::vector<ExprId> probes;
  const auto add = [&](ExprId probe) {
    if (numbers.try_emplace(probe, probes.size()).second) probes.push_back(probe);
  };
  std::ranges::for_each(encoding.probes, add);
  for (const auto formula : formulas) std::ranges::for_each(encoding.model.expressions.state_parts(formula), add);
  return probes;
}

} // namespace

void fail_cross_check(std::string_view what) {
  throw CrossCheckError(fmt::format("SPIN and the interpreter disagree: {}", what));
}

Replayer::Replayer(const Encoding& encoding, std::span<const ExprId> formulas)
    : encoding_(encoding), interpreter_(encoding.model, number_probes(encoding, formulas, probe_numbers_)) {}

Recording Replayer::run(const Trace& trace, const Observer& observer) const {
  auto recording = new_recording();
  auto snapshot = interpreter_.initial();
  for (std::size_t index = 0; index < trace.cycles.size(); ++index) {
    const auto [refusal, error] = interpreter_.step(snapshot, trace.cycles[index]);
    if (const auto& mishap = refusal ? refusal : error)
      fail_cross_check(fmt::format("in cycle {} of a run, {}", index + 1, mishap->message));
    recording.add(snapshot);
    if (observer) observer(index, snapshot);
  }
  return recording;
}

Recording Replayer::run(const StateGraph& graph, const Route& route, const Observer& observer) const {
  auto edge = route.begin();
  std::size_t repeats = 0;
  return run(graph.trace_of(route), [&](std::size_t index, const Snapshot& snapshot) {
    const bool has_arrived = ++repeats == edge->cycles;
    if ((has_arrived && !std::ranges::equal(encoding_.state_of(snapshot), graph.nodes[edge->target])) ||
        !std::ranges::equal(encoding_.label_of(snapshot), graph.labels[edge->label]))
      fail_cross_check(fmt::format("they are in different states after cycle {} of a run", index + 1));
    if (observer) observer(index, snapshot);
    if (has_arrived) std::tie(edge, repeats) = std::pair(edge + 1, 0);
  });
}

} // namespace trapline

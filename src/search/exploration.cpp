#include "search/exploration.hpp"
#include "search/guide.hpp"

#include "search/search_log.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <memory>
#include <unordered_set>

namespace trapline {
namespace {

/// Up to here a whole graph is cheap, and makes for shorter tests than the first counterexamples would.
constexpr std::size_t small_graph = 30'000;
constexpr std::size_t brief_wait = 4000;
constexpr std::size_t large_graph = 1'000'000;

/// Builds the graph from a search's log.
class GraphRecorder {
public:
  GraphRecorder(const SearchContext& context, const Encoding& encoding, Thoroughness thoroughness,
                Sufficiency count_missing)
      : result(encoding), context_(context), encoding_(encoding),
        is_impatient_(thoroughness == Thoroughness::WhileFruitful), count_missing_(std::move(count_missing)) {}

  DataReceiver listen(std::size_t memory_limit) {
    log_.emplace(encoding_, SearchLog::Listener{
                                .on_source = [this](Row state) { set_source(state); },
                                .on_cycle = [this](Row inputs, Row label, Row state,
                                                   std::uint32_t repeats) { add_cycle(inputs, label, state, repeats); },
                                .on_failure = [this](Row inputs, Word site) { add_failure(inputs, site); }});
    return [this, memory_limit](std::string_view bytes) {
      log_->read(bytes);
      context_.control.progress(fmt::format("searching: {} so far", count_of(result.graph.nodes.size(), "state")));
      if (stop_reason.empty() && result.graph.bytes() > memory_limit) stop_reason = memory_limit_reason;
      return stop_reason.empty();
    };
  }

  bool log_is_whole() const { return log_ && log_->is_whole(); }

  Exploration result;
  std::string_view stop_reason;

private:
  void set_source(Row state) {
    if (!stop_reason.empty()) return;
    source_ = result.graph.nodes.intern(state);
    if (!std::exchange(has_started_, true) && source_ != initial_node)
      throw CrossCheckError("SPIN and the interpreter disagree: they start in different states");
  }

  void add_cycle(Row inputs, Row label, Row state, std::uint32_t repeats) {
    // Stopping at a count, not at the end of a block from the pipe, keeps the graph the same in every run.
    if (!stop_reason.empty()) return;
    auto& graph = result.graph;
    const auto known_labels = graph.labels.size();
    Edge edge{source_, graph.nodes.intern(state), {}, graph.labels.intern(label), repeats};
    ++cycles_;
    if (graph.labels.size() > known_labels)
      if (const auto missing = count_missing_(label); std::exchange(missing_, missing) != missing) last_find_ = cycles_;
    if (missing_ == 0 && cycles_ > small_graph) stop_reason = "the search was stopped once every goal was reached";
    if (missing_ && is_impatient_ && cycles_ > 3 * last_find_ + brief_wait)
      stop_reason = "the search reached no further goals";
    if (cycles_ > large_graph && was_seen_lately(edge)) return;
    edge.inputs = graph.inputs.intern(inputs);
    graph.add(edge);
  }

  /// In a large graph, inputs that only repeat another's effect are not worth their memory.
  bool was_seen_lately(const Edge& edge) {
    constexpr std::size_t slots = 1U << 18U;
    recent_.resize(slots, {NodeId{UINT32_MAX}});
    auto& slot =
        recent_[mix_hash(mix_hash(mix_hash(1, index_of(edge.source)), index_of(edge.target)), index_of(edge.label)) %
                slots];
    return std::exchange(slot, edge) == edge;
  }

  void add_failure(Row inputs, Word site) {
    if (stop_reason.empty() && failed_.insert(index_of(source_) << 32U | static_cast<std::uint32_t>(site)).second)
      result.failures.push_back({source_, result.graph.inputs.intern(inputs), site});
  }

  const SearchContext& context_;
  const Encoding& encoding_;
  bool is_impatient_;
  Sufficiency count_missing_;
  std::optional<SearchLog> log_;
  NodeId source_{};
  std::size_t cycles_ = 0;
  bool has_started_ = false;
  std::optional<std::size_t> missing_;
  std::size_t last_find_ = 0;
  std::vector<Edge> recent_;
  std::unordered_set<std::uint64_t> failed_;
};

double expected_states(const Encoding& encoding, const SearchPlan& plan) {
  constexpr double in_most_abstractions = 1U << 14U;
  const auto cycles = static_cast<double>(plan.most_cycles.value_or(SIZE_MAX));
  // A breadth-first search stores a state for each cycle that it tries, and never enlarges its table.
  if (plan.steering == Steering::Guided) return std::min(cycles, encoding.state_bound() * encoding.branching()) / 2;
  return plan.free_timers.empty() ? std::min(encoding.state_bound(), cycles / 4) : in_most_abstractions;
}

} // namespace

Exploration::Exploration(const Encoding& encoding)
    : graph(encoding.state_width(), encoding.model.inputs.size(), encoding.label_width()) {
  graph.nodes.intern(encoding.state_of(Interpreter(encoding.model, encoding.probes).initial()));
  graph.finish();
}

std::string proof_text(const PanReport& report, const SearchPlan& plan) {
  return fmt::format("a complete search by SPIN of {}{}", count_of(report.states, "stored state"), plan.abstraction);
}

std::size_t expected_depth(const Encoding& encoding, const SearchPlan& plan, std::size_t cycles) {
  for (const auto& timer : timers_of(encoding))
    if (!plan.free_timers.contains(timer.id)) cycles += 2 * static_cast<std::size_t>(timer.cap);
  return cycles * (encoding.model.inputs.size() + 2 * plan.free_timers.size() + 4);
}

Exploration explore(const SearchContext& context, const Encoding& encoding, const LoggingVerifier& verifier,
                    const SearchPlan& plan, const std::function<Sufficiency()>& new_sufficiency) {
  const bool is_guided = plan.steering == Steering::Guided;
  const auto memory = context.settings.memory_limit / 2;
  std::unique_ptr<GraphRecorder> recorder;
  const auto start_afresh = [&] {
    recorder = std::make_unique<GraphRecorder>(context, encoding, plan.thoroughness, new_sufficiency());
    return recorder->listen(memory * 3 / 4);
  };
  start_afresh();
  const auto report = verifier.run(is_guided ? guide_tables(encoding) : std::vector<Word>{0}, plan.most_cycles,
                                   {.expected_states = expected_states(encoding, plan),
                                    .expected_depth = expected_depth(encoding, plan),
                                    .memory_limit = memory,
                                    .deadline = context.after_share(plan.share_of_time),
                                    .listen = start_afresh});

  auto& result = recorder->result;
  result.graph.finish();
  result.is_complete = !is_guided && report.outcome == PanReport::Outcome::Complete && recorder->stop_reason.empty();
  if (result.is_complete && !recorder->log_is_whole())
    throw CrossCheckError("SPIN finished its search, but its log is cut short");
  result.explanation = recorder->stop_reason.empty() ? report.reason : std::string(recorder->stop_reason);
  if (result.is_complete)
    result.explanation = proof_text(report, plan);
  else if (is_guided && result.explanation != time_limit_reason && result.explanation != memory_limit_reason)
    result.explanation = "it leapt over idle time, and followed only states that showed something new";
  return std::move(result);
}

} // namespace trapline

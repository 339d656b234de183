#include "search/monitor_search.hpp"

#include "search/search_log.hpp"
#include "support/parallel.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

/// The number of monitors; where each one's entries and branches start; then those tables.
std::vector<Word> tables_of(std::span<const BoundMonitor* const> monitors) {
  std::vector<Word> words(1 + 2 * monitors.size());
  words[0] = static_cast<Word>(monitors.size());
  for (std::size_t i = 0; i < monitors.size(); ++i) {
    const auto& tables = monitors[i]->tables();
    words[1 + 2 * i] = static_cast<Word>(words.size());
    words.insert(words.end(), tables.entries.begin(), tables.entries.end());
    words[2 + 2 * i] = static_cast<Word>(words.size());
    for (const auto& branch : tables.branches)
      words.insert(words.end(), {branch.atom, branch.if_false, branch.if_true});
  }
  return words;
}

} // namespace

BoundMonitor::BoundMonitor(Monitor monitor, const Encoding& encoding)
    : monitor_(std::move(monitor)), encoding_(&encoding) {
  for (auto& branch : monitor_.branches)
    branch.atom =
        static_cast<std::int32_t>(encoding.probe_index(monitor_.atoms[static_cast<std::size_t>(branch.atom)]));
}

std::vector<Finding> find_accepted_runs(const SearchContext& context, const Encoding& encoding,
                                        const LoggingVerifier& verifier, const SearchPlan& plan,
                                        const Exploration& exploration, std::span<const BoundMonitor* const> monitors) {
  // In a large model each monitor gets a search of its own, so that a hard one leaves only itself unknown.
  constexpr std::size_t cycles_per_search = 200'000;
  const auto batch = exploration.is_complete
                         ? std::max<std::size_t>(1, cycles_per_search / (exploration.graph.edges().size() + 1))
                         : 1;
  const auto searches = (monitors.size() + batch - 1) / batch;
  const auto at_once = std::clamp<std::size_t>(searches, 1, context.settings.jobs);
  std::vector<Finding> findings(monitors.size());
  parallel_for(searches, context.settings.jobs, [&](std::size_t search) {
    context.control.progress(
        fmt::format("checking requirements and sequences: {} of {}", search * batch, monitors.size()));
    const auto first = search * batch;
    const auto mine = monitors.subspan(first, std::min(batch, monitors.size() - first));
    const auto on_match = [&](std::size_t index, Trace trace) {
      findings.at(first + index) = {Answer::Found, std::move(trace)};
    };
    // A hard one must leave time for the rest.
    const auto share = plan.share_of_time *
                       (exploration.is_complete ? 1 : static_cast<double>(at_once) / static_cast<double>(searches));
    std::size_t most_states = 0;
    for (const auto* const monitor : mine) most_states = std::max(most_states, monitor->tables().entries.size());
    const auto most_cycles = plan.most_cycles ? std::optional(*plan.most_cycles * 8 * mine.size()) : std::nullopt;
    std::unique_ptr<SearchLog> log;
    const auto report = verifier.run(
        tables_of(mine), most_cycles,
        {.expected_states = static_cast<double>((exploration.graph.nodes.size() + most_states) * mine.size() * 4),
         .expected_depth = expected_depth(encoding, plan, most_states),
         .memory_limit = context.settings.memory_limit / 2 / at_once,
         .deadline = context.after_share(share),
         .listen = [&]() -> DataReceiver {
           log = std::make_unique<SearchLog>(encoding, SearchLog::Listener{.on_match = on_match});
           return [&](std::string_view bytes) {
             log->read(bytes);
             return true;
           };
         }});
    const bool complete = report.outcome == PanReport::Outcome::Complete;
    if (complete && !log->is_whole()) throw CrossCheckError("SPIN finished its search, but its log is cut short");
    for (auto& finding : std::span(findings).subspan(first, mine.size()))
      if (finding.answer != Answer::Found)
        finding = complete
                      ? Finding{Answer::Absent,
                                {},
                                "a complete search by SPIN of the model with this formula's monitor" + plan.abstraction}
                      : Finding{Answer::Unknown, {}, report.reason};
  });
  return findings;
}

} // namespace trapline

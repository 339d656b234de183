#include "cli/suite_output.hpp"

#include "cli/commands.hpp"
#include "cli/table.hpp"
#include "suite/suite_file.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline::cli {
namespace fs = std::filesystem;
namespace {

/// For each kind, in the suite's order, how many goals have each status.
using KindCounts = std::vector<std::pair<std::string, std::array<std::size_t, 3>>>;

KindCounts count_by_kind(const Suite& suite) {
  KindCounts kinds;
  for (const auto& goal : suite.goals) {
    if (kinds.empty() || kinds.back().first != goal.kind) kinds.emplace_back(goal.kind, std::array<std::size_t, 3>{});
    ++kinds.back().second[index_of(goal.status)];
  }
  return kinds;
}

/// The goals that a reader should look at. Equivalent mutants are left to `mutate`.
std::string open_goals_text(const Suite& suite) {
  constexpr std::size_t most_listed = 8;
  std::map<std::string, std::vector<std::string>> by_heading;
  for (const auto& goal : suite.goals) {
    if (goal.status == GoalStatus::Unknown) by_heading["Unknown, because " + goal.explanation].push_back(goal.purpose);
    if (goal.is_unobservable && goal.kind != name_of(GoalKind::Mutants))
      by_heading["No test can show these, as a mistake there never reaches an output"].push_back(goal.purpose);
  }
  std::string text;
  for (const auto& [heading, purposes] : by_heading) {
    text += fmt::format("\n{}:\n", heading);
    for (const auto& purpose : std::span(purposes).first(std::min(most_listed, purposes.size())))
      text += fmt::format("  {}\n", printable(purpose));
    if (purposes.size() > most_listed)
      text += fmt::format("  ... and {} more, in suite.json\n", grouped(purposes.size() - most_listed));
  }
  return text;
}

std::string guarantee_text(const Suite& suite) {
  if (suite.outputs.empty()) return "The model has no outputs, so these tests have nothing to compare.\n";
  if (!suite.completeness) return {};
  const auto [states, extra_states] = *suite.completeness;
  return fmt::format("It finds every wrong implementation that has at most {} states; the model needs {}.\n",
                     states + extra_states, states);
}

std::string summary_text(const Suite& suite, const fs::path& path) {
  std::vector<TableRow> rows{{"Goals", "covered", "unreachable", "unknown"}};
  for (const auto& [kind, counts] : count_by_kind(suite))
    rows.push_back({"  " + kind, grouped(counts[0]), grouped(counts[1]), grouped(counts[2])});
  const auto seconds = suite.cycle_ms ? fmt::format(" ({:.4g} s in real time)",
                                                    *suite.cycle_ms * static_cast<double>(suite.cycles()) / 1000)
                                      : "";
  return fmt::format("\n{}{}\nWrote {}: {}, {}{}.\n{}", format_table(rows, 0), open_goals_text(suite), path.string(),
                     count_of(suite.tests.size(), "test"), count_of(suite.cycles(), "cycle"), seconds,
                     guarantee_text(suite) + shard_text(suite));
}

Json summary_json(const Suite& suite, const fs::path& path) {
  Json json{
      {"path", path.string()}, {"tests", suite.tests.size()}, {"cycles", suite.cycles()}, {"goals", Json::object()}};
  for (const auto& [kind, counts] : count_by_kind(suite))
    json["goals"][kind] = {{"covered", counts[0]}, {"unreachable", counts[1]}, {"unknown", counts[2]}};
  if (suite.shard) json["shard"] = shard_json(*suite.shard);
  return json;
}

} // namespace

void deliver(const Suite& suite, const fs::path& path, const ModelJob& job) {
  save(path, job.console, [&](const TextSink& sink) { write_suite(suite, sink); });
  job.console.say(summary_text(suite, path));
  job.result["suite"] = summary_json(suite, path);
  job.tally.add(suite);
}

std::string shard_text(const Suite& suite) {
  if (!suite.shard || suite.shard->count == 1) return {};
  return fmt::format("This is only shard {} of {}, not the whole suite: 'trapline merge' joins the shards.\n",
                     suite.shard->number, suite.shard->count);
}

Json shard_json(const ShardRecord& shard) { return {{"number", shard.number}, {"count", shard.count}}; }

} // namespace trapline::cli

#include "cli/batch.hpp"

#include "cli/table.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>
#include <shared_mutex>

namespace trapline::cli {
namespace {

/// Fewer models run at once, rather than with less than this each.
constexpr std::size_t least_memory_share = std::size_t{512} << 20U;

struct Outcome {
  Exit exit = Exit::Interrupted;
  Json result = Json::object();
  Tally tally;
  Seconds time{};
  std::unique_ptr<Console> output; ///< Null if the job was never started.
};

std::string_view result_name(const Outcome& outcome) {
  switch (outcome.exit) {
  case Exit::Done: return "ok";
  case Exit::BadInput: return "bad input";
  case Exit::Incomplete: return "incomplete";
  case Exit::Broken: return "failed";
  case Exit::Interrupted: return "interrupted";
  case Exit::Finding: break;
  }
  if (outcome.tally.model_errors > 0) return "model error";
  return name_of(outcome.tally.count(Verdict::Violated) > 0 ? Verdict::Violated : Verdict::Vacuous);
}

Json summary_json(const std::string& file, const Outcome& outcome) {
  const auto& tally = outcome.tally;
  Json json{{"file", file},
            {"result", result_name(outcome)},
            {"exit", outcome.exit},
            {"seconds", std::round(outcome.time.count() * 1000) / 1000}};
  for (std::size_t i = 0; i < tally.verdicts.size(); ++i)
    json["requirements"][name_of(static_cast<Verdict>(i))] = tally.verdicts[i];
  if (!tally.has_suite) return json;
  for (std::size_t i = 0; i < tally.goals.size(); ++i)
    json["goals"][name_of(static_cast<GoalStatus>(i))] = tally.goals[i];
  json.update({{"tests", tally.tests}, {"cycles", tally.cycles}});
  return json;
}

std::string summary_text(const std::vector<std::string>& files, const std::vector<Outcome>& outcomes) {
  const bool has_suites = std::ranges::any_of(outcomes, [](const Outcome& each) { return each.tally.has_suite; });
  std::vector<TableRow> rows{{"Model", "result", "time", "requirements"}};
  if (has_suites) rows[0].insert(rows[0].end(), {"covered", "unreachable", "unknown", "tests", "cycles"});
  std::map<std::string_view, std::size_t> results;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto& tally = outcomes[i].tally;
    const auto requirements = std::reduce(tally.verdicts.begin(), tally.verdicts.end());
    ++results[result_name(outcomes[i])];
    auto& row = rows.emplace_back(
        TableRow{files[i], std::string(result_name(outcomes[i])), fmt::format("{:.2f} s", outcomes[i].time.count()),
                 requirements == 0 ? "-" : fmt::format("{} of {} hold", tally.count(Verdict::Holds), requirements)});
    if (tally.has_suite)
      for (const auto figure : {tally.goals[0], tally.goals[1], tally.goals[2], tally.tests, tally.cycles})
        row.push_back(grouped(figure));
  }
  std::vector<std::string> totals;
  totals.reserve(results.size());
  for (const auto& [name, count] : results) totals.push_back(fmt::format("{} {}", grouped(count), name));
  return fmt::format("== Summary\n{}\n{}: {}.\n", format_table(rows, 0), count_of(files.size(), "model"),
                     fmt::join(totals, ", "));
}

class Batch {
public:
  Batch(const std::vector<std::string>& files, const Arguments& arguments, Console& console,
        const std::function<Exit(const ModelJob&)>& job)
      : files_(files), whole_(arguments), share_(arguments), console_(console), job_(job), outcomes_(files.size()),
        is_finished_(files.size()) {
    const auto memory =
        arguments.memory_limit_bytes != 0 ? arguments.memory_limit_bytes : SearchSettings().memory_limit;
    at_once_ = static_cast<unsigned>(
        std::clamp<std::size_t>(std::min(files.size(), memory / least_memory_share), 1, arguments.jobs));
    share_.jobs /= at_once_;
    share_.memory_limit_bytes = memory / at_once_;
  }

  Exit run() {
    parallel_for(files_.size(), at_once_, [&](std::size_t index) {
      work_on(index);
      print_finished(index);
    });
    auto exit = Exit::Done;
    Json answer{{"models", Json::array()}, {"summary", Json::array()}};
    for (std::size_t i = 0; i < files_.size(); ++i) {
      auto& outcome = outcomes_[i];
      exit = worst_of(exit, outcome.exit);
      outcome.result.update({{"file", files_[i]}, {"exit", outcome.exit}});
      answer["models"].push_back(std::move(outcome.result));
      answer["summary"].push_back(summary_json(files_[i], outcome));
    }
    answer["exit"] = exit;
    console_.say(summary_text(files_, outcomes_));
    console_.answer(answer);
    return exit;
  }

private:
  void work_on(std::size_t index) {
    {
      const std::shared_lock beside_others(memory_);
      attempt(index, share_);
    }
    if (at_once_ == 1 || !outcomes_[index].tally.ran_out_of_memory || outcomes_[index].exit == Exit::Done) return;
    // No model may fare worse in a batch than on its own.
    const std::unique_lock alone(memory_);
    attempt(index, whole_);
  }

  void attempt(std::size_t index, const Arguments& arguments) {
    if (console_.control().stop_requested->load()) return;
    const auto start = Clock::now();
    auto& outcome =
        outcomes_[index] = {.result = {{"file", files_[index]}}, .output = std::make_unique<Console>(&console_)};
    auto& own = *outcome.output;
    own.say(fmt::format("== {}\n", printable(files_[index])));
    outcome.exit =
        own.guard(outcome.result, [&] { return job_({files_[index], arguments, own, outcome.result, outcome.tally}); });
    own.say("\n");
    outcome.time = Clock::now() - start;
  }

  void print_finished(std::size_t index) {
    const std::scoped_lock lock(printing_);
    is_finished_[index] = true;
    for (; printed_ < files_.size() && is_finished_[printed_]; ++printed_)
      if (const auto& output = outcomes_[printed_].output) output->release();
  }

  const std::vector<std::string>& files_;
  const Arguments& whole_;
  Arguments share_;
  Console& console_;
  const std::function<Exit(const ModelJob&)>& job_;
  unsigned at_once_ = 1;
  std::vector<Outcome> outcomes_;
  std::shared_mutex memory_;
  std::mutex printing_;
  std::vector<bool> is_finished_;
  std::size_t printed_ = 0;
};

} // namespace

Exit for_each_model(const std::vector<std::string>& files, bool several, const Arguments& arguments, Console& console,
                    const std::function<Exit(const ModelJob&)>& job) {
  if (several) return Batch(files, arguments, console, job).run();
  Json result{{"file", files[0]}};
  Tally tally;
  const auto exit = console.guard(result, [&] { return job({files[0], arguments, console, result, tally}); });
  result["exit"] = exit;
  console.answer(result);
  return exit;
}

} // namespace trapline::cli

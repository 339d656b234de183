#include "cli/run_output.hpp"

#include "cli/suite_output.hpp"
#include "cli/table.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace trapline::cli {
namespace {

class CycleTable {
public:
  explicit CycleTable(const Suite& suite) : suite_(suite) {
    add(
        "cycle", [&](std::size_t i) { return suite.inputs[i].name; },
        [&](std::size_t i) { return suite.outputs[i].name; }, "");
  }

  /// Where the system's answer differs, it stands before the expected one.
  void add(std::size_t first, const Step& step, const Readings* actual, std::string note = {}) {
    add(
        cycle_span(first, first + step.cycles - 1),
        [&](std::size_t i) { return suite_.inputs[i].text_of(step.inputs[i]); },
        [&](std::size_t i) {
          const auto& signal = suite_.outputs[i];
          const bool differs =
              actual != nullptr && step.outputs[i] != unspecified && (*actual)[i].value != step.outputs[i];
          return differs ? fmt::format("{} (not {})", (*actual)[i].text(signal), signal.text_of(step.outputs[i]))
                         : signal.text_of(step.outputs[i]);
        },
        std::move(note));
  }

  void add_actual(const Readings& actual) {
    add(
        "", [](std::size_t) { return std::string(); }, [&](std::size_t i) { return actual[i].text(suite_.outputs[i]); },
        "<- actual");
  }

  std::string text() const { return format_table(rows_, 4); }

private:
  using CellText = std::function<std::string(std::size_t)>;

  void add(std::string first, const CellText& input_text, const CellText& output_text, std::string last) {
    auto& row = rows_.emplace_back(TableRow{std::move(first), "|"});
    for (std::size_t i = 0; i < suite_.inputs.size(); ++i) row.push_back(input_text(i));
    row.emplace_back("|");
    for (std::size_t i = 0; i < suite_.outputs.size(); ++i) row.push_back(output_text(i));
    row.push_back(std::move(last));
  }

  const Suite& suite_;
  std::vector<TableRow> rows_;
};

std::string cycles_around(const Suite& suite, const Failure& failure) {
  CycleTable table(suite);
  for (const auto& row : failure.around) {
    const bool is_wrong = &row == &failure.around[failure.wrong_row];
    table.add(row.first, row.step, is_wrong ? nullptr : &row.actual, is_wrong ? "<- expected" : "");
    if (is_wrong) table.add_actual(row.actual);
  }
  return table.text();
}

std::string requirements_text(const Suite& suite, const Failure& failure) {
  std::vector<TableRow> rows;
  const auto concerned = requirements_concerned(suite, failure);
  std::vector<std::string> undecidable;
  for (std::size_t each = 0; each < suite.requirements.size(); ++each) {
    const auto& requirement = suite.requirements[each];
    if (std::ranges::count(concerned, each) +
            std::ranges::count(failure.violations, requirement.id, &Failure::Violation::requirement) ==
        0)
      continue;
    rows.push_back({requirement.id, requirement.sil ? fmt::format("SIL {}", *requirement.sil) : "",
                    requirement.text.empty() ? requirement.reading : requirement.text});
    if (std::ranges::count(failure.undecidable, requirement.id) > 0) undecidable.push_back(requirement.id);
  }
  if (suite.requirements.empty()) return {};
  auto text = rows.empty() ? "  No requirement speaks of this output.\n"
                           : "  Requirements concerned:\n" + format_table(rows, 4);
  std::vector<std::string> violations;
  violations.reserve(failure.violations.size());
  for (const auto& [id, cycle] : failure.violations) violations.push_back(fmt::format("{} in cycle {}", id, cycle));
  if (!violations.empty())
    return text + fmt::format("  The system's own outputs VIOLATE {}.\n", printable(list_some(violations, 6)));
  if (failure.watched_until < failure.around[failure.wrong_row].first) return text;
  text += fmt::format("  The system differs from the model; up to cycle {}, its own outputs violate no requirement",
                      failure.watched_until);
  return text + (undecidable.empty()
                     ? ".\n"
                     : fmt::format(", but they cannot tell for {}.\n", printable(list_some(undecidable, 6))));
}

/// The goals that the test was on its way to when it failed.
std::vector<std::string> goals_at(const Suite& suite, std::size_t test, std::size_t cycle) {
  const auto goals = suite.goals_by_test()[test];
  const auto first = std::ranges::lower_bound(goals, cycle, {}, &GoalRecord::cycle);
  std::vector<std::string> purposes;
  for (auto goal = first; goal != goals.end() && (*goal)->cycle == (*first)->cycle; ++goal)
    purposes.push_back(fmt::format("cycle {}: {}", (*goal)->cycle, (*goal)->purpose));
  return purposes;
}

std::string purposes_text(const Suite& suite, const TestResult& result) {
  const auto test = std::ranges::find(suite.tests, result.id, &Test::id);
  if (test == suite.tests.end()) return {};
  const auto goals = goals_at(suite, static_cast<std::size_t>(test - suite.tests.begin()), result.cycle);
  std::string text = goals.empty() ? "" : "  This part of the test is there to show:\n";
  for (const auto& purpose : std::span(goals).first(std::min<std::size_t>(goals.size(), 4)))
    text += fmt::format("    {}\n", printable(purpose));
  return text;
}

std::string shrunk_text(const Suite& suite, const Test& test) {
  CycleTable table(suite);
  for (std::size_t first = 1; const auto& step : test.steps)
    table.add(std::exchange(first, first + step.cycles), step, nullptr);
  return fmt::format("  From reset, it goes wrong the same way in {}, shown here with the expected outputs:\n{}",
                     count_of(test.cycles(), "cycle"), table.text());
}

std::string coverage_text(const std::vector<FileCoverage>& files) {
  const auto share = [](std::size_t part, std::size_t all) {
    return all == 0 ? "-" : fmt::format("{} of {} ({}%)", part, all, 100 * part / all);
  };
  const auto some_of = [](const std::vector<int>& lines) {
    std::vector<std::string> numbers;
    std::ranges::transform(lines, std::back_inserter(numbers), [](int line) { return std::to_string(line); });
    return list_some(numbers, 6);
  };
  std::vector<TableRow> rows{
      {"Code coverage, by gcov", "lines", "branches", "lines not run", "branches not taken, in lines"}};
  for (const auto& file : files)
    rows.push_back({"  " + file.file, share(file.lines - file.lines_not_run.size(), file.lines),
                    share(file.branches_taken, file.branches), some_of(file.lines_not_run),
                    some_of(file.lines_with_branches_not_taken)});
  return format_table(rows, 0) + "\n";
}

} // namespace

std::string problem_text(const Suite& suite, const TestResult& result) {
  auto text =
      fmt::format("{}  {} at {}: {}\n", result.verdict == TestVerdict::Error ? "ERROR" : "FAIL ", printable(result.id),
                  result.cycle == 0 ? "its reset" : fmt::format("cycle {}", result.cycle), printable(result.message));
  if (const auto& failure = result.failure)
    text += cycles_around(suite, *failure) + requirements_text(suite, *failure) + purposes_text(suite, result);
  return text + (result.shrunk ? shrunk_text(suite, *result.shrunk) : "");
}

std::string run_text(const RunReport& report) {
  constexpr std::size_t most_shown = 10;
  std::string text;
  std::size_t bad = 0;
  std::size_t cycles = 0;
  for (const auto& result : report.results) {
    cycles += result.cycles_run;
    if (result.verdict != TestVerdict::Pass && ++bad <= most_shown) text += problem_text(report.suite, result) + "\n";
  }
  if (bad > most_shown) text += fmt::format("... and {} more; --json has them all.\n\n", grouped(bad - most_shown));
  if (report.coverage) text += coverage_text(*report.coverage);
  const auto errors = report.count(TestVerdict::Error);
  const auto all = report.suite.tests.size();
  return text + fmt::format("{}{}, {}{}: {} passed, {} failed{}.\n{}",
                            count_of(report.results.size(), all == 0 ? "recorded run" : "test"),
                            report.results.size() < all ? " of " + grouped(all) : "", count_of(cycles, "cycle"),
                            report.tolerance == 0 ? "" : ", with a tolerance of " + count_of(report.tolerance, "cycle"),
                            grouped(report.count(TestVerdict::Pass)), grouped(report.count(TestVerdict::Fail)),
                            errors == 0 ? "" : ", " + count_of(errors, "error"), shard_text(report.suite));
}

} // namespace trapline::cli

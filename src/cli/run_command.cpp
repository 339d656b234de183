#include "pipeline/run_suite.hpp"

#include "cli/commands.hpp"
#include "cli/suite_output.hpp"
#include "cli/table.hpp"
#include "suite/suite_file.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline::cli {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_shown = 10;

std::string actual_text(const Signal& signal, const Reading& reading) {
  return reading.value && signal.kind == Kind::Enumeration ? signal.text_of(*reading.value) : reading.json;
}

/// The last steps up to the wrong cycle, and under them what the system answered.
std::string failure_table(const Suite& suite, const Test& test, const TestResult& result) {
  constexpr std::size_t steps_before = 4;
  const auto row_of = [&](std::string first, const auto& input_text, const auto& output_text, std::string last) {
    TableRow row{std::move(first), "|"};
    for (std::size_t i = 0; i < suite.inputs.size(); ++i) row.push_back(input_text(i));
    row.emplace_back("|");
    for (std::size_t i = 0; i < suite.outputs.size(); ++i) row.push_back(output_text(i));
    row.push_back(std::move(last));
    return row;
  };
  std::vector<TableRow> rows{row_of(
      "cycle", [&](std::size_t i) { return suite.inputs[i].name; },
      [&](std::size_t i) { return suite.outputs[i].name; }, "")};
  std::size_t first = 1;
  for (std::size_t index = 0; index <= result.step; first += test.steps[index++].cycles) {
    const auto& step = test.steps[index];
    const auto add = [&](std::size_t from, std::size_t to, std::string note) {
      rows.push_back(row_of(
          cycle_span(from, to), [&](std::size_t i) { return suite.inputs[i].text_of(step.inputs[i]); },
          [&](std::size_t i) { return suite.outputs[i].text_of(step.outputs[i]); }, std::move(note)));
    };
    if (index + steps_before >= result.step && first < result.cycle)
      add(first, std::min(first + step.cycles, result.cycle) - 1, "");
    if (index == result.step) add(result.cycle, result.cycle, "<- expected");
  }
  rows.push_back(row_of(
      "", [](std::size_t) { return std::string(); },
      [&](std::size_t i) { return actual_text(suite.outputs[i], result.actual[i]); }, "<- actual"));
  return format_table(rows, 4);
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

std::string failure_text(const Suite& suite, std::size_t index, const TestResult& result) {
  const auto& test = suite.tests[index];
  if (result.verdict == TestVerdict::Error)
    return fmt::format("ERROR  {} at {}: {}\n\n", printable(test.id),
                       result.cycle == 0 ? "its reset" : fmt::format("cycle {}", result.cycle), result.message);
  std::vector<std::string> differences;
  for (const auto output : result.wrong_outputs) {
    const auto& signal = suite.outputs[output];
    const auto expected = test.steps[result.step].outputs[output];
    differences.push_back(fmt::format("{} is {}, expected {}", signal.name, result.actual[output].json,
                                      json_of(signal, expected).dump()));
  }
  auto text = fmt::format("FAIL   {} at cycle {}: {}\n{}", printable(test.id), result.cycle,
                          printable(list_some(differences, 4)), failure_table(suite, test, result));
  std::vector<TableRow> concerned;
  for (const auto each : result.requirements) {
    const auto& requirement = suite.requirements[each];
    concerned.push_back({requirement.id, requirement.sil ? fmt::format("SIL {}", *requirement.sil) : "",
                         requirement.text.empty() ? requirement.reading : requirement.text});
  }
  if (!concerned.empty()) text += "  Requirements concerned:\n" + format_table(concerned, 4);
  if (concerned.empty() && !suite.requirements.empty()) text += "  No requirement speaks of this output.\n";
  const auto goals = goals_at(suite, index, result.cycle);
  if (!goals.empty()) text += "  This part of the test is there to show:\n";
  for (const auto& purpose : std::span(goals).first(std::min<std::size_t>(goals.size(), 4)))
    text += fmt::format("    {}\n", printable(purpose));
  return text + "\n";
}

Json result_json(const Suite& suite, const Test& test, const TestResult& result) {
  Json json{{"id", test.id},
            {"verdict", name_of(result.verdict)},
            {"cycle", nullptr},
            {"expected", nullptr},
            {"actual", nullptr}};
  if (result.verdict == TestVerdict::Pass) return json;
  json["cycle"] = result.cycle;
  if (result.verdict == TestVerdict::Error) {
    json["message"] = result.message;
    return json;
  }
  json["expected"] = json_of(suite.outputs, test.steps[result.step].outputs);
  for (std::size_t i = 0; i < suite.outputs.size(); ++i)
    if (!result.actual[i].json.empty()) json["actual"][suite.outputs[i].name] = Json::parse(result.actual[i].json);
  json["in"] = json_of(suite.inputs, test.steps[result.step].inputs);
  json["requirements"] = Json::array();
  for (const auto each : result.requirements) json["requirements"].push_back(suite.requirements[each].id);
  return json;
}

Json report_json(const RunReport& report, const Arguments& arguments) {
  Json json{{"format", "trapline-results"},
            {"version", 1},
            {"model", {{"name", report.suite.model_name}, {"sha256", report.suite.model_sha256}}},
            {"command", arguments.system_command},
            {"passed", report.count(TestVerdict::Pass)},
            {"failed", report.count(TestVerdict::Fail)},
            {"errors", report.count(TestVerdict::Error)}};
  if (report.suite.shard) json["shard"] = shard_json(*report.suite.shard);
  auto& tests = json["tests"];
  for (std::size_t i = 0; i < report.results.size(); ++i)
    tests.push_back(result_json(report.suite, report.suite.tests[i], report.results[i]));
  return json;
}

void keep_log(const RunReport& report, const Arguments& arguments, const fs::path& suite_file, Console& console) {
  if (report.log.empty() && arguments.log.empty()) return;
  const auto path = arguments.log.empty() ? suite_file.parent_path() / "system.log" : fs::path(arguments.log);
  try {
    save(path, console, [&](const TextSink& sink) { sink(report.log); });
    console.say(fmt::format("The system's standard error is in {}.\n", path.string()));
  } catch (const ToolError& error) {
    // A suite in a read-only folder can still be run.
    if (!arguments.log.empty()) throw;
    console.warn(
        fmt::format("{}trapline: {}; the system's standard error is above (--log)\n", report.log, error.what()));
  }
}

} // namespace

Exit run_command(const Arguments& arguments, Console& console) {
  if (arguments.system_command.empty())
    throw UsageError("there is no system to run the suite on\n  hint: give its command after --, as in: trapline run "
                     "suite.json -- ./controller");
  const auto suite_file = suite_file_at(arguments.files[0]);
  refuse_to_overwrite(suite_file, arguments.output);
  refuse_to_overwrite(suite_file, arguments.log);
  const auto report =
      run_suite(suite_file, arguments.system_command, Seconds(arguments.timeout_seconds), console.control());
  std::size_t bad = 0;
  for (std::size_t i = 0; i < report.results.size(); ++i)
    if (report.results[i].verdict != TestVerdict::Pass && ++bad <= most_shown)
      console.say(failure_text(report.suite, i, report.results[i]));
  if (bad > most_shown)
    console.say(fmt::format("... and {} more; --json has them all.\n\n", grouped(bad - most_shown)));
  const auto errors = report.count(TestVerdict::Error);
  console.say(fmt::format("{}, {}: {} passed, {} failed{}.\n", count_of(report.results.size(), "test"),
                          count_of(report.suite.cycles(), "cycle"), grouped(report.count(TestVerdict::Pass)),
                          grouped(report.count(TestVerdict::Fail)),
                          errors == 0 ? "" : ", " + count_of(errors, "error")));
  console.say(shard_text(report.suite));
  keep_log(report, arguments, suite_file, console);
  const auto json = report_json(report, arguments);
  if (!arguments.output.empty()) save(arguments.output, console, [&](const TextSink& sink) { sink(json_text(json)); });
  console.answer(json);
  if (errors > 0) return Exit::Broken;
  return bad > 0 ? Exit::Finding : Exit::Done;
}

} // namespace trapline::cli

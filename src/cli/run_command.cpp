#include "cli/commands.hpp"
#include "cli/run_output.hpp"
#include "cli/suite_output.hpp"
#include "pipeline/run_suite.hpp"
#include "run/journal.hpp"
#include "suite/suite_file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ranges>
#include <set>

namespace trapline::cli {
namespace fs = std::filesystem;
namespace {

void refuse_what_does_not_go_together(const RunOptions& options) {
  const bool is_c = !options.c_files.empty();
  const bool is_rig = !options.modbus_map.empty();
  const bool is_trace = !options.trace.empty();
  const auto systems = std::ranges::count(std::array{!options.command.empty(), is_c, is_rig, is_trace}, true);
  if (systems == 0)
    throw UsageError("there is no system to run the suite on\n  hint: give --c FILE..., --modbus MAP, --trace FILE, or "
                     "a command after --, "
                     "as in: trapline run suite.json -- ./controller");
  for (const auto& [is_wrong, message] :
       {std::pair{systems > 1, "give only one of --c, --modbus, --trace and a command"},
        {!is_c && (options.measures_coverage || !options.compiler.empty()), "--coverage and --cc go with --c"},
        {!is_c && !is_trace && !options.map.empty(), "--map goes with --c or --trace"},
        {!is_trace && !(options.time_unit + options.time_column).empty(),
         "--time-unit and --time-column go with --trace"},
        {is_trace && (options.shrinks || options.resumes),
         "--shrink and --resume need a system to run, not a recording"},
        {is_rig && options.jobs > 1, "one rig runs one test at a time, so --jobs must be 1"},
        {options.resumes && options.results.empty(), "--resume needs the -o FILE of the run to go on with"},
        {options.resumes && options.measures_coverage,
         "--coverage needs all tests in one run, so it does not go with --resume"}})
    if (is_wrong) throw UsageError(message);
}

/// results.json, results-2.json and so on, so that no run replaces another.
fs::path usual_results(const fs::path& folder, bool resumes) {
  const auto numbered = [&](int number) {
    return folder / (number == 1 ? "results.json" : fmt::format("results-{}.json", number));
  };
  std::error_code ignored;
  const auto is_unfinished = [&](int number) { return fs::exists(Journal::beside(numbered(number)), ignored); };
  int last = 0;
  while (fs::exists(numbered(last + 1), ignored) || is_unfinished(last + 1)) ++last;
  return numbered(last > 0 && (resumes || is_unfinished(last)) ? last : last + 1);
}

void refuse_to_replace(const fs::path& input, const Arguments& arguments) {
  for (const auto& output : {arguments.output, arguments.log, arguments.junit}) refuse_to_overwrite(input, output);
}

RunOptions run_options(const Arguments& arguments, const fs::path& suite_file, Console& console) {
  auto options = arguments.run;
  if (!options.c_files.empty()) options.compiler_flags = std::exchange(options.command, {});
  options.results = arguments.output;
  // Hours on a rig must not depend on remembering an option.
  if (options.results.empty() && !options.modbus_map.empty())
    options.results = usual_results(suite_file.parent_path(), options.resumes);
  options.on_remark = [&](const std::string& remark) { console.say(remark + "\n"); };
  refuse_what_does_not_go_together(options);
  auto inputs = options.c_files;
  inputs.insert(inputs.end(), {suite_file, options.map, options.modbus_map, options.trace});
  for (const auto& input : inputs) refuse_to_replace(input, arguments);
  std::set<fs::path> outputs;
  for (const auto& output : {arguments.output, arguments.log, arguments.junit})
    if (!output.empty() && !outputs.insert(fs::absolute(output).lexically_normal()).second)
      throw UsageError(fmt::format("two outputs would both be written to {}", output));
  return options;
}

void keep_log(const RunReport& report, const Arguments& arguments, const fs::path& suite_file, Console& console) {
  if (report.log.empty() && arguments.log.empty()) return;
  const auto path = arguments.log.empty() ? suite_file.parent_path() / "system.log" : fs::path(arguments.log);
  try {
    save(path, console, [&](const TextSink& sink) { sink(report.log); });
    console.say(fmt::format("What the system printed is in {}.\n", path.string()));
  } catch (const ToolError& error) {
    // A suite in a read-only folder can still be run.
    if (!arguments.log.empty()) throw;
    console.warn(fmt::format("{}trapline: {}; what the system printed is above (--log)\n", report.log, error.what()));
  }
}

Json results_json(const RunReport& report) {
  auto json = report_json(report);
  if (report.suite.shard) json["shard"] = shard_json(*report.suite.shard);
  return json;
}

void save_results(const RunReport& report, const fs::path& path, const Arguments& arguments) {
  // Only the compiler knows which headers are inputs.
  for (const auto& file : std::views::keys(report.system.files)) refuse_to_replace(file, arguments);
  if (!arguments.junit.empty())
    replace_file(arguments.junit, [&](const TextSink& sink) {
      write_junit(report, [&](const TestResult& result) { return problem_text(report.suite, result); }, sink);
    });
  if (path.empty()) return;
  replace_file(path, [&](const TextSink& sink) { sink(json_text(results_json(report))); });
  std::error_code ignored;
  if (report.is_complete()) fs::remove(Journal::beside(path), ignored);
}

} // namespace

Exit run_command(const Arguments& arguments, Console& console) {
  const auto suite_file = suite_file_at(arguments.files[0]);
  auto options = run_options(arguments, suite_file, console);
  const auto results_file = options.results;
  std::error_code ignored;
  // Nothing can be kept beside a device or a pipe.
  if (fs::exists(results_file, ignored) && !fs::is_regular_file(results_file, ignored)) options.results.clear();
  RunReport report;
  try {
    run_suite(arguments.files[0], options, report, console.control());
  } catch (const std::exception&) {
    if (report.results.empty()) throw;
    console.say(run_text(report));
    save_results(report, results_file, arguments);
    if (!options.results.empty())
      console.warn(fmt::format("trapline: the results so far are in {}{}\n", results_file.string(),
                               report.is_complete() || !options.trace.empty() ? "" : "; --resume goes on from there"));
    throw;
  }
  console.say(run_text(report));
  save_results(report, results_file, arguments);
  if (!results_file.empty() && arguments.output.empty())
    console.say(fmt::format("The results are in {}.\n", results_file.string()));
  keep_log(report, arguments, suite_file, console);
  if (console.wants_json()) console.answer(results_json(report));
  if (report.count(TestVerdict::Error) > 0) return Exit::Broken;
  return report.count(TestVerdict::Fail) > 0 ? Exit::Finding : Exit::Done;
}

} // namespace trapline::cli

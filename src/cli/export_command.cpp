#include "cli/check_output.hpp"
#include "cli/commands.hpp"
#include "exports/exporters.hpp"
#include "pipeline/export_promela.hpp"
#include "pipeline/export_smv.hpp"
#include "pipeline/load.hpp"
#include "suite/suite_file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline::cli {
namespace {

void deliver(const Arguments& arguments, Console& console, const std::function<void(const TextSink&)>& produce) {
  Json result{{"format", arguments.format}};
  std::string text;
  if (!arguments.output.empty()) {
    save(arguments.output, console, produce);
    result["path"] = arguments.output;
  } else if (arguments.json) {
    produce([&](std::string_view piece) { text += piece; });
    result["text"] = text;
  } else {
    produce([&](std::string_view piece) {
      console.control().throw_if_stopped();
      console.write(piece);
    });
  }
  console.answer(result);
}

using SuiteWriter = std::function<void(const Suite&, const TextSink&)>;

/// Empty for a format that is about the model.
SuiteWriter suite_writer_for(const std::string& format, const std::string& output) {
  const std::map<std::string, SuiteWriter> writers{
      {"promela", {}},          {"smv", {}},       {"dot", {}},
      {"csv", write_csv},       {"c", write_c},    {"catch2", write_catch2},
      {"pytest", write_pytest}, {"vcd", write_vcd}};
  if (writers.contains(format)) return writers.at(format);
  if (std::error_code ignored; std::filesystem::is_regular_file(format, ignored)) {
    refuse_to_overwrite(format, output);
    return [format](const Suite& suite, const TextSink& sink) { write_by_template(suite, format, sink); };
  }
  const auto names = std::views::keys(writers);
  throw UsageError(fmt::format("there is no format or template file '{}'\n  hint: {}", format,
                               suggest_or_list(format, {names.begin(), names.end()}, "the formats are")));
}

Exit export_suite(const Arguments& arguments, const SuiteWriter& write, Console& console) {
  const auto deliver_suite = [&](const Suite& suite) {
    if (suite.tests.empty()) throw InputError(arguments.files[0], "there are no tests to export");
    deliver(arguments, console, [&](const TextSink& sink) { write(suite, sink); });
  };
  if (is_suite_path(arguments.files[0])) {
    deliver_suite(read_suite(arguments.files[0]));
    return Exit::Done;
  }
  auto model = load_model(arguments.files[0]);
  const auto [report, suite, extension, remarks] =
      generate_suite(model, generate_options(arguments, console), console.control());
  const auto exit = exit_for(report, suite);
  if (exit != Exit::Done) console.warn(check_text(model, report));
  if (suite)
    deliver_suite(*suite);
  else
    console.answer(check_json(model, report));
  return exit;
}

} // namespace

Exit export_command(const Arguments& arguments, Console& console) {
  const auto suite_writer = suite_writer_for(arguments.format, arguments.output);
  if (arguments.goal && arguments.format != "promela" && arguments.format != "smv")
    throw UsageError("--goal goes with --format promela or smv");
  refuse_to_overwrite(arguments.files[0], arguments.output);
  if (suite_writer) return export_suite(arguments, suite_writer, console);
  auto model = load_model(arguments.files[0]);
  deliver(arguments, console, [&](const TextSink& sink) {
    if (arguments.format == "dot")
      write_dot(model, sink);
    else
      sink((arguments.format == "smv" ? export_smv : export_promela)(
          model, arguments.goal, generate_options(arguments, console), console.control()));
  });
  return Exit::Done;
}

} // namespace trapline::cli

#include "cli/check_output.hpp"
#include "cli/commands.hpp"
#include "pipeline/export_promela.hpp"
#include "pipeline/export_smv.hpp"
#include "pipeline/load.hpp"
#include "suite/exporters.hpp"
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

Exit export_csv(const Arguments& arguments, Console& console) {
  const auto deliver_suite = [&](const Suite& suite) {
    deliver(arguments, console, [&](const TextSink& sink) { write_csv(suite, sink); });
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
  const std::vector<std::string> formats{"promela", "smv", "dot", "csv"};
  if (std::ranges::count(formats, arguments.format) == 0)
    throw UsageError(fmt::format("there is no format '{}'\n  hint: {}", arguments.format,
                                 suggest_or_list(arguments.format, formats, "the formats are")));
  if (arguments.goal && arguments.format != "promela" && arguments.format != "smv")
    throw UsageError("--goal goes with --format promela or smv");
  refuse_to_overwrite(arguments.files[0], arguments.output);
  if (arguments.format == "csv") return export_csv(arguments, console);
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

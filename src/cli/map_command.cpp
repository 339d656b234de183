#include "cli/commands.hpp"
#include "pipeline/run_suite.hpp"
#include "run/first_maps.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline::cli {
namespace fs = std::filesystem;

Exit map_command(const Arguments& arguments, Console& console) {
  const auto& files = arguments.run.c_files;
  if (std::ranges::count(std::array{!files.empty(), arguments.maps_modbus, arguments.maps_trace}, true) != 1)
    throw UsageError("give one of --c FILE..., --modbus and --trace");
  const fs::path output = arguments.output;
  if (std::error_code ignored; fs::is_regular_file(output, ignored))
    throw UsageError(
        fmt::format("{} exists, and may hold your edits\n  hint: delete it, or choose another name", output.string()));
  const auto suite = suite_or_signals(arguments.files[0]);
  const auto map = files.empty() ? (arguments.maps_modbus ? first_modbus_map : first_column_map)(suite)
                                 : first_c_map(suite, files, output.has_parent_path() ? output.parent_path() : ".");
  Json result{{"gaps", map.gaps}};
  if (output.empty()) {
    console.say(map.text);
    result["text"] = map.text;
  } else {
    save(output, console, [&](const TextSink& sink) { sink(map.text); });
    console.say(fmt::format("Wrote {}. {}.\n", output.string(),
                            map.gaps.empty() ? "Every signal was matched by name; check that each is right"
                                             : "Fill in: " + printable(list_some(map.gaps, 8))));
    result["path"] = output.string();
  }
  console.answer(result);
  return Exit::Done;
}

} // namespace trapline::cli

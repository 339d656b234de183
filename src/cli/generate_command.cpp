#include "cli/check_output.hpp"
#include "cli/commands.hpp"
#include "cli/suite_output.hpp"
#include "pipeline/load.hpp"
#include "pipeline/merge.hpp"
#include "suite/suite_file.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline::cli {
namespace fs = std::filesystem;
namespace {

void present(const Extension& extension, const Suite& suite, Console& console, Json& result) {
  std::vector<std::string> added;
  std::size_t cycles = 0;
  for (const auto& test : std::span(suite.tests).subspan(extension.kept.size())) {
    added.push_back(test.id);
    cycles += test.cycles();
  }
  auto& json = result["extension"] = {{"kept", extension.kept}, {"dropped", Json::array()}, {"added", added}};
  console.say(fmt::format("Kept {} unchanged.\n", count_of(extension.kept.size(), "earlier test")));
  for (const auto& [id, reason] : extension.dropped) {
    console.say(printable(fmt::format("Dropped {}, which is no longer right: {}.", id, reason)) + "\n");
    json["dropped"].push_back({{"id", id}, {"reason", reason}});
  }
  console.say(added.empty() ? "Nothing had to be added.\n"
                            : fmt::format("Added {}, {}: {}.\n", count_of(added.size(), "test"),
                                          count_of(cycles, "cycle"), list_some(added, 12)));
}

void refuse_clashing_stems(const Arguments& arguments) {
  std::map<std::string, std::string> owners;
  for (const auto& file : arguments.files)
    if (const auto [first, added] = owners.try_emplace(syntax::model_stem(file), file); !added)
      throw UsageError(
          fmt::format("{} and {} would both be written to {}\n  hint: rename one, or generate them separately",
                      first->second, file, (fs::path(arguments.output) / first->first).string()));
}

fs::path destination(const std::string& file, const Arguments& arguments) {
  if (arguments.files.size() == 1) return fs::path(arguments.output) / "suite.json";
  const auto stem = syntax::model_stem(file);
  if (stem.empty() || stem == "." || stem == "..")
    throw InputError(file, "this file's name gives no name for its suite's folder",
                     "rename it, or generate it separately");
  return fs::path(arguments.output) / stem / "suite.json";
}

Exit generate_one(const ModelJob& job, GenerateOptions options) {
  const auto& [file, arguments, console, result, tally] = job;
  const auto path = destination(file, arguments);
  auto model = load_model(file);
  options.check = check_options(arguments, console);
  auto [report, suite, extension, remarks] = generate_suite(model, options, console.control());
  const auto exit = exit_for(report, suite);
  present(model, report, console, result);
  tally.add(report);
  if (!suite) {
    result["suite"] = nullptr;
    console.say(fmt::format("\nNo suite was written: tests from this model would expect the wrong behaviour.{}\n",
                            fs::exists(path) ? fmt::format(" {} is from an earlier run.", path.string()) : ""));
    return exit;
  }
  if (arguments.shard) suite->shard = shard_record(options, report, *suite);
  for (const auto& remark : remarks) console.say(remark + "\n");
  result["remarks"] = remarks;
  deliver(*suite, path, job);
  if (options.earlier != nullptr) present(extension, *suite, console, result);
  return exit;
}

} // namespace

Exit generate_command(const Arguments& arguments, Console& console) {
  auto options = generate_options(arguments, console);
  const bool several = arguments.files.size() > 1;
  require_output_folder(arguments.output);
  refuse_clashing_stems(arguments);
  if (arguments.shard && arguments.complete)
    throw UsageError("--shard shares out goals, and the tests of --complete only work as a whole");
  if (arguments.shard && !arguments.extend.empty())
    throw UsageError("--shard does not go with --extend, which needs all goals to tell what is missing");
  std::optional<Suite> earlier;
  if (!arguments.extend.empty()) {
    if (several) throw UsageError("--extend goes with one model");
    options.earlier = &earlier.emplace(read_suite(arguments.extend));
  }
  return for_each_model(arguments.files, several, arguments, console,
                        [&](const ModelJob& job) { return generate_one(job, options); });
}

} // namespace trapline::cli

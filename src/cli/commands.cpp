#include "cli/commands.hpp"

#include <fmt/format.h>

namespace trapline::cli {

CheckOptions check_options(const Arguments& arguments, Console& console) {
  CheckOptions options{
      {.jobs = arguments.jobs, .time_limit = Seconds(arguments.time_limit_seconds)}, arguments.seed, arguments.min_sil};
  if (arguments.memory_limit_bytes != 0) options.search.memory_limit = arguments.memory_limit_bytes;
  if (arguments.keep_work)
    options.search.keep_work = [&](const std::filesystem::path& folder) {
      console.warn(fmt::format("trapline: work files are kept in {}\n", folder.string()));
    };
  return options;
}

void save(const std::filesystem::path& path, const Console& console,
          const std::function<void(const TextSink&)>& produce) {
  replace_file(path, [&](const TextSink& sink) {
    produce([&](std::string_view text) {
      console.control().throw_if_stopped();
      sink(text);
    });
  });
}

void refuse_to_overwrite(const std::filesystem::path& input, const std::filesystem::path& output) {
  std::error_code ignored;
  if (std::filesystem::equivalent(input, output, ignored))
    throw UsageError(fmt::format("writing {} would replace the file that is being read", output.string()));
}

void require_output_folder(const std::string& output) {
  std::error_code ignored;
  if (output.empty() || (std::filesystem::exists(output, ignored) && !std::filesystem::is_directory(output, ignored)))
    throw UsageError(fmt::format("-o needs a folder, and '{}' is not one", output));
}

GenerateOptions generate_options(const Arguments& arguments, Console& console) {
  GenerateOptions options{.check = check_options(arguments, console), .max_length = arguments.max_length};
  options.hold = arguments.hold.value_or(options.hold);
  options.extra_states = arguments.complete;
  options.shard = arguments.shard.value_or(Shard());
  std::vector<std::string> names;
  for (const auto kind : all_goal_kinds) names.emplace_back(name_of(kind));
  for (const auto& name : arguments.cover) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
      throw UsageError(fmt::format("there is no kind of goal '{}'\n  hint: {}", name,
                                   suggest_or_list(name, names, "the kinds are")));
    options.kinds.insert(all_goal_kinds[static_cast<std::size_t>(found - names.begin())]);
  }
  return options;
}

} // namespace trapline::cli

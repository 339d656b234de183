#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "pipeline/generate.hpp"

namespace trapline::cli {

Exit check_command(const Arguments& arguments, Console& console);
Exit generate_command(const Arguments& arguments, Console& console);
Exit merge_command(const Arguments& arguments, Console& console);
Exit run_command(const Arguments& arguments, Console& console);
Exit map_command(const Arguments& arguments, Console& console);
Exit simulate_command(const Arguments& arguments, Console& console);
Exit export_command(const Arguments& arguments, Console& console);
Exit mutate_command(const Arguments& arguments, Console& console);

CheckOptions check_options(const Arguments& arguments, Console& console);
GenerateOptions generate_options(const Arguments& arguments, Console& console);

/// Replaces a file whole, unless the user stops the program first.
void save(const std::filesystem::path& path, const Console& console,
          const std::function<void(const TextSink&)>& produce);
/// Throws UsageError if an output would replace the command's own input.
void refuse_to_overwrite(const std::filesystem::path& input, const std::filesystem::path& output);
/// Throws UsageError if something else than a folder has this name.
void require_output_folder(const std::string& output);

} // namespace trapline::cli

#include "run/c_coverage.hpp"

#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace trapline {
namespace fs = std::filesystem;
namespace {

struct LineCounts {
  bool was_run = false;
  std::vector<bool> branches;
};
using FileCounts = std::map<int, LineCounts>;

/// A function in a header is reported once for each file that includes it.
void add_counts(const nlohmann::json& file, FileCounts& counts) {
  for (const auto& line : file.at("lines")) {
    auto& [was_run, branches] = counts[line.at("line_number")];
    was_run = was_run || line.at("count") > 0;
    const auto& taken = line.at("branches");
    branches.resize(std::max(branches.size(), taken.size()));
    for (std::size_t i = 0; i < taken.size(); ++i) branches[i] = branches[i] || taken[i].at("count") > 0;
  }
}

FileCoverage summary_of(const std::string& file, const FileCounts& counts) {
  FileCoverage coverage{file, counts.size()};
  for (const auto& [number, line] : counts) {
    const auto taken = static_cast<std::size_t>(std::ranges::count(line.branches, true));
    coverage.branches += line.branches.size();
    coverage.branches_taken += taken;
    if (!line.was_run) coverage.lines_not_run.push_back(number);
    if (line.was_run && taken < line.branches.size()) coverage.lines_with_branches_not_taken.push_back(number);
  }
  return coverage;
}

} // namespace

fs::path find_gcov(const CProgram& program) {
  // The versions must match, so gcc-13 needs gcov-13.
  const auto name = fs::canonical(program.compiler).filename().string();
  const auto gcov =
      name.find("gcc") == std::string::npos ? std::nullopt : find_program(replace_all(name, "gcc", "gcov"));
  if (!gcov)
    throw ToolError(
        fmt::format("--coverage needs gcc and its gcov, and the compiler is {}", program.compiler.string()));
  return *gcov;
}

std::vector<FileCoverage> read_coverage(const CProgram& program, const Control& control) {
  Command command{find_gcov(program), {"--json-format", "--stdout", "--branch-probabilities"}};
  for (const auto& entry : fs::directory_iterator(program.folder.path()))
    if (entry.path().extension() == ".gcno") command.arguments.push_back(entry.path());
  const auto result = run_process(command, Deadline::max(), control);
  if (!result.status || !result.status->succeeded()) throw ToolError("gcov failed:\n" + result.errors);
  std::map<std::string, FileCounts> counts;
  std::istringstream reports(result.output);
  for (std::string text; std::getline(reports, text);) {
    const auto report = nlohmann::json::parse(text);
    for (const auto& file : report.at("files"))
      if (const auto name = fs::path(file.at("file").get<std::string>()).lexically_normal().string();
          program.identity.files.contains(name))
        add_counts(file, counts[name]);
  }
  std::vector<FileCoverage> coverage;
  coverage.reserve(counts.size());
  for (const auto& [file, lines] : counts) coverage.push_back(summary_of(file, lines));
  return coverage;
}

} // namespace trapline

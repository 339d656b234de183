#pragma once

#include "run/c_program.hpp"

namespace trapline {

struct FileCoverage {
  std::string file;
  std::size_t lines = 0;
  std::size_t branches = 0;
  std::size_t branches_taken = 0;
  std::vector<int> lines_not_run;
  std::vector<int> lines_with_branches_not_taken; ///< Of those that were run.
};

/// Throws ToolError if there is none for this compiler.
std::filesystem::path find_gcov(const CProgram& program);

/// What gcov says of the user's files, after the program has run. Throws ToolError.
std::vector<FileCoverage> read_coverage(const CProgram& program, const Control& control);

} // namespace trapline

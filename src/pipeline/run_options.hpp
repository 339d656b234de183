#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace trapline {

struct RunOptions {
  // The system is one of these four:
  std::vector<std::string> command;
  std::vector<std::filesystem::path> c_files;
  std::filesystem::path modbus_map;
  std::filesystem::path trace;

  std::filesystem::path map; ///< For C files or a trace.
  std::string compiler;
  std::vector<std::string> compiler_flags;
  bool measures_coverage = false;
  std::string time_column;
  std::string time_unit;
  std::string label;

  std::string tolerance; ///< "30ms" or "3cycles". Empty if none was stated.
  double timeout_seconds = 10;
  unsigned jobs = 1;

  // With none of these, every test is run.
  std::vector<std::string> tests;
  std::vector<std::string> requirements;
  int min_sil = 0;

  bool shrinks = false;
  double shrink_seconds = 60;
  std::filesystem::path results; ///< Each result is kept beside this file as it comes.
  bool resumes = false;
  bool keep_work = false;
  /// Told of what was decided for the user.
  std::function<void(const std::string&)> on_remark = [](const std::string&) {};
};

} // namespace trapline

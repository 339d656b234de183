#pragma once

#include "run/report.hpp"

namespace trapline {

/// Keeps each result from the moment that it is known, in FILE.partial, until the results file FILE has been written.
class Journal {
public:
  static std::filesystem::path beside(const std::filesystem::path& results);

  /// With `resumes`, it takes over the passes and failures of the same suite on the same system. Throws InputError if
  /// there is no such run, or if without `resumes` one would be lost. With `is_durable`, each result survives a power
  /// cut.
  Journal(const std::filesystem::path& results, const RunReport& report, bool resumes, bool is_durable);

  std::string started;
  std::vector<TestResult> earlier;

  /// Throws ToolError.
  void add(const TestResult& result);

private:
  void take_over(const std::filesystem::path& path, bool is_journal);

  const RunReport& report_;
  std::filesystem::path path_;
  bool is_durable_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

} // namespace trapline

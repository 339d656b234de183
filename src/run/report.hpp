#pragma once

#include "run/c_coverage.hpp"
#include "run/test_result.hpp"
#include "suite/signal_json.hpp"

namespace trapline {

/// All that one `run` found.
struct RunReport {
  Suite suite;
  std::string suite_sha256; ///< Of its file. Empty if a trace was judged by a model.
  SystemIdentity system;
  std::vector<std::string> command;
  std::size_t tolerance = 0; ///< In cycles.
  std::string started;       ///< ISO 8601, in UTC.
  std::string finished;
  std::size_t selected = 0;
  std::vector<TestResult> results; ///< Fewer than were selected, if the run was stopped.
  std::optional<std::vector<FileCoverage>> coverage;
  std::string log; ///< What the system printed.

  std::size_t count(TestVerdict verdict) const;
  bool is_complete() const { return results.size() == selected; }
};

/// What says which run this is, without any result.
Json heading_json(const RunReport& report);
Json result_json(const Suite& suite, const TestResult& result);
/// The results file.
Json report_json(const RunReport& report);

void write_junit(const RunReport& report, const std::function<std::string(const TestResult&)>& details,
                 const TextSink& sink);

} // namespace trapline

#pragma once

#include "run/report.hpp"

namespace trapline::cli {

/// For a test that did not pass.
std::string problem_text(const Suite& suite, const TestResult& result);
/// The first problems, the coverage and the counts.
std::string run_text(const RunReport& report);

} // namespace trapline::cli

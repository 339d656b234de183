#pragma once

#include "run/judge.hpp"
#include "run/recorded_trace.hpp"

namespace trapline {

/// A result for each of these tests. One whose inputs were not recorded as it gives them is an error.
std::vector<TestResult> judge_trace_by_tests(const Rules& rules, std::span<const Test* const> tests,
                                             RecordedTrace& trace, const Control& control);

/// A result for each run in the trace, whatever its inputs.
std::vector<TestResult> judge_trace_by_model(const Rules& rules, const Model& model, RecordedTrace& trace,
                                             const Control& control);

} // namespace trapline

#pragma once

#include "run/judge.hpp"
#include "run/recorded_trace.hpp"

namespace trapline {

// These fill in `results` as they go, so that a damaged row does not cost the verdicts before it.
/// A result for each of these tests. One whose inputs were not recorded as it gives them is an error.
void judge_trace_by_tests(const Rules& rules, std::span<const Test* const> tests, RecordedTrace& trace,
                          std::vector<TestResult>& results, const Control& control);

/// A result for each run in the trace, whatever its inputs.
void judge_trace_by_model(const Rules& rules, const Model& model, RecordedTrace& trace,
                          std::vector<TestResult>& results, const Control& control);

} // namespace trapline

#pragma once

#include "run/judge.hpp"

namespace trapline {

/// A test passes only if every specified output of every cycle was compared and right.
TestResult run_test(const Rules& rules, const Test& test, System& system, const Control& control);

/// Calls `work`, and then has the system finish, whatever happened. Returns what the system printed.
std::string use_system(System& system, const std::function<void()>& work);

/// Runs the tests on up to `jobs` systems at once. `on_result` is called by one thread at a time. Returns what the
/// systems printed.
std::string run_tests(const Rules& rules, std::span<const Test* const> tests, const SystemFactory& make_system,
                      unsigned jobs, const std::function<void(TestResult)>& on_result, const Control& control);

} // namespace trapline

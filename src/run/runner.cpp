#include "run/runner.hpp"

#include "support/parallel.hpp"

#include <fmt/format.h>

#include <mutex>

namespace trapline {
namespace {

void drive(const Test& test, System& system, Judge& judge, const Control& control) {
  for (const auto& step : test.steps) {
    for (std::size_t repeat = 0; repeat < step.cycles; ++repeat) {
      control.throw_if_stopped();
      judge.observe(step, system.step(step.inputs));
      if (judge.has_failed() && !(system.may_run_on() && judge.wants_more())) return;
    }
  }
  while (judge.is_waiting()) judge.observe_late(test.steps.back(), system.step(test.steps.back().inputs));
}

} // namespace

TestResult run_test(const Rules& rules, const Test& test, System& system, const Control& control) {
  const auto start = Clock::now();
  Judge judge(rules, &test);
  std::optional<std::string> error;
  bool has_started = false;
  try {
    system.start(test);
    has_started = true;
    drive(test, system, judge, control);
  } catch (const SystemFailure& failure) {
    // Ctrl-C may be what broke the system off.
    control.throw_if_stopped();
    error = failure.what();
  }
  auto result = judge.conclude(error);
  if (!has_started) result.cycle = 0;
  result.id = test.id;
  result.time = Clock::now() - start;
  return result;
}

std::string use_system(System& system, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    system.finish();
    throw;
  }
  return system.finish();
}

std::string run_tests(const Rules& rules, std::span<const Test* const> tests, const SystemFactory& make_system,
                      unsigned jobs, const std::function<void(TestResult)>& on_result, const Control& control) {
  // A system that cannot even be reset would otherwise cost a time-out for every test.
  constexpr int most_failed_resets = 3;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::vector<std::string> logs(std::min<std::size_t>(jobs, tests.size()));
  parallel_for(logs.size(), jobs, [&](std::size_t worker) {
    const auto system = make_system();
    logs[worker] = use_system(*system, [&] {
      int failed_resets = 0;
      for (auto index = next++; index < tests.size(); index = next++) {
        control.progress(fmt::format("running test {} of {}", index + 1, tests.size()));
        const auto& test = *tests[index];
        auto result = failed_resets < most_failed_resets
                          ? run_test(rules, test, *system, control)
                          : TestResult{.id = test.id,
                                       .message = fmt::format("not run, after {} resets in a row had failed",
                                                              most_failed_resets)};
        failed_resets =
            result.verdict == TestVerdict::Error && result.cycle == 0 && !test.steps.empty() ? failed_resets + 1 : 0;
        const std::scoped_lock lock(mutex);
        on_result(std::move(result));
      }
    });
  });
  return fmt::format("{}", fmt::join(logs, ""));
}

} // namespace trapline

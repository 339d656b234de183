#pragma once

#include "run/matcher.hpp"
#include "run/own_outputs.hpp"
#include "run/test_result.hpp"

namespace trapline {

/// What all the tests of one run are judged by.
struct Rules {
  const Suite& suite;
  std::size_t tolerance = 0; ///< In cycles.
  /// Null if there is no model. It is slow the first time, and may be called from any thread.
  std::function<const OwnOutputs*()> own_outputs = [] { return nullptr; };
};

/// Judges one run from reset, cycle by cycle, in memory that does not grow.
class Judge {
public:
  /// With a test, the requirements are watched only from its first failure on. Without one, they are from the start.
  Judge(const Rules& rules, const Test* test);

  /// `expected` stands for one cycle. Throws SystemFailure if an output is missing.
  void observe(const Step& expected, const Readings& actual);
  /// One more cycle after the end, for the changes that still have time.
  void observe_late(const Step& last, const Readings& actual);
  bool is_waiting() const;
  bool has_failed() const { return result_.failure.has_value(); }
  /// Whether further cycles could add to the report of a failure.
  bool wants_more() const;

  /// `error` is what ended the run early. An earlier failure outranks it.
  TestResult conclude(const std::optional<std::string>& error);

private:
  void judge(const Step& expected, const Readings& actual, bool only_awaited);
  void remember(const Step& expected, const Readings& actual, bool may_merge);
  void fail(const Step& expected, const Readings& actual, std::vector<std::size_t> wrong);
  void start_watch();
  void watch(const Step& expected, const Readings* actual);

  const Rules& rules_;
  const Test* test_;
  std::size_t cycle_ = 0;
  bool has_compared_ = false;
  std::vector<OutputMatcher> matchers_;
  std::vector<bool> has_gone_wrong_;
  std::vector<SeenCycles> recent_;
  std::size_t cycles_kept_after_ = 0;
  const OwnOutputs* own_outputs_ = nullptr;
  std::optional<Simulation> watch_;
  std::vector<Value> watched_values_;
  std::vector<Failure::Violation> violations_;
  std::size_t watched_until_ = 0;
  TestResult result_;
};

} // namespace trapline

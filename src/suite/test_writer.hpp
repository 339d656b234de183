#pragma once

#include "search/target_search.hpp"
#include "suite/replay.hpp"
#include "suite/suite.hpp"
#include "suite/trials.hpp"

namespace trapline {

/// Turns runs into tests. The interpreter supplies the expected outputs, and a goal is credited only to a test in which
/// this replay shows it, whatever the run was planned for.
class TestWriter {
public:
  struct Credit {
    std::size_t test;
    std::size_t cycle;
  };

  /// `replayer` must know the formula of every target.
  TestWriter(const TargetSearch& search, const Replayer& replayer, const Trials& trials);

  void add(const Route& route);
  void add(const Trace& trace);
  /// Only if it shows a goal that no earlier test does.
  void add_if_of_use(const Trace& trace);

  const std::optional<Credit>& credit(std::size_t target) const { return credits_[target]; }
  const std::optional<Credit>& credit(TrialId trial) const { return trial_credits_[trial]; }
  std::vector<Test> take_tests() { return std::move(tests_); }

private:
  void add_test(const std::function<Recording(const Replayer::Observer&)>& replay);
  void grant(std::size_t target, std::size_t cycle_index);
  void grant(std::optional<Credit>& credit, std::size_t cycle_index);

  const TargetSearch& search_;
  const Replayer& replayer_;
  TrialWatch watch_;
  std::vector<std::size_t> formula_targets_;
  std::vector<std::optional<Credit>> credits_;
  Indexed<TrialId, std::optional<Credit>> trial_credits_;
  std::size_t credit_count_ = 0;
  std::vector<Test> tests_;
};

/// Gives each test that has no id one made from its steps.
void name_tests(const Model& model, std::span<Test> tests);

} // namespace trapline

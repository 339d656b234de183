#pragma once

#include "model/interpreter.hpp"

namespace trapline {

/// An input or an output, described well enough to do without the model.
struct Signal {
  std::string name;
  Kind kind = Kind::Bool;
  Interval range;
  std::vector<std::string> literals;
  StepSize step{}; ///< The range and the values of a decimal count these.

  std::string text_of(Value value) const;
  /// Unlike `range`, this is also right for a signal that a suite uses without declaring it.
  Interval values() const;
};

Signal signal_of(const Model& model, VariableId variable);

struct Step {
  std::vector<Value> inputs;
  std::vector<Value> outputs; ///< `unspecified` where any value is right.
  std::size_t cycles = 1;
};

Step step_of(const Model& model, const Snapshot& observation);

/// Starts from reset.
struct Test {
  std::string id;
  std::vector<Step> steps;

  std::size_t cycles() const;
};

/// Adds the cycle as a step, or to the last step if it is the same.
void append_cycle(Test& test, const Model& model, const Snapshot& observation);

enum class GoalStatus { Covered, Unreachable, Unknown };
std::string_view name_of(GoalStatus status);

struct GoalRecord {
  std::string id;
  std::string kind;
  std::string purpose;
  std::string requirement; ///< Empty if it serves none.
  GoalStatus status = GoalStatus::Unknown;
  std::size_t test = 0;         ///< If covered, the test's index.
  std::size_t cycle = 0;        ///< If covered, the cycle by which the test has shown it.
  std::string explanation;      ///< Otherwise the proof or the reason.
  bool is_unobservable = false; ///< Unreachable because its mistake can be made, and no output would ever show it.
};

void group_by_kind(std::vector<GoalRecord>& goals);

struct RequirementRecord {
  std::string id;
  std::optional<int> sil;
  std::string text;
  std::string reading;
  std::string ltl;
  std::string verdict;
  std::vector<std::string> outputs; ///< Those that it speaks of, directly or through the states behind them.
};

/// The suite finds every wrong implementation that has at most `states + extra_states` states.
struct Completeness {
  int states = 0; ///< Of the smallest machine that behaves as the model does.
  int extra_states = 0;
};

/// Marks a suite that holds only a share of a model's goals.
struct ShardRecord {
  std::size_t number = 1; ///< From 1.
  std::size_t count = 1;
  std::size_t goals = 0;
  bool has_unknown_checks = false; ///< The check of the model left something unknown.
  /// Names and values of all that must be the same for the shares to fit together.
  std::vector<std::pair<std::string, std::string>> options;
};

struct Suite {
  std::string model_name;
  std::string model_sha256;
  std::optional<double> cycle_ms;
  std::optional<Completeness> completeness;
  std::vector<Signal> inputs;
  std::vector<Signal> outputs;
  std::vector<RequirementRecord> requirements;
  std::vector<GoalRecord> goals;
  std::vector<Test> tests;
  std::vector<syntax::LoadedFile> sources;
  std::optional<ShardRecord> shard;

  std::size_t cycles() const;
  /// For each test, the goals credited to it, in the order of their cycles.
  std::vector<std::vector<const GoalRecord*>> goals_by_test() const;
};

} // namespace trapline

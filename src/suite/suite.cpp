#include "suite/suite.hpp"

#include "goals/goal.hpp"
#include "model/step_size.hpp"

namespace trapline {

std::string Signal::text_of(Value value) const {
  if (value == unspecified) return "any";
  if (kind == Kind::Bool) return value != 0 ? "true" : "false";
  return kind == Kind::Enumeration ? literals[static_cast<std::size_t>(value)] : number_text({value, step});
}

Interval Signal::values() const {
  if (kind == Kind::Bool) return any_truth;
  return kind == Kind::Enumeration ? Interval{0, std::ssize(literals) - 1} : range;
}

Signal signal_of(const Model& model, VariableId variable) {
  const auto& declared = model.variables[variable];
  Signal signal{declared.name, declared.type.kind, declared.range, {}, declared.type.step};
  if (signal.kind == Kind::Enumeration) signal.literals = model.enumerations[declared.type.enumeration].literals;
  return signal;
}

Step step_of(const Model& model, const Snapshot& observation) {
  const auto values_of = [&](const std::vector<VariableId>& variables) {
    std::vector<Value> values;
    values.reserve(variables.size());
    for (const auto variable : variables) values.push_back(observation.values[variable]);
    return values;
  };
  return {values_of(model.inputs), values_of(model.outputs)};
}

void append_cycle(Test& test, const Model& model, const Snapshot& observation) {
  const auto value_of = [&](VariableId variable) { return observation.values[variable]; };
  if (!test.steps.empty() && std::ranges::equal(test.steps.back().inputs, model.inputs, {}, {}, value_of) &&
      std::ranges::equal(test.steps.back().outputs, model.outputs, {}, {}, value_of))
    ++test.steps.back().cycles;
  else
    test.steps.push_back(step_of(model, observation));
}

std::string_view name_of(GoalStatus status) {
  return std::array{"covered", "unreachable", "unknown"}[index_of(status)];
}

void group_by_kind(std::vector<GoalRecord>& goals) {
  std::ranges::stable_sort(goals, {}, [](const GoalRecord& goal) {
    return std::ranges::find_if(all_goal_kinds, [&](GoalKind kind) { return name_of(kind) == goal.kind; });
  });
}

std::size_t Test::cycles() const {
  std::size_t total = 0;
  for (const auto& step : steps) total += step.cycles;
  return total;
}

std::vector<std::vector<const GoalRecord*>> Suite::goals_by_test() const {
  std::vector<std::vector<const GoalRecord*>> result(tests.size());
  for (const auto& goal : goals)
    if (goal.status == GoalStatus::Covered) result[goal.test].push_back(&goal);
  for (auto& own : result) std::ranges::stable_sort(own, {}, &GoalRecord::cycle);
  return result;
}

std::size_t Suite::cycles() const {
  std::size_t total = 0;
  for (const auto& test : tests) total += test.cycles();
  return total;
}

} // namespace trapline

#include "model/model.hpp"

#include "support/hash.hpp"

#include <unordered_set>

namespace trapline {

std::string_view keyword_of(Subset subset) { return std::array{"normal", "failsafe", "risky"}[index_of(subset)]; }

std::string_view label_of(Subset subset) { return subset == Subset::Failsafe ? "fail-safe" : keyword_of(subset); }

void Machine::add_transition(Transition transition, std::span<const StateId> sources) {
  const auto id = transitions.add(std::move(transition));
  for (const auto source : sources) states[source].moves.push_back(moves.add({id, source}));
}

ExprId Model::read(VariableId variable) {
  return expressions.read(variable, variables[variable].type, variables[variable].range);
}

ExprId Model::has_value(VariableId variable, Value value) {
  return expressions.make(Op::Equal, {read(variable), expressions.constant(variables[variable].type, value)});
}

const std::string& Model::state_name(const Machine& machine, StateId state) const {
  return enumerations[variables[machine.state].type.enumeration].literals[index_of(state)];
}

MachineId Model::add_machine(const std::string& machine_name, std::vector<std::string> state_names, StateId initial) {
  const auto id = static_cast<MachineId>(machines.size());
  Machine machine{.name = machine_name, .states = Indexed<StateId, State>(state_names.size())};
  const Interval states{0, static_cast<Value>(state_names.size()) - 1};
  const Type state_type{Kind::Enumeration, enumerations.add({machine_name, std::move(state_names)})};
  machine.state = variables.add({machine_name, Role::State, state_type, states, static_cast<Value>(initial), {}, id});
  machine.elapsed = variables.add({machine_name + ".elapsed", Role::Elapsed, duration_type, {0, INT32_MAX}, 0, {}, id});
  machine.move = variables.add({machine_name + ".move", Role::Move, integer_type, {0, INT32_MAX}, 0, {}, id});
  return machines.add(std::move(machine));
}

std::vector<Condition> Model::evaluated() const {
  std::vector<Condition> result;
  std::unordered_set<ExprId> seen;
  const auto add = [&](std::optional<ExprId> expr, const Location& where) {
    if (expr && seen.insert(*expr).second) result.push_back({*expr, where});
  };
  for (const auto* conditions : {&assumptions, &risky_conditions, &failsafe_conditions, &watched})
    for (const auto& condition : *conditions) add(condition.expr, condition.where);
  for (const auto output : outputs) add(variables[output].definition, variables[output].where);
  for (const auto& machine : machines) {
    for (const auto& transition : machine.transitions) add(transition.guard, transition.where);
    for_each_action(machine, [&](const Action& action) { add(action.value, action.where); });
  }
  return result;
}

std::vector<ExprId> Model::roots(std::span<const ExprId> probes) const {
  std::vector result(probes.begin(), probes.end());
  for (const auto& condition : evaluated()) result.push_back(condition.expr);
  for (const auto& machine : machines)
    for (const auto& state : machine.states)
      for (const auto& note : state.notes)
        if (note.value) result.push_back(*note.value);
  return result;
}

Value Model::longest_duration() const {
  std::vector<ExprId> own;
  for (const auto& condition : evaluated()) own.push_back(condition.expr);
  Value longest = 0;
  for (const auto id : expressions.reachable(own)) {
    const auto node = expressions[id];
    if (node.type == duration_type && expressions[expressions.unwrapped(id)].op != Op::Read)
      longest = std::max(longest, node.range.high);
  }
  return longest;
}

bool Model::is_one_table() const {
  return machines.size() == 1 && machines.begin()->is_table && !machines.begin()->transitions.empty() &&
         machines.begin()->transitions.begin()->actions.size() == outputs.size();
}

ExprId Model::idling() {
  auto result = expressions.truth(false);
  for (const auto& machine : machines)
    if (machine.is_table && std::ranges::any_of(machine.states, [](const State& s) { return s.moves.empty(); }))
      result = expressions.either(result, has_value(machine.move, 0));
  return result;
}

std::string Model::fingerprint() const {
  if (files.size() == 1) return sha256(files[0].source->text);
  std::string hashes;
  for (const auto& file : files) hashes += sha256(file.source->text);
  return sha256(hashes);
}

std::vector<VariableId> variables_read(const Expressions& expressions, ExprId id) {
  return variables_read(expressions, std::array{id});
}

std::vector<VariableId> variables_read(const Expressions& expressions, std::span<const ExprId> roots) {
  std::vector<VariableId> result;
  for (const auto part : expressions.reachable(roots))
    if (expressions[part].op == Op::Read) result.push_back(static_cast<VariableId>(expressions[part].value));
  std::ranges::sort(result);
  return result;
}

} // namespace trapline

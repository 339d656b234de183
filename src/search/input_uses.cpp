#include "search/input_uses.hpp"

#include "search/encoding.hpp"
#include "support/partition.hpp"

#include <unordered_set>

namespace trapline {

InputUses::InputUses(const Encoding& encoding)
    : model_(encoding.model), reads_input_(model_.expressions.nodes().size()), readers_(model_.variables.size()),
      writers_(model_.variables.size()), settings_(model_.variables.size()) {
  const auto& x = model_.expressions;
  std::unordered_map<ExprId, VariableId> numbers;
  for (const auto id : x.reachable(model_.roots(encoding.probes))) {
    const auto node = x[id];
    const auto role = node.op == Op::Read ? model_.variables[static_cast<VariableId>(node.value)].role : Role::Var;
    const auto reads_input = [&](ExprId operand) -> bool { return reads_input_[operand]; };
    reads_input_[id] = role == Role::Input || role == Role::Note ||
                       (node.op != Op::Prev && std::ranges::any_of(node.operands(), reads_input));
    if (reads_input_[id] && role != Role::Note) note_relations(id, numbers);
  }
  for (const auto& machine : model_.machines)
    for (const auto& state : machine.states)
      for (const auto& note : state.notes)
        if (note.value) note_values_.emplace(note.target, *note.value);
  for (const auto id : model_.variables.ids())
    if (const auto& variable = model_.variables[id]; variable.role == Role::Var || variable.role == Role::StoredOutput)
      settings_[id] = {variable.initial};
  for (const auto id : model_.machines.ids()) note_machine(id);
  note_roots(encoding);
}

void InputUses::note_roots(const Encoding& encoding) {
  const auto& x = model_.expressions;
  using Use = Readers::Use;
  for (const auto& assumption : model_.assumptions) note_root({Use::Assumption, assumption.expr}, assumption.expr);
  for (const auto* conditions : {&model_.risky_conditions, &model_.failsafe_conditions, &model_.watched})
    for (const auto& [expr, where] : *conditions)
      if (x[expr].traits.may_divide_by_zero) note_root({Use::Checked, expr}, expr);
  for (const auto probe : encoding.probes) note_root({Use::Probe, probe}, probe);
  for (const auto output : model_.outputs)
    if (const auto definition = model_.variables[output].definition)
      note_root({Use::Output, *definition, output}, *definition);
  for (const auto owner : encoding.memories) note_root({Use::Memory, owner}, x[owner].operand[0]);
}

/// `numbers` holds, for each number that is computed from inputs, one of them.
void InputUses::note_relations(ExprId id, std::unordered_map<ExprId, VariableId>& numbers) {
  const auto node = model_.expressions[id];
  std::vector<VariableId> inputs;
  if (node.op == Op::Read) inputs.push_back(static_cast<VariableId>(node.value));
  for (const auto operand : node.operands())
    if (const auto found = numbers.find(operand); found != numbers.end()) inputs.push_back(found->second);
  if (node.type == integer_type && !inputs.empty()) numbers[id] = inputs[0];
  if (inputs.size() > 1) related_.push_back(std::move(inputs));
}

void InputUses::note_machine(MachineId id) {
  const auto& machine = model_.machines[id];
  std::set written{machine.state, machine.elapsed, machine.move};
  std::vector<ExprId> evaluated;
  const auto note_action = [&](const Action& action) {
    if (!action.value) return;
    written.insert(action.target);
    evaluated.push_back(*action.value);
    auto& settings = settings_[action.target];
    if (const auto value = model_.expressions.constant_value(*action.value); value && !settings.empty())
      settings.insert(*value);
    else
      settings.clear();
  };
  for_each_action(machine, note_action);
  for (const auto& state : machine.states) std::ranges::for_each(state.notes, note_action);
  for (const auto& transition : machine.transitions) evaluated.push_back(transition.guard);
  for (const auto variable : written) writers_[variable].push_back(id);
  for (const auto input : together_.emplace_back(inputs_in(std::move(evaluated)))) readers_[input].machines.insert(id);
}

void InputUses::note_root(const Readers::Root& root, ExprId evaluated) {
  if (!reads_input_[evaluated]) return;
  for (const auto input : together_.emplace_back(inputs_in({evaluated}))) readers_[input].roots.insert(root);
}

std::vector<VariableId> InputUses::inputs_in(std::vector<ExprId> pending) const {
  std::vector<VariableId> inputs;
  for (std::unordered_set<ExprId> seen; !pending.empty();) {
    const auto id = pending.back();
    pending.pop_back();
    if (!reads_input_[id] || !seen.insert(id).second) continue;
    const auto node = model_.expressions[id];
    std::ranges::copy(node.operands(), std::back_inserter(pending));
    if (node.op != Op::Read) continue;
    const auto variable = static_cast<VariableId>(node.value);
    if (model_.variables[variable].role == Role::Input) inputs.push_back(variable);
    for (auto [note, end] = note_values_.equal_range(variable); note != end; ++note) pending.push_back(note->second);
  }
  return inputs;
}

Readers InputUses::readers_of(std::span<const VariableId> inputs) const {
  Readers all;
  for (const auto input : inputs) {
    all.machines.insert(readers_[input].machines.begin(), readers_[input].machines.end());
    all.roots.insert(readers_[input].roots.begin(), readers_[input].roots.end());
  }
  return all;
}

std::vector<std::vector<VariableId>> InputUses::read_together(std::span<const VariableId> inputs) const {
  return linked_parts(inputs, together_);
}

std::vector<std::vector<VariableId>> InputUses::read_alike(std::span<const VariableId> inputs) const {
  std::map<std::set<MachineId>, std::vector<VariableId>> by_machines;
  for (const auto input : inputs) by_machines[readers_[input].machines].push_back(input);
  auto links = related_;
  for (auto& [machines, alike] : by_machines) {
    if (machines.empty())
      std::ranges::move(read_together(alike), std::back_inserter(links));
    else
      links.push_back(std::move(alike));
  }
  return linked_parts(inputs, links);
}

} // namespace trapline

#include "transform/slice.hpp"

namespace trapline {
namespace {

template <class SomeRequirement, class Visit>
void for_each_expression(SomeRequirement& requirement, const Visit& visit) {
  using ast::ScopeKind;
  auto& scope = requirement.scope;
  std::ranges::for_each(requirement.arguments, visit);
  if (scope.kind != ScopeKind::Globally && scope.kind != ScopeKind::Before) visit(scope.opening);
  if (scope.kind != ScopeKind::Globally && scope.kind != ScopeKind::After) visit(scope.closing);
}

template <class SomePattern, class Visit>
void for_each_formula(SomePattern& pattern, const Visit& visit) {
  visit(pattern.formula);
  if (pattern.trigger) visit(*pattern.trigger);
  for (auto& witness : pattern.witnesses) {
    visit(witness.formula);
    if (witness.repetition != Repetition::Once) visit(witness.repeated_over);
  }
}

} // namespace

std::vector<VariableId> variables_read(const Model& model, const Requirement& requirement) {
  std::vector<VariableId> result;
  const auto add = [&](ExprId expr) {
    std::ranges::copy(variables_read(model.expressions, expr), std::back_inserter(result));
  };
  for_each_expression(requirement, add);
  if (requirement.pattern) for_each_formula(model.patterns[*requirement.pattern], add);
  return result;
}

Slice::Slice(const Model& whole, const Cone& cone, Inputs inputs)
    : model{.name = whole.name, .cycle_nanoseconds = whole.cycle_nanoseconds, .files = whole.files}, whole_(&whole) {
  auto& x = model.expressions;
  model.subset_tests = {x.truth(true), x.truth(false), x.truth(false)};
  std::vector<MachineId> originals;
  for (const auto id : cone.variables)
    if (whole.variables[id].role == Role::State) originals.push_back(whole.variables[id].machine);
  std::ranges::sort(originals);
  for (const auto id : originals) machines_[id] = model.machines.add({});
  if (inputs == Inputs::AllInOrder)
    for (const auto input : whole.inputs) translate(input);
  for (const auto id : originals) copy_machine(whole.machines[id], model.machines[machines_[id]], cone);
  for (const auto index : cone.assumptions)
    model.assumptions.push_back({translate(whole.assumptions[index].expr), whole.assumptions[index].where});
  for (const auto id : cone.variables) translate(id);
}

Type Slice::translate(Type type) {
  if (type.kind != Kind::Enumeration) return type;
  const auto [entry, added] = enumerations_.try_emplace(type.enumeration);
  if (added) entry->second = model.enumerations.add(whole_->enumerations[type.enumeration]);
  type.enumeration = entry->second;
  return type;
}

VariableId Slice::translate(VariableId of_whole) {
  if (const auto known = variables_.find(of_whole); known != variables_.end()) return known->second;
  auto variable = whole_->variables[of_whole];
  const auto role = variable.role;
  variable.type = translate(variable.type);
  if (variable.definition) variable.definition = translate(*variable.definition);
  if (role >= Role::State) variable.machine = machines_.at(variable.machine);
  const auto id = variables_[of_whole] = model.variables.add(std::move(variable));
  origins_.add(of_whole);
  if (role <= Role::FixedInput) model.inputs.push_back(id);
  if (role == Role::StoredOutput || role == Role::DerivedOutput) model.outputs.push_back(id);
  if (role == Role::Note) model.notes.push_back(id);
  return id;
}

ExprId Slice::translate(ExprId of_whole) {
  if (const auto known = expressions_.find(of_whole); known != expressions_.end()) return known->second;
  auto& x = model.expressions;
  const auto node = whole_->expressions[of_whole];
  auto operands = node.operand;
  for (std::size_t i = 0; i < node.arity; ++i) operands[i] = translate(operands[i]);
  const auto copy = [&] {
    switch (node.op) {
    case Op::Constant: return x.constant(translate(node.type), node.value);
    case Op::Read: return model.read(translate(static_cast<VariableId>(node.value)));
    case Op::Parameter: return x.parameter(static_cast<std::size_t>(node.value), translate(node.type));
    case Op::Named: return x.named(whole_->expressions.name_of(node), operands[0], node.traits.reads_subset);
    default: return x.make(node.op, std::span(operands).first(node.arity));
    }
  }();
  return expressions_[of_whole] = copy;
}

std::vector<Action> Slice::translate(const std::vector<Action>& actions, const Cone& cone) {
  std::vector<Action> result;
  for (auto action : actions) {
    if (!cone.contains(action.target)) continue;
    action.target = translate(action.target);
    if (action.value) action.value = translate(*action.value);
    result.push_back(action);
  }
  return result;
}

void Slice::copy_machine(const Machine& original, Machine& copy, const Cone& cone) {
  copy = original;
  for (auto* const variable : {&copy.state, &copy.elapsed, &copy.move}) *variable = translate(*variable);
  for (auto& transition : copy.transitions) {
    transition.guard = translate(transition.guard);
    transition.actions = translate(transition.actions, cone);
  }
  for (auto& state : copy.states) {
    state.subset = Subset::Normal;
    state.entry = translate(state.entry, cone);
    state.notes = translate(state.notes, cone);
  }
}

PatternId Slice::translate(PatternId of_whole) {
  auto pattern = whole_->patterns[of_whole];
  for (auto& parameter : pattern.parameters) parameter.type = translate(parameter.type);
  for_each_formula(pattern, [&](ExprId& formula) { formula = translate(formula); });
  return model.patterns.add(std::move(pattern));
}

Mutation Slice::translate(Mutation of_whole) {
  const auto translate_all = [&](std::vector<Action>& actions) {
    for (auto& action : actions) {
      action.target = translate(action.target);
      if (action.value) action.value = translate(*action.value);
    }
  };
  for (auto& change : of_whole.states) {
    change.machine = machines_.at(change.machine);
    translate_all(change.entry);
    for (auto& rule : change.rules) {
      if (auto* const transition = std::get_if<Transition>(&rule)) {
        transition->guard = translate(transition->guard);
        translate_all(transition->actions);
      }
    }
  }
  if (auto& change = of_whole.variable) {
    change->variable = translate(change->variable);
    if (change->definition) change->definition = translate(*change->definition);
  }
  return of_whole;
}

void Slice::add_requirement(const Requirement& requirement) {
  auto copy = requirement;
  for_each_expression(copy, [&](ExprId& expr) { expr = translate(expr); });
  if (copy.pattern) copy.pattern = translate(*copy.pattern);
  model.requirements.push_back(std::move(copy));
}

void Slice::add_watched(const Condition& condition) {
  model.watched.push_back({translate(condition.expr), condition.where});
}

void Slice::add_subsets(bool risky_only) {
  const auto add = [&](const std::vector<Condition>& conditions, std::vector<Condition>& copies) {
    for (const auto& [expr, where] : conditions) copies.push_back({translate(expr), where});
  };
  add(whole_->risky_conditions, model.risky_conditions);
  if (!risky_only) add(whole_->failsafe_conditions, model.failsafe_conditions);
  for (const auto subset : all_subsets)
    if (!risky_only || subset == Subset::Risky)
      model.subset_tests[index_of(subset)] = translate(whole_->in_subset(subset));
  for (auto& machine : model.machines) {
    const auto& original = whole_->machines[whole_->variables[origin(machine.state)].machine];
    for (const auto state : machine.states.ids())
      if (const auto subset = original.states[state].subset; !risky_only || subset == Subset::Risky)
        machine.states[state].subset = subset;
  }
}

} // namespace trapline

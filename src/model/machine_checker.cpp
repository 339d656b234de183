#include "model/machine_checker.hpp"

#include "model/expression_checker.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

bool is_initial(const ast::State& state) {
  return std::ranges::find(state.modifiers, "initial", &ast::Name::text) != state.modifiers.end();
}

Subset subset_of(const ast::State& state, Symbols& symbols) {
  std::optional<Subset> result;
  for (const auto& modifier : state.modifiers) {
    const auto* const subset = std::ranges::find(all_subsets, modifier.text, keyword_of);
    if (subset == all_subsets.end()) continue;
    if (result)
      symbols.diagnostics.error(modifier.where, fmt::format("state '{}' is given two subsets", state.name.text),
                                "keep one of normal, failsafe and risky");
    result = *subset;
  }
  return result.value_or(Subset::Normal);
}

bool name_is_free(const ast::Name& name, Symbols& symbols) {
  const auto other = symbols.machines.find(name.text);
  if (other == symbols.machines.end()) return true;
  symbols.report_duplicate(name, symbols.model.variables[symbols.model.machines[other->second.id].state].where);
  return false;
}

MachineId enter_machine(const ast::Name& name, const std::vector<std::string>& states, StateId initial,
                        Symbols& symbols) {
  auto& model = symbols.model;
  auto& named = symbols.machines[name.text] = {model.add_machine(name.text, states, initial)};
  for (const auto state : model.machines[named.id].states.ids()) named.states[states[index_of(state)]] = state;
  model.variables[model.machines[named.id].state].where = name.where;
  return named.id;
}

class MachineChecker {
public:
  MachineChecker(const std::string& name, MachineId id, Symbols& symbols)
      : symbols_(symbols), named_(symbols.machines.at(name)), machine_(symbols.model.machines[id]),
        checker_(symbols, {.machine = id, .without_subsets = "a machine"}) {}

  void add_state(const ast::State& state) {
    machine_.states[named_.states.at(state.name.text)].entry = actions(state.entry);
  }

  void add_transition(const ast::Transition& written) {
    Transition transition{.guard = symbols_.model.expressions.truth(true), .where = written.where};
    if (written.label) {
      transition.label = written.label->text;
      const auto [first, added] = labels_.try_emplace(transition.label, written.label->where);
      if (!added) symbols_.report_duplicate(*written.label, first->second);
    }
    if (written.target) symbols_.attempt([&] { transition.target = symbols_.state(named_, *written.target); });
    if (written.guard) symbols_.attempt([&] { transition.guard = checker_.condition(*written.guard); });
    transition.actions = actions(written.actions);
    machine_.add_transition(std::move(transition), sources(written));
  }

private:
  std::vector<StateId> sources(const ast::Transition& written) {
    std::set<StateId> listed;
    for (const auto& name : written.sources) symbols_.attempt([&] { listed.insert(symbols_.state(named_, name)); });
    if (!written.from_any) return {listed.begin(), listed.end()};
    std::vector<StateId> others;
    for (const auto state : machine_.states.ids())
      if (!listed.contains(state)) others.push_back(state);
    if (others.empty()) symbols_.diagnostics.error(written.where, "this transition excepts every state");
    return others;
  }

  std::vector<Action> actions(const std::vector<ast::Action>& written) {
    std::vector<Action> result;
    for (const auto& each : written) symbols_.attempt([&] { result.push_back(action(each)); });
    return result;
  }

  Action action(const ast::Action& written) {
    const auto& [name, where] = written.target;
    const auto found = symbols_.values.find(name);
    if (found == symbols_.values.end()) {
      const auto suggestion = did_you_mean(name, keys_of(symbols_.values));
      symbols_.fail(where, fmt::format("'{}' is not declared", name),
                    suggestion.empty() ? "declare it with 'var' or 'output'" : suggestion);
    }
    const auto target = found->second.variable;
    const auto role = target ? symbols_.model.variables[*target].role : Role::State;
    if (role == Role::DerivedOutput)
      symbols_.fail(where, fmt::format("'{}' is defined with '=', so it cannot be assigned", name),
                    "declare it without '= ...', and set it in actions");
    if (!target || (role != Role::Var && role != Role::StoredOutput))
      symbols_.fail(where,
                    fmt::format("'{}' is {}, so it cannot be assigned", name, target ? "an input" : "a definition"),
                    "actions assign a 'var' or an 'output'");
    symbols_.force(found->second.expr, name, where);
    if (written.value) return {*target, checker_.check(*written.value, symbols_.model.variables[*target].type), where};
    if (role == Role::Var) symbols_.fail(where, "only an output can be assigned 'any'", "a 'var' always has a value");
    return {*target, std::nullopt, where};
  }

  Symbols& symbols_;
  const Symbols::NamedMachine& named_;
  Machine& machine_;
  ExpressionChecker checker_;
  std::map<std::string, Location> labels_;
};

VariableId add_table_signal(const Variable& signal, Symbols& symbols) {
  auto& model = symbols.model;
  const auto id = model.variables.add(signal);
  symbols.declare_value({signal.name, signal.where}, {.expr = {.result = model.read(id)}, .variable = id});
  return (signal.role == Role::Input ? model.inputs : model.outputs).emplace_back(id);
}

void note_open_outputs(const std::vector<ast::Action>& actions, Symbols& symbols) {
  for (const auto& action : actions)
    if (!action.value) symbols.left_open.insert(action.target.text);
}

} // namespace

std::optional<MachineId> declare_machine(const ast::Machine& machine, Symbols& symbols) {
  if (!name_is_free(machine.name, symbols)) return std::nullopt;
  std::map<std::string, const ast::State*> by_name;
  std::vector<std::string> names;
  std::optional<StateId> initial;
  for (const auto& state : machine.states) {
    note_open_outputs(state.entry, symbols);
    const auto [first, added] = by_name.try_emplace(state.name.text, &state);
    if (!added) {
      symbols.report_duplicate(state.name, first->second->name.where);
      continue;
    }
    if (is_initial(state) && initial)
      symbols.diagnostics.error(state.name.where, fmt::format("machine '{}' has two initial states", machine.name.text),
                                fmt::format("the first is '{}'", names[index_of(*initial)]));
    if (is_initial(state) && !initial) initial = static_cast<StateId>(names.size());
    names.push_back(state.name.text);
  }
  for (const auto& transition : machine.transitions) note_open_outputs(transition.actions, symbols);
  if (!initial)
    symbols.diagnostics.error(machine.name.where, fmt::format("machine '{}' has no initial state", machine.name.text),
                              fmt::format("write 'initial state {}'", names.empty() ? "Start" : names[0]));
  const auto id = enter_machine(machine.name, names, initial.value_or(StateId{}), symbols);
  for (const auto& [name, state] : symbols.machines.at(machine.name.text).states)
    symbols.model.machines[id].states[state] = {.subset = subset_of(*by_name[name], symbols),
                                                .where = by_name[name]->name.where};
  return id;
}

void check_machine(const ast::Machine& machine, MachineId id, Symbols& symbols) {
  MachineChecker checker(machine.name.text, id, symbols);
  for (const auto& state : machine.states) checker.add_state(state);
  for (const auto& transition : machine.transitions) checker.add_transition(transition);
}

void declare_table(const ast::MachineTable& table, Symbols& symbols) {
  auto& model = symbols.model;
  if (!name_is_free({"main", table.where}, symbols)) return;
  const auto add_signal = [&](const std::string& name, Role role, const std::vector<std::string>& literals,
                              int initial) {
    const Type type{Kind::Enumeration, symbols.enumeration("", literals)};
    return add_table_signal({name, role, type, {0, std::ssize(literals) - 1}, initial, {}, {}, table.where}, symbols);
  };
  const auto event = add_signal("event", Role::Input, table.events, 0);
  const auto reply = add_signal("reply", Role::StoredOutput, table.replies, table.initial_reply);
  auto& machine = model.machines[enter_machine({"main", table.where}, table.states,
                                               static_cast<StateId>(table.initial_state), symbols)];
  machine.is_table = true;
  for (auto& state : machine.states) state.where = table.where;
  for (const auto& row : table.rows) {
    const Action answer{reply, model.expressions.constant(model.variables[reply].type, row.reply), table.where};
    machine.add_transition(
        {"", model.has_value(event, row.event), {answer}, static_cast<StateId>(row.target), table.where},
        std::array{static_cast<StateId>(row.source)});
  }
}

void declare_table(const ast::CubeTable& table, Symbols& symbols) {
  auto& model = symbols.model;
  auto& x = model.expressions;
  if (!name_is_free({"main", table.where}, symbols)) return;
  const auto add_bits = [&](char letter, Role role, std::size_t count) {
    std::vector<VariableId> bits(count);
    for (std::size_t i = 0; i < count; ++i)
      bits[i] = add_table_signal(
          {.name = fmt::format("{}{}", letter, i), .role = role, .range = any_truth, .where = table.where}, symbols);
    return bits;
  };
  const auto inputs = add_bits('i', Role::Input, table.rows[0].inputs.size());
  const auto outputs = add_bits('o', Role::StoredOutput, table.rows[0].outputs.size());
  std::vector<std::string> names;
  std::ranges::transform(table.states, std::back_inserter(names), &ast::Name::text);
  auto& machine =
      model.machines[enter_machine({"main", table.where}, names, static_cast<StateId>(table.initial_state), symbols)];
  machine.is_table = machine.has_cubes = true;
  for (const auto state : machine.states.ids()) machine.states[state].where = table.states[index_of(state)].where;
  for (const auto& row : table.rows) {
    std::vector<ExprId> tests;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      if (row.inputs[i] != '-')
        tests.push_back(row.inputs[i] == '1' ? model.read(inputs[i]) : x.negation(model.read(inputs[i])));
    Transition transition{.guard = tests.empty() ? x.truth(true) : x.join(Op::And, tests),
                          .target = static_cast<StateId>(row.target),
                          .where = row.where,
                          .cube = row.inputs};
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      auto& action = transition.actions.emplace_back(Action{outputs[i], std::nullopt, row.where});
      if (row.outputs[i] == '-')
        symbols.left_open.insert(model.variables[outputs[i]].name);
      else
        action.value = x.truth(row.outputs[i] == '1');
    }
    machine.add_transition(std::move(transition), std::array{static_cast<StateId>(row.source)});
  }
}

} // namespace trapline

#include "smv/cycle.hpp"

#include <fmt/format.h>

#include <set>

namespace trapline::smv {
namespace {

using Arms = std::vector<Operators::Arm>;

/// The stored time is one cycle behind the `elapsed` that guards read.
Value longest_stored(Value cap) { return std::max<Value>(cap - 1, 0); }

} // namespace

Cycle::Cycle(Module& module, const Model& model, const std::vector<ExprId>& probes)
    : module_(module), model_(model), roots_(model.roots(probes)), interpreter_(model, probes),
      caps_(timer_caps(model, probes)), operators_(module), storage_(module, model, roots_),
      now_(model.expressions, storage_, operators_,
           {[this](VariableId id) { return at_start(id); }, [this](ExprId owner) { return memory(owner); },
            [this](VariableId id, Value value) { return has_moved(id, value); }}),
      taken_(model.machines.size()) {
  for (const auto id : model.expressions.reachable(roots_))
    if (const auto node = model.expressions[id]; node.op == Op::Held)
      longest_holds_[node.value] = std::max(longest_holds_[node.value], model.expressions[node.operand[1]].range.high);
  if (interpreter_.initial_error()) failures_.push_back(always);
  assume();
  for (const auto id : model.machines.ids()) run(id);
  observe();
  keep_memories();
  keep_variables();
  storage_.finish();
}

/// Variables are declared as they are first read, which puts related ones close together.
Term Cycle::at_start(VariableId id) {
  const auto& variable = model_.variables[id];
  if (variable.role == Role::DerivedOutput && variable.definition) return now_.value_of(*variable.definition);
  if (variable.role == Role::Note) return storage_.constant(variable.type, 0);
  if (variable.role == Role::Move) {
    Arms arms;
    for (const auto& taken : taken_[variable.machine]) arms.emplace_back(taken, number(std::ssize(arms) + 1));
    return operators_.select(std::move(arms), number(0));
  }
  const bool is_timer = variable.role == Role::Elapsed;
  const auto range = is_timer ? Interval{0, longest_stored(std::ranges::max(caps_[variable.machine]))} : variable.range;
  const auto [entry, added] = variables_.try_emplace(id);
  auto& term = entry->second;
  if (added && range.is_single()) {
    term = storage_.constant(variable.type, range.low);
  } else if (added && is_timer) {
    term = storage_.add(module_.new_name("time_", model_.machines[variable.machine].name), variable.type, range);
  } else if (added) {
    const bool is_input = variable.role <= Role::FixedInput;
    const auto* const other_prefix = variable.role == Role::State ? "state_" : "var_";
    term = storage_.add(module_.new_name(is_input ? "in_" : other_prefix, variable.name), variable.type, range,
                        storage_.reader_of(id), variable.role == Role::FixedInput);
    if (is_input && term.range && range.size() != Value{1} << width_of(range))
      module_.declare(term.text,
                      fmt::format("INVAR {0} >= {1} & {0} <= {2};\n", term.text, converted(number(range.low), range),
                                  converted(number(range.high), range)));
  }
  return is_timer ? operators_.calculate(Op::Add, term, number(1)) : term;
}

Term Cycle::memory(ExprId owner) {
  const auto node = model_.expressions[owner];
  if (const auto known = memories_.find(node.value); known != memories_.end()) return known->second;
  const bool is_count = node.op == Op::Held;
  const auto type = is_count ? integer_type : node.type;
  auto range = is_count ? Interval{0, longest_holds_[node.value]} : node.range;
  if (node.traits.may_divide_by_zero) range = range.hull({});
  if (range.is_single()) return storage_.constant(type, range.low);
  const auto subject = model_.expressions[model_.expressions.unwrapped(node.operand[0])];
  const auto name = subject.op == Op::Read ? model_.variables[static_cast<VariableId>(subject.value)].name
                                           : std::to_string(node.value);
  return memories_[node.value] = storage_.add(module_.new_name(is_count ? "held_" : "prev_", name), type, range, owner);
}

std::optional<Term> Cycle::has_moved(VariableId variable, Value value) {
  if (model_.variables[variable].role != Role::Move) return std::nullopt;
  const auto& taken = taken_[model_.variables[variable].machine];
  if (value == 0) return Operators::negation(operators_.any_of(taken));
  return value > 0 && value <= std::ssize(taken) ? taken[static_cast<std::size_t>(value - 1)] : never;
}

Term Cycle::is_in(const Machine& machine, StateId state) {
  if (machine.states.size() == 1) return always;
  return operators_.compare(Op::Equal, now_.read(machine.state),
                            storage_.constant(model_.variables[machine.state].type, static_cast<Value>(state)));
}

/// Each guard compares the same variable with another value, so that no two can be true.
bool Cycle::tests_one_input(const Machine& machine, const State& state) const {
  const auto& x = model_.expressions;
  std::set<ExprId> subjects;
  std::set<Value> values;
  for (const auto move : state.moves) {
    const auto guard = x[machine.transitions[machine.moves[move].transition].guard];
    if (guard.op != Op::Equal || x[guard.operand[0]].op != Op::Read || x[guard.operand[1]].op != Op::Constant)
      return false;
    subjects.insert(guard.operand[0]);
    values.insert(x[guard.operand[1]].value);
  }
  return subjects.size() == 1 && values.size() == state.moves.size();
}

/// `path` is the condition under which the cycle gets here.
Term Cycle::checked(Evaluation& point, ExprId id, const Term& path) {
  if (const auto failure = point.divides_by_zero(id); failure != never)
    failures_.push_back(operators_.all_of({path, failure}));
  return point.value_of(id);
}

/// After an error the run goes on, with the lowest value. Stopping it would tie all variables together under -coi.
void Cycle::store(Evaluation& point, VariableId target, const Term& value, const Term& path) {
  const auto range = model_.variables[target].range;
  if (!value.range || range.contains(*value.range)) {
    point.assign(target, value);
    return;
  }
  const auto is_outside = operators_.any_of({operators_.compare(Op::Less, value, number(range.low)),
                                             operators_.compare(Op::Greater, value, number(range.high))});
  failures_.push_back(operators_.all_of({path, is_outside}));
  point.assign(target, operators_.select({{is_outside, number(range.low)}}, operators_.narrowed(value, range)));
}

void Cycle::run(Evaluation& point, const std::vector<Action>& actions, const Term& path) {
  for (const auto& action : actions) {
    const auto& target = model_.variables[action.target];
    store(point, action.target,
          action.value ? checked(point, *action.value, path) : storage_.constant(target.type, target.range.low), path);
  }
}

void Cycle::assume() {
  // An assumption that divides by zero refuses nothing, so that the error shows.
  auto has_failed = never;
  auto path = always;
  const auto require = [&](const Term& condition) {
    if (const auto allowed = operators_.any_of({condition, has_failed}); allowed != always)
      module_.add_line(fmt::format("INVAR {};", allowed.text));
  };
  for (const auto& assumption : model_.assumptions) {
    has_failed = operators_.any_of({has_failed, now_.divides_by_zero(assumption.expr)});
    const auto condition = checked(now_, assumption.expr, path);
    require(condition);
    path = operators_.all_of({path, condition});
  }
  for (const auto& machine : model_.machines)
    if (machine.is_table) require(has_row(machine));
}

Term Cycle::has_row(const Machine& table) {
  const auto& x = model_.expressions;
  std::vector<Term> conditions;
  for (const auto id : table.states.ids()) {
    const auto& moves = table.states[id].moves;
    const auto guard_of = [&](MoveId move) { return table.transitions[table.moves[move].transition].guard; };
    if (moves.empty() || (tests_one_input(table, table.states[id]) &&
                          x[x[guard_of(moves[0])].operand[0]].range.size() == std::ssize(moves)))
      continue;
    std::vector ways{Operators::negation(is_in(table, id))};
    for (const auto move : moves) ways.push_back(now_.value_of(guard_of(move)));
    conditions.push_back(operators_.any_of(std::move(ways)));
  }
  return operators_.all_of(std::move(conditions));
}

/// Notes when each move of the state is taken, and returns their guards.
std::vector<Term> Cycle::choose(MachineId id, StateId state) {
  const auto& machine = model_.machines[id];
  const bool are_exclusive = tests_one_input(machine, machine.states[state]);
  std::vector<Term> guards;
  auto has_turn = is_in(machine, state);
  for (const auto move : machine.states[state].moves) {
    const auto& guard =
        guards.emplace_back(checked(now_, machine.transitions[machine.moves[move].transition].guard, has_turn));
    taken_[id][index_of(move)] = operators_.all_of({has_turn, guard});
    if (!are_exclusive) has_turn = operators_.all_of({has_turn, Operators::negation(guard)});
  }
  return guards;
}

std::map<VariableId, Term> Cycle::effects_of(MachineId id, MoveId move) {
  const auto& machine = model_.machines[id];
  const auto& transition = machine.transitions[machine.moves[move].transition];
  const auto& path = taken_[id][index_of(move)];
  auto point = now_.branch();
  run(point, transition.actions, path);
  if (transition.target) {
    point.assign(machine.state,
                 storage_.constant(model_.variables[machine.state].type, static_cast<Value>(*transition.target)));
    if (!transition.keeps_time && !machine.is_table) point.assign(machine.elapsed, number(0));
    if (!transition.skips_entry) run(point, machine.states[*transition.target].entry, path);
  }
  return point.assigned();
}

void Cycle::run(MachineId id) {
  const auto& machine = model_.machines[id];
  taken_[id].assign(machine.moves.size(), never);
  std::map<VariableId, Arms> by_state;
  for (const auto state : machine.states.ids()) {
    const auto guards = choose(id, state);
    std::vector<std::map<VariableId, Term>> effects;
    std::set<VariableId> targets;
    for (const auto move : machine.states[state].moves)
      for (const auto& effect : effects.emplace_back(effects_of(id, move))) targets.insert(effect.first);
    for (const auto target : targets) {
      Arms arms;
      for (std::size_t i = 0; i < guards.size(); ++i)
        arms.emplace_back(guards[i], effects[i].contains(target) ? effects[i][target] : now_.read(target));
      // A table is assumed to have a row for the inputs.
      if (machine.is_table) arms.back().first = always;
      by_state[target].emplace_back(is_in(machine, state), operators_.select(std::move(arms), now_.read(target)));
    }
    auto point = now_.branch();
    for (const auto& note : machine.states[state].notes)
      if (note.value) point.assign(note.target, point.value_of(*note.value));
    for (const auto& [note, value] : point.assigned()) by_state[note].emplace_back(is_in(machine, state), value);
  }
  for (auto& [target, arms] : by_state) {
    if (arms.size() == machine.states.size()) arms.back().first = always;
    now_.assign(target, operators_.select(std::move(arms), now_.read(target)));
  }
}

void Cycle::observe() {
  auto outputs = now_.branch();
  for (const auto id : model_.outputs) {
    const auto& output = model_.variables[id];
    if (output.definition) store(outputs, id, checked(now_, *output.definition, always), always);
    const auto name = module_.new_name("out_", output.name);
    module_.declare(name, fmt::format("DEFINE {} := {};\n", name, outputs.read(id).text));
    module_.keep(name);
  }
  for (const auto* conditions : {&model_.risky_conditions, &model_.failsafe_conditions, &model_.watched})
    for (const auto& condition : *conditions) checked(now_, condition.expr, always);
  for (const auto probe : interpreter_.probes()) now_.value_of(probe);
}

void Cycle::keep_memories() {
  const auto& x = model_.expressions;
  std::vector<ExprId> evaluated;
  for (const auto& condition : model_.evaluated()) evaluated.push_back(condition.expr);
  for (const auto owner : x.memories_in(evaluated)) checked(now_, x[owner].operand[0], always);
  for (const auto owner : x.memories_in(roots_)) {
    const auto node = x[owner];
    const auto before = memory(owner);
    if (!memories_.contains(node.value)) continue;
    auto next = now_.value_of(node.operand[0]);
    if (node.op == Op::Held)
      next = operators_.select({{next, operators_.calculate(Op::Min, operators_.calculate(Op::Add, before, number(1)),
                                                            number(longest_holds_[node.value]))}},
                               number(0));
    const auto initial = interpreter_.initial().memories[static_cast<std::size_t>(node.value)];
    storage_.assign(before, storage_.constant(node.op == Op::Held ? integer_type : node.type, initial), next);
  }
}

void Cycle::keep_variables() {
  for (const auto id : model_.variables.ids()) {
    const auto& variable = model_.variables[id];
    const bool is_kept = variable.role == Role::Var || variable.role == Role::StoredOutput ||
                         variable.role == Role::State || variable.role == Role::Elapsed;
    if (!is_kept) continue;
    at_start(id);
    const auto& stored = variables_.at(id);
    if (variable.range.is_single() || (stored.range && stored.range->is_single())) continue;
    auto next = now_.read(id);
    if (variable.role == Role::Elapsed) {
      const auto& machine = model_.machines[variable.machine];
      Arms arms;
      for (const auto state : machine.states.ids())
        if (const auto most = longest_stored(caps_[variable.machine][state]); most > 0)
          arms.emplace_back(is_in(machine, state), operators_.calculate(Op::Min, next, number(most)));
      next = operators_.select(std::move(arms), number(0));
    }
    const auto initial = interpreter_.initial().values[id];
    storage_.assign(stored, storage_.constant(variable.type, initial == unspecified ? variable.range.low : initial),
                    next);
  }
}

} // namespace trapline::smv

#include "model/interpreter.hpp"

#include "model/printer.hpp"
#include "model/step_size.hpp"

#include <fmt/format.h>

#include <cassert>
#include <map>
#include <set>

namespace trapline {

bool is_idling(const Model& model, const Snapshot& observation) {
  return std::ranges::any_of(model.machines, [&](const Machine& machine) {
    return machine.is_table && observation.values[machine.move] == 0;
  });
}

class Interpreter::Cycle {
public:
  Cycle(const Interpreter& interpreter, Snapshot& snapshot, bool is_cycle_zero, std::span<const ExprId> more_memories)
      : interpreter_(interpreter), model_(interpreter.model_), nodes_(model_.expressions.nodes()), snapshot_(snapshot),
        values_(snapshot.values), is_cycle_zero_(is_cycle_zero), more_memories_(more_memories) {}

  std::optional<Mishap> start() {
    for (const auto& machine : model_.machines) run(machine.states[state_of(machine)].entry);
    remember();
    return std::move(error_);
  }

  StepResult step(std::span<const Value> inputs) {
    if (auto refusal = unfit(inputs)) return {.refusal = std::move(refusal)};
    // Only inputs and timers change before the assumptions are read, so only they need to be put back.
    auto& earlier_inputs = snapshot_.earlier_inputs;
    earlier_inputs.resize(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i)
      earlier_inputs[i] = std::exchange(values_[model_.inputs[i]], inputs[i]);
    for (const auto& machine : model_.machines) ++values_[machine.elapsed];
    if (auto refusal = broken_assumption(); refusal && !error_) {
      for (std::size_t i = 0; i < inputs.size(); ++i) values_[model_.inputs[i]] = earlier_inputs[i];
      for (const auto& machine : model_.machines) --values_[machine.elapsed];
      return {.refusal = std::move(refusal)};
    }
    snapshot_.started = true;
    keeps_notes_ = snapshot_.is_still && std::ranges::equal(inputs, earlier_inputs) && !is_near_a_time_limit();
    snapshot_.is_still = !model_.notes.empty();
    if (!keeps_notes_)
      for (const auto note : model_.notes) values_[note] = 0;
    for (const auto& machine : model_.machines) run(machine);
    observe();
    remember();
    return {.error = std::move(error_)};
  }

private:
  StateId state_of(const Machine& machine) const { return static_cast<StateId>(values_[machine.state]); }

  std::optional<Mishap> unfit(std::span<const Value> inputs) const {
    assert(inputs.size() == model_.inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const auto& input = model_.variables[model_.inputs[i]];
      if (!input.range.contains(inputs[i])) return Mishap{outside_range(input, inputs[i]), input.where};
      if (input.role == Role::FixedInput && snapshot_.started && inputs[i] != values_[model_.inputs[i]])
        return Mishap{fmt::format("'{}' is fixed, so it keeps the value that it had in cycle 1", input.name),
                      input.where};
    }
    return std::nullopt;
  }

  std::optional<Mishap> broken_assumption() {
    for (const auto& [condition, where] : model_.assumptions)
      if (checked(condition, where) == 0)
        return Mishap{fmt::format("the model assumes {}", to_text(model_, condition)), where};
    for (const auto& machine : model_.machines) {
      const auto& state = machine.states[state_of(machine)];
      if (machine.is_table && !state.moves.empty() && !first_enabled(machine))
        return Mishap{
            fmt::format("state '{}' has no transition for this input", model_.state_name(machine, state_of(machine))),
            state.where};
    }
    return std::nullopt;
  }

  bool is_near_a_time_limit() const {
    const auto is_near = [&](Value timer) {
      return std::ranges::any_of(interpreter_.durations_,
                                 [&](Interval limit) { return timer >= limit.low - 1 && timer <= limit.high + 2; });
    };
    return std::ranges::any_of(model_.machines,
                               [&](const Machine& machine) { return is_near(values_[machine.elapsed]); }) ||
           std::ranges::any_of(interpreter_.memories_, [&](const Memory& memory) {
             const auto& node = nodes_[memory.owner];
             const auto count = snapshot_.memories[static_cast<std::size_t>(node.value)];
             return node.op == Op::Held && count > 0 && is_near(count);
           });
  }

  std::optional<MoveId> first_enabled(const Machine& machine) {
    for (const auto move : machine.states[state_of(machine)].moves) {
      const auto& transition = machine.transitions[machine.moves[move].transition];
      if (checked(transition.guard, transition.where) != 0) return move;
    }
    return std::nullopt;
  }

  void run(const Machine& machine) {
    const auto move = first_enabled(machine);
    values_[machine.move] = move ? move_value(*move) : 0;
    keeps_notes_ = keeps_notes_ && !move;
    if (!keeps_notes_)
      for (const auto& note : machine.states[state_of(machine)].notes)
        if (note.value) values_[note.target] = evaluate(*note.value);
    if (!move) return;
    snapshot_.is_still = false;
    const auto& transition = machine.transitions[machine.moves[*move].transition];
    run(transition.actions);
    if (!transition.target) return;
    values_[machine.state] = static_cast<Value>(*transition.target);
    if (!transition.keeps_time) values_[machine.elapsed] = 0;
    if (!transition.skips_entry) run(machine.states[*transition.target].entry);
  }

  void run(const std::vector<Action>& actions) {
    for (const auto& action : actions) {
      if (action.value)
        store(action.target, checked(*action.value, action.where), action.where);
      else
        values_[action.target] = unspecified;
    }
  }

  static std::string outside_range(const Variable& variable, Value value) {
    return fmt::format("'{}' would be {}, outside its range {}", variable.name,
                       number_text({value, variable.type.step}), range_text(variable.range, variable.type.step));
  }

  void store(VariableId target, Value value, const Location& where) {
    const auto& variable = model_.variables[target];
    if (variable.range.contains(value))
      values_[target] = value;
    else if (!error_)
      error_ = {outside_range(variable, value), where};
  }

  bool any_true(const std::vector<Condition>& conditions) {
    bool found = false;
    for (const auto& [condition, where] : conditions) found = checked(condition, where) != 0 || found;
    return found;
  }

  void observe() {
    for (const auto output : model_.outputs) {
      const auto& variable = model_.variables[output];
      if (variable.definition) store(output, checked(*variable.definition, variable.where), variable.where);
    }
    bool risky = any_true(model_.risky_conditions);
    bool failsafe = any_true(model_.failsafe_conditions);
    for (const auto& machine : model_.machines) {
      risky = risky || machine.states[state_of(machine)].subset == Subset::Risky;
      failsafe = failsafe || machine.states[state_of(machine)].subset == Subset::Failsafe;
    }
    snapshot_.subset = failsafe ? Subset::Failsafe : Subset::Normal;
    if (risky) snapshot_.subset = Subset::Risky;
    any_true(model_.watched);
    for (std::size_t i = 0; i < interpreter_.probes_.size(); ++i)
      snapshot_.probes[i] = evaluate(interpreter_.probes_[i]) != 0;
  }

  void remember() {
    for (const auto owner : more_memories_) remember(owner, std::nullopt);
    for (const auto& [owner, blame] : interpreter_.memories_) remember(owner, blame);
  }

  void remember(ExprId owner, const std::optional<Location>& blame) {
    const auto& node = nodes_[owner];
    if (node.op == Op::Held && is_cycle_zero_) return;
    const auto now = blame ? checked(node.operand[0], *blame) : evaluate(node.operand[0]);
    auto& memory = snapshot_.memories[static_cast<std::size_t>(node.value)];
    if (node.op == Op::Prev ? memory != now : (memory == 0) != (now == 0)) snapshot_.is_still = false;
    memory = node.op == Op::Prev || now == 0 ? now : memory + 1;
  }

  Value checked(ExprId id, const Location& where) {
    bad_division_.reset();
    const auto value = evaluate(id);
    if (bad_division_ && !error_)
      error_ = {fmt::format("division by zero in {}", to_text(model_, *bad_division_)), where};
    return value;
  }

  bool holds(ExprId id) { return evaluate(id) != 0; }

  Value evaluate(ExprId id) {
    const auto& node = nodes_[id];
    if (node.op == Op::Constant) return node.value;
    if (node.op == Op::Read) return values_[static_cast<VariableId>(node.value)];
    return operate(id, node);
  }

  Value operate(ExprId id, const Node& node) {
    const auto [a, b, c] = node.operand;
    const auto memory = [&] { return snapshot_.memories[static_cast<std::size_t>(node.value)]; };
    switch (node.op) {
    case Op::Named:
    case Op::Atom: return evaluate(a);
    case Op::Not: return static_cast<Value>(!holds(a));
    case Op::And: return static_cast<Value>(holds(a) && holds(b));
    case Op::Or: return static_cast<Value>(holds(a) || holds(b));
    case Op::Implies: return static_cast<Value>(!holds(a) || holds(b));
    case Op::If: return holds(a) ? evaluate(b) : evaluate(c);
    case Op::Negate: return -evaluate(a);
    case Op::Abs: return std::abs(evaluate(a));
    case Op::Prev: return is_cycle_zero_ ? evaluate(a) : memory();
    case Op::Held: return static_cast<Value>(holds(a) && memory() >= evaluate(b));
    default: break;
    }
    const auto left = evaluate(a);
    return binary(id, node.op, left, evaluate(b));
  }

  Value binary(ExprId id, Op op, Value left, Value right) {
    switch (op) {
    case Op::Equal: return static_cast<Value>(left == right);
    case Op::Xor:
    case Op::NotEqual: return static_cast<Value>(left != right);
    case Op::Less: return static_cast<Value>(left < right);
    case Op::LessEqual: return static_cast<Value>(left <= right);
    case Op::Greater: return static_cast<Value>(left > right);
    case Op::GreaterEqual: return static_cast<Value>(left >= right);
    case Op::Add: return left + right;
    case Op::Subtract: return left - right;
    case Op::Multiply: return left * right;
    case Op::Min: return std::min(left, right);
    case Op::Max: return std::max(left, right);
    default: break;
    }
    assert(op == Op::Divide || op == Op::Modulo);
    if (right != 0) return op == Op::Divide ? left / right : left % right;
    if (!bad_division_) bad_division_ = id;
    return 0;
  }

  const Interpreter& interpreter_;
  const Model& model_;
  const Indexed<ExprId, Node>& nodes_;
  Snapshot& snapshot_;
  Indexed<VariableId, Value>& values_;
  bool is_cycle_zero_;
  /// Notes can be most of the work, and in a long wait they stay as they were.
  bool keeps_notes_ = false;
  std::span<const ExprId> more_memories_;
  std::optional<ExprId> bad_division_;
  std::optional<Mishap> error_;
};

Interpreter::Interpreter(const Model& model, std::vector<ExprId> probes) : model_(model), probes_(std::move(probes)) {
  const auto& x = model.expressions;
  std::map<Value, Location> blame;
  for (const auto& [expr, where] : model.evaluated())
    for (const auto owner : x.memories_in(std::array{expr})) blame.try_emplace(x[owner].value, where);
  for (const auto owner : x.memories_in(model.roots(probes_))) {
    const auto found = blame.find(x[owner].value);
    memories_.push_back({owner, found == blame.end() ? std::nullopt : std::optional(found->second)});
  }
  std::set<std::pair<Value, Value>> durations;
  for (const auto id : model.notes.empty() ? std::vector<ExprId>() : x.reachable(model.roots()))
    if (x[id].type == duration_type && x[x.unwrapped(id)].op != Op::Read)
      durations.emplace(x[id].range.low, x[id].range.high);
  for (const auto& [low, high] : durations) durations_.push_back({low, high});
  initial_error_ = start(initial_);
}

std::optional<Mishap> Interpreter::start(Snapshot& snapshot, std::span<const ExprId> more_memories) const {
  snapshot = {.memories = std::vector<Value>(model_.expressions.memory_count()),
              .probes = std::vector<bool>(probes_.size())};
  for (const auto& variable : model_.variables) snapshot.values.add(variable.initial);
  return Cycle(*this, snapshot, true, more_memories).start();
}

StepResult Interpreter::step(Snapshot& snapshot, std::span<const Value> inputs,
                             std::span<const ExprId> more_memories) const {
  return Cycle(*this, snapshot, false, more_memories).step(inputs);
}

} // namespace trapline

#include "search/promela_cycle.hpp"

#include "search/promela_expressions.hpp"
#include "search/promela_table.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

class CycleWriter {
public:
  CycleWriter(const Encoding& encoding, bool is_cycle_zero, int& failure_sites)
      : encoding_(encoding), model_(encoding.model), text_(model_, is_cycle_zero), is_cycle_zero_(is_cycle_zero),
        failure_sites_(failure_sites) {
    for (const auto& machine : model_.machines)
      if (auto table = is_cycle_zero ? std::nullopt : PromelaTable::of(model_, machine))
        tables_.emplace(machine.state, std::move(*table));
  }

  Statements start() {
    Statements out;
    for (const auto& machine : model_.machines)
      run(machine.states[static_cast<StateId>(model_.variables[machine.state].initial)].entry, out);
    prepare_next_cycle(out);
    return out;
  }

  Statements permit() {
    Statements out{{"allowed = 1"}};
    for (const auto& assumption : model_.assumptions) {
      check_division(assumption.expr, out, "allowed && ");
      out.push_back({fmt::format("allowed = (allowed && {})", text_.value(assumption.expr))});
    }
    for (const auto& machine : model_.machines) {
      if (!machine.is_table) continue;
      select_move(machine, out);
      out.push_back({fmt::format("allowed = (allowed && {} >= 0)", name(machine.move))});
    }
    // An assumption that cannot be evaluated is an error, not a refusal.
    if (!model_.assumptions.empty()) out.push_back({"allowed = (allowed || failure != 0)"});
    return out;
  }

  Statements step() {
    Statements out;
    for (const auto& machine : model_.machines) {
      if (!machine.is_table) select_move(machine, out);
      take_notes(machine, out);
      if (tables_.contains(machine.state))
        take_table_move(machine, out);
      else
        take_move(machine, out);
    }
    for (const auto output : model_.outputs)
      if (const auto definition = model_.variables[output].definition) assign(output, *definition, out);
    for (const auto* conditions : {&model_.risky_conditions, &model_.failsafe_conditions, &model_.watched})
      for (const auto& condition : *conditions) check_division(condition.expr, out);
    for (std::size_t i = 0; i < encoding_.probes.size(); ++i)
      out.push_back({fmt::format("{} = {}", probe_name(i), text_.value(encoding_.probes[i]))});
    prepare_next_cycle(out);
    return out;
  }

  Statements tidy() const {
    Statements out{{"allowed = 0"}};
    for (const auto input : model_.inputs) {
      const auto initial = promela_number(model_.variables[input].initial);
      const bool fixed = model_.variables[input].role == Role::FixedInput;
      out.push_back(
          {fmt::format(fmt::runtime(fixed ? "{0} = (started -> {0} : {1})" : "{0} = {1}"), name(input), initial)});
    }
    for (const auto& machine : model_.machines) out.push_back({name(machine.move) + " = 0"});
    for (const auto note : model_.notes) out.push_back({name(note) + " = 0"});
    return out;
  }

private:
  std::string name(VariableId variable) const { return promela_name(model_, variable); }

  void fail_if(const std::string& condition, Statements& out) {
    out.push_back({fmt::format("failure = (failure == 0 && {} -> {} : failure)", condition, ++failure_sites_)});
  }

  void check_division(ExprId id, Statements& out, const std::string& only_if = {}) {
    if (const auto failure = text_.fails(id); !failure.empty()) fail_if(only_if + failure, out);
  }

  /// A value out of range is never stored: Promela would wrap it silently, and later bounds rest on the ranges.
  void assign(VariableId target, ExprId value, Statements& out) {
    check_division(value, out);
    const auto range = model_.variables[target].range;
    const bool may_overflow = !range.contains(model_.expressions[value].range);
    if (may_overflow) fail_if(text_.outside(value, range), out);
    if (encoding_.keeps(target))
      out.push_back({fmt::format(fmt::runtime(may_overflow ? "{0} = (failure == 0 -> {1} : {0})" : "{0} = {1}"),
                                 name(target), text_.value(value))});
  }

  void run(const std::vector<Action>& actions, Statements& out) {
    for (const auto& action : actions)
      if (action.value) assign(action.target, *action.value, out);
  }

  /// Leaves 0 if no guard is true; in an imported machine, -1 unless the state has no way out.
  void select_move(const Machine& machine, Statements& out) {
    const auto move = name(machine.move);
    if (const auto table = tables_.find(machine.state); table != tables_.end()) {
      out.push_back({fmt::format("{} = {}", move, table->second.move())});
      if (!machine.is_table) out.push_back({fmt::format("{0} = ({0} < 0 -> 0 : {0})", move)});
      return;
    }
    for (const auto state : machine.states.ids()) {
      Statements tries;
      for (const auto candidate : machine.states[state].moves) {
        const auto guard = machine.transitions[machine.moves[candidate].transition].guard;
        check_division(guard, tries, move + " == 0 && ");
        tries.push_back(
            {fmt::format("{0} = ({0} == 0 && {1} -> {2} : {0})", move, text_.value(guard), move_value(candidate))});
      }
      if (machine.is_table && !tries.empty()) tries.push_back({fmt::format("{0} = ({0} == 0 -> (-1) : {0})", move)});
      append(out, guarded(fmt::format("{} == {} /* {} */", name(machine.state), index_of(state),
                                      comment_text(model_.state_name(machine, state))),
                          tries));
    }
  }

  void take_notes(const Machine& machine, Statements& out) const {
    for (const auto state : machine.states.ids()) {
      Statements notes;
      for (const auto& note : machine.states[state].notes)
        if (note.value) notes.push_back({fmt::format("{} = {}", name(note.target), text_.value(*note.value))});
      append(out, guarded(fmt::format("{} == {}", name(machine.state), index_of(state)), notes));
    }
  }

  void take_table_move(const Machine& machine, Statements& out) {
    Statements effects;
    for (const auto& [variable, value] : tables_.at(machine.state).effects())
      if (encoding_.keeps(variable)) effects.push_back({fmt::format("{} = {}", name(variable), value)});
    append(out, guarded(name(machine.move) + " > 0", effects));
  }

  void take_move(const Machine& machine, Statements& out) {
    const bool has_entry_actions = std::ranges::any_of(machine.states, [](const State& s) { return !s.entry.empty(); });
    Indexed<TransitionId, Interval> moves_of(machine.transitions.size(), {INT32_MAX, 0});
    for (const auto move : machine.moves.ids()) {
      auto& moves = moves_of[machine.moves[move].transition];
      moves = moves.hull(Interval::of(move_value(move)));
    }
    for (const auto id : machine.transitions.ids()) {
      const auto& transition = machine.transitions[id];
      Statements effects;
      run(transition.actions, effects);
      if (transition.target) {
        effects.push_back({fmt::format("{} = {}", name(machine.state), index_of(*transition.target))});
        if (encoding_.keeps(machine.elapsed) && !transition.keeps_time)
          effects.push_back({name(machine.elapsed) + " = 0"});
        if (has_entry_actions && !transition.skips_entry) effects.push_back({"entered = 1"});
      }
      const auto taken = fmt::format(fmt::runtime(moves_of[id].is_single() ? "{0} == {1}" : "{0} >= {1} && {0} <= {2}"),
                                     name(machine.move), moves_of[id].low, moves_of[id].high);
      append(out, guarded(fmt::format("{} /* line {} */", taken, transition.where.line), effects));
    }
    if (!has_entry_actions) return;
    for (const auto state : machine.states.ids()) {
      Statements entry;
      run(machine.states[state].entry, entry);
      append(out, guarded(fmt::format("entered && {} == {}", name(machine.state), index_of(state)), entry));
    }
    out.push_back({"entered = 0"});
  }

  void round(Slot slot, const std::string& stored, Statements& out) const {
    const auto rounding = encoding_.roundings.find(slot);
    if (rounding == encoding_.roundings.end()) return;
    std::string value;
    for (const auto floor : rounding->second.floors)
      value = value.empty() ? promela_number(floor)
                            : fmt::format("({0} >= {1} -> {1} : {2})", stored, promela_number(floor), value);
    out.push_back({fmt::format("{} = {}", stored, value)});
  }

  void prepare_next_cycle(Statements& out) {
    for (const auto id : encoding_.memories) {
      const auto node = model_.expressions[id];
      if (node.op == Op::Held && is_cycle_zero_) continue;
      if (encoding_.checked_memories.contains(node.value)) check_division(node.operand[0], out);
      out.push_back({fmt::format(
          fmt::runtime(node.op == Op::Prev ? "{0} = {1}" : "{0} = ({1} -> ({0} < {2} -> {0} + 1 : {0}) : 0)"),
          memory_name(node), text_.value(node.operand[0]), node.op == Op::Held ? encoding_.held_cap(node) : 0)});
      round(slot_of(node), memory_name(node), out);
    }
    for (const auto id : encoding_.kept) round(slot_of(id), name(id), out);
    for (const auto id : model_.machines.ids()) {
      const auto& machine = model_.machines[id];
      if (!encoding_.keeps(machine.elapsed)) continue;
      for (const auto state : machine.states.ids())
        if (const auto cap = encoding_.caps[id][state]; cap > 0)
          out.push_back({fmt::format("{0} = ({1} == {2} && {0} < {3} -> {0} + 1 : {0})", name(machine.elapsed),
                                     name(machine.state), index_of(state), cap)});
    }
  }

  const Encoding& encoding_;
  const Model& model_;
  PromelaExpressions text_;
  std::map<VariableId, PromelaTable> tables_; ///< By the state variable.
  bool is_cycle_zero_;
  int& failure_sites_;
};

} // namespace

std::string probe_name(std::size_t index) { return fmt::format("p{}", index); }

PromelaCycle write_cycle(const Encoding& encoding) {
  int failure_sites = 0;
  CycleWriter writer(encoding, false, failure_sites);
  PromelaCycle cycle{CycleWriter(encoding, true, failure_sites).start(), writer.permit(), writer.step(), writer.tidy()};
  return cycle;
}

} // namespace trapline

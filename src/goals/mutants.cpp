#include "goals/mistakes.hpp"
#include "model/printer.hpp"
#include "transform/timer_caps.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::vector<Op> operators_confused_with(Op op, bool is_ordered) {
  switch (op) {
  case Op::And: return {Op::Or};
  case Op::Or: return {Op::And, Op::Xor};
  case Op::Xor: return {Op::Or};
  case Op::Less: return {Op::LessEqual, Op::Greater, Op::NotEqual};
  case Op::LessEqual: return {Op::Less, Op::GreaterEqual, Op::Equal};
  case Op::Greater: return {Op::GreaterEqual, Op::Less, Op::NotEqual};
  case Op::GreaterEqual: return {Op::Greater, Op::LessEqual, Op::Equal};
  case Op::Equal: return is_ordered ? std::vector{Op::LessEqual, Op::GreaterEqual} : std::vector<Op>();
  case Op::NotEqual: return is_ordered ? std::vector{Op::Less, Op::Greater} : std::vector<Op>();
  case Op::Add: return {Op::Subtract};
  case Op::Subtract: return {Op::Add};
  case Op::Min: return {Op::Max};
  case Op::Max: return {Op::Min};
  case Op::Divide: return {Op::Modulo};
  case Op::Modulo: return {Op::Divide};
  case Op::Multiply: return {Op::Add};
  default: return {};
  }
}

/// The values beside `value` in a range, which wraps around.
std::set<Value> neighbours(Value value, Interval range) {
  std::set result{value == range.low ? range.high : value - 1, value == range.high ? range.low : value + 1};
  result.erase(value);
  return result;
}

class MutantFinder {
public:
  explicit MutantFinder(MistakeBook& book)
      : book_(book), model_(book.model), x_(model_.expressions), caps_(timer_caps(model_, {})) {}

  void add_goals() {
    for (const auto& site : book_.sites(false)) {
      std::set seen{site.expr};
      for (const auto& part : parts_of(model_, site.expr)) add_part_mutants(site, part, seen);
      if (site.assigned)
        add("missing-action", site.id, site.text + " is left out",
            site.vary({model_.read(*site.assigned), model_.read(*site.assigned)}));
    }
    for (const auto machine : model_.machines.ids()) {
      for (const auto transition : model_.machines[machine].transitions.ids())
        add_transition_mutants(machine, transition);
      if (!model_.machines[machine].is_table) add_swapped_priorities(machine);
    }
    add_wrong_initial_values();
  }

private:
  void add(std::string_view family, const std::string& place, const std::string& text, MistakeId mistake) {
    book_.add_goal(GoalKind::Mutants, fmt::format("{}/{}/{}", family, place, tag_of(text)), text, mistake);
  }

  void add_part_mutants(const Site& site, const Part& part, std::set<ExprId>& seen) {
    const auto node = x_[part.expr];
    const auto replace = [&](std::string_view family, ExprId replacement) {
      const auto variation = part.replaced(replacement);
      if (x_[variation.changed].traits.too_wide || !converts_exactly(x_, variation.changed)) return false;
      if (!seen.insert(variation.changed).second) return true;
      add(family, site.id,
          fmt::format("'{}' instead of '{}' in {}", to_text(model_, replacement), part.text, site.text),
          site.vary(variation));
      return true;
    };
    if (!node.traits.varies) {
      if (node.type != bool_type || !site.guarded_move) add_wrong_constants(site, node, replace);
    } else if (auto rounded = part.rounded) {
      for (const auto rounding : all_roundings) {
        rounded->rounding = rounding;
        if (rounding != part.rounded->rounding) replace("wrong-rounding", expression_of(x_, *rounded));
      }
      return;
    } else if (const auto level = level_after_edge(x_, part.expr)) {
      replace("level-for-edge", *level);
    } else if (node.op == Op::And || node.op == Op::Or) {
      replace("dropped-condition", node.operand[0]);
      replace("dropped-condition", node.operand[1]);
    } else if (is_simple_condition(x_, part.expr)) {
      replace("negated-condition", x_.negation(part.expr));
    }
    if (!node.traits.varies || node.arity != 2 || converted_operand(x_, node)) return;
    const auto type = x_[node.operand[0]].type;
    const bool is_ordered = type == integer_type || type == duration_type;
    if (node.op >= Op::Multiply && node.op <= Op::Modulo &&
        (type != integer_type || node.type != integer_type || node.type.step.is_decimal()))
      return;
    for (const auto op : operators_confused_with(node.op, is_ordered))
      replace("wrong-operator", x_.make(op, node.operands()));
  }

  template <class Replace>
  void add_wrong_constants(const Site& site, const Node& node, const Replace& replace) {
    for (const auto value : values_near(node)) {
      if (replace(node.type == duration_type ? "wrong-time" : "wrong-constant", x_.constant(node.type, value)))
        continue;
      // A change in the last digit would leave the result between two of its steps.
      if (const auto change = count_in(Decimal{value - node.range.low, x_[site.expr].type.step}, node.type.step);
          change && node.type == integer_type && storable_range.contains(node.range) &&
          storable_range.contains(*change))
        replace("wrong-constant", x_.constant(node.type, node.range.low + *change));
    }
  }

  std::set<Value> values_near(const Node& constant) const {
    const auto value = constant.range.low;
    if (constant.type == bool_type) return {1 - value};
    if (constant.type.kind != Kind::Enumeration) return {value - 1, value + 1};
    return neighbours(value, {0, std::ssize(model_.enumerations[constant.type.enumeration].literals) - 1});
  }

  void add_transition_mutants(MachineId id, TransitionId transition_id) {
    const auto& machine = model_.machines[id];
    const auto& transition = machine.transitions[transition_id];
    const auto moves = book_.moves_of(id, transition_id);
    const auto& place = book_.id_of(id, moves[0]);
    const auto text = book_.text_of(id, moves);
    const auto target = machine.destination(moves[0]);
    for (const auto other : neighbours(static_cast<Value>(target), model_.variables[machine.state].range))
      add("wrong-target", place,
          fmt::format("{} goes to {} instead", text, model_.state_name(machine, static_cast<StateId>(other))),
          book_.with_effect(id, moves, [&](Transition& changed) { changed.target = static_cast<StateId>(other); }));
    if (machine.is_table) {
      for (std::size_t i = 0; i < transition.actions.size(); ++i) {
        const auto& [output, value, where] = transition.actions[i];
        const auto others = value ? values_near(x_[*value]) : std::set<Value>();
        if (others.empty()) continue;
        const auto wrong = x_.constant(model_.variables[output].type, *others.begin());
        const auto reply = value_text(model_, x_[wrong].type, *others.begin());
        add("wrong-constant", place,
            machine.has_cubes ? fmt::format("{} gives {} = {} instead", text, model_.variables[output].name, reply)
                              : fmt::format("{} replies {} instead", text, reply),
            book_.with_effect(id, moves, [&](Transition& changed) { changed.actions[i].value = wrong; }));
      }
      return;
    }
    add("missing-transition", place, text + " is left out",
        book_.with_guard(id, moves, {x_.truth(false), x_.truth(false)}));
    if (transition.target && caps_[id][target] > 0)
      add("timer-not-restarted", place, text + " does not restart the timer",
          book_.with_effect(id, moves, [](Transition& changed) { changed.keeps_time = true; }));
  }

  void add_swapped_priorities(MachineId id) {
    const auto& machine = model_.machines[id];
    for (const auto& state : machine.states)
      for (std::size_t i = 1; i < state.moves.size(); ++i)
        add("swapped-priority", book_.id_of(id, state.moves[i]),
            fmt::format("{} wins over {}", book_.text_of(id, state.moves[i]),
                        move_text(model_, machine, state.moves[i - 1])),
            book_.with_priority(id, state.moves[i], state.moves[i - 1]));
  }

  void add_wrong_initial_values() {
    std::set<VariableId> remembered;
    for (const auto& site : book_.sites(false))
      for (const auto memory : x_.memories_in(std::array{site.expr}))
        if (x_[memory].op == Op::Prev)
          std::ranges::copy(variables_read(x_, memory), std::inserter(remembered, remembered.end()));
    for (const auto id : model_.variables.ids()) {
      const auto& variable = model_.variables[id];
      const bool has_start =
          variable.role == Role::Var || variable.role == Role::StoredOutput || variable.role == Role::State;
      const bool is_remembered_input = variable.role <= Role::FixedInput && remembered.contains(id);
      if (!has_start && !is_remembered_input) continue;
      for (const auto value : neighbours(variable.initial, variable.range))
        add("wrong-initial-value", variable.name,
            fmt::format("{} starts as {}", variable.name, value_text(model_, variable.type, value)),
            book_.mistakes.add(
                {.mutation = {.variable = Mutation::VariableChange{id, value}}, .cues_are_exact = false}));
    }
  }

  MistakeBook& book_;
  Model& model_;
  Expressions& x_;
  Indexed<MachineId, TimerCaps> caps_;
};

} // namespace

void add_mutant_goals(MistakeBook& book) { MutantFinder(book).add_goals(); }

} // namespace trapline

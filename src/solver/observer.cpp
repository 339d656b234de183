#include "solver/observer.hpp"

#include <cassert>
#include <map>

namespace trapline {
namespace {

/// Tracks what the formula still owes. Where there is a choice of how to meet it, an input decides.
class ObserverBuilder {
public:
  explicit ObserverBuilder(Model& model) : model_(model), x_(model.expressions), intact_(x_.truth(true)) {}

  ExprId build(ExprId formula) {
    // The first input turns the observer off, which keeps it out of the way of a search for other formulas.
    auto is_active = x_.both(x_.negation(x_.make(Op::Prev, {note(x_.truth(true))})), x_.negation(new_input()));
    demand({formula, true}, is_active);
    // Users have larger ids than their operands, so each part is unfolded after all that can demand it.
    while (!demands_.empty()) {
      const auto last = demands_.extract(std::prev(demands_.end()));
      unfold(last.key(), note(last.mapped()));
    }
    const auto is_intact = note(intact_);
    auto is_met = is_intact;
    for (const auto& [flag, goes_on] : debts_) {
      notes_.push_back({flag, x_.both(is_intact, goes_on)});
      is_active = x_.either(is_active, was_set(flag));
      is_met = x_.both(is_met, x_.negation(goes_on));
    }
    const auto machine = model_.add_machine("observer", {"Watching"}, StateId{});
    model_.machines[machine].states[StateId{}].notes = std::move(notes_);
    return x_.both(is_active, is_met);
  }

private:
  /// A part of the formula, and the truth that is wanted of it.
  using Part = std::pair<ExprId, bool>;

  VariableId new_note() {
    return model_.notes.emplace_back(
        model_.variables.add({.name = "observer's note", .role = Role::Note, .range = any_truth}));
  }

  ExprId new_input() {
    return model_.read(
        model_.inputs.emplace_back(model_.variables.add({.name = "observer's choice", .range = any_truth})));
  }

  ExprId note(ExprId condition) {
    notes_.push_back({new_note(), condition});
    return model_.read(notes_.back().target);
  }

  ExprId was_set(VariableId flag) { return x_.make(Op::Prev, {model_.read(flag)}); }
  bool is_temporal(Part part) const { return x_[part.first].traits.temporal; }
  ExprId literal(Part part) { return part.second ? part.first : x_.negation(part.first); }

  void demand(Part part, ExprId when) {
    if (is_temporal(part)) {
      auto& demanded = demands_.try_emplace(part, when).first->second;
      demanded = x_.either(demanded, when);
    } else {
      intact_ = x_.both(intact_, x_.either(x_.negation(when), literal(part)));
    }
  }

  /// A plain condition without which the part cannot have its truth.
  ExprId precondition(Part part) {
    if (!is_temporal(part)) return literal(part);
    const auto [id, truth] = part;
    const auto node = x_[id];
    if (node.op == Op::Not) return precondition({node.operand[0], !truth});
    if (truth ? node.op != Op::And : node.op != Op::Or && node.op != Op::Implies) return x_.truth(true);
    const auto first = precondition({node.operand[0], node.op != Op::Or});
    return x_.both(first, precondition({node.operand[1], truth}));
  }

  /// Lets the part settle a demand, and returns when it does not. A plain condition is always worth taking.
  ExprId unless(Part part, ExprId when) {
    if (!is_temporal(part)) return note(x_.both(when, x_.negation(literal(part))));
    const auto is_taken = x_.both(new_input(), precondition(part));
    demand(part, x_.both(when, is_taken));
    return note(x_.both(when, x_.negation(is_taken)));
  }

  void join(bool needs_both, Part a, Part b, ExprId when) {
    if (is_temporal(a)) std::swap(a, b);
    if (needs_both) demand(a, when);
    demand(b, needs_both ? when : unless(a, when));
  }

  /// Of overlapping demands the oldest has the nearest deadline. Returns when the goal is being waited for.
  ExprId until(Part hold, Part goal, std::optional<Value> bound, ExprId when) {
    const auto flag = new_note();
    const auto is_owed = x_.either(when, was_set(flag));
    const auto waits = unless(goal, is_owed);
    demand(hold, waits);
    if (bound) demand({x_.make(Op::Held, {waits, x_.cycles(*bound)}), false}, x_.truth(true));
    debts_.emplace_back(flag, waits);
    return is_owed;
  }

  /// `kept` holds now and in `bound` more cycles, or up to a cycle with `way_out`. The newest demand lasts longest.
  void keep(Part kept, Part way_out, Value bound, ExprId when) {
    const auto flag = new_note();
    const auto is_owed = x_.either(when, was_set(flag));
    demand(kept, is_owed);
    if (bound == 0) return;
    const auto has_run_out = x_.make(Op::Held, {x_.both(was_set(flag), x_.negation(when)), x_.cycles(bound - 1)});
    debts_.emplace_back(flag, unless(way_out, x_.both(is_owed, x_.negation(has_run_out))));
  }

  void unfold(Part part, ExprId when) {
    const auto [id, truth] = part;
    const auto node = x_[id];
    const auto [a, b, c] = node.operand;
    switch (node.op) {
    case Op::Not: demand({a, !truth}, when); break;
    case Op::And: join(truth, {a, truth}, {b, truth}, when); break;
    case Op::Or: join(!truth, {a, truth}, {b, truth}, when); break;
    case Op::Implies: join(!truth, {a, !truth}, {b, truth}, when); break;
    case Op::Xor: {
      const auto guess = new_input();
      for (const bool first : {false, true})
        join(true, {a, first}, {b, first != truth}, x_.both(when, literal({guess, first})));
      break;
    }
    case Op::Next: demand({a, truth}, was_set(debts_.emplace_back(new_note(), when).first)); break;
    case Op::Always:
    case Op::Eventually: until({x_.truth(true), true}, {a, truth}, std::nullopt, when); break;
    case Op::Until: until({a, true}, {b, true}, std::nullopt, when); break;
    case Op::WeakUntil: demand({b, false}, until({x_.truth(true), true}, {a, false}, std::nullopt, when)); break;
    case Op::Within: within({c, truth}, {a, truth}, x_[b].range.low, truth, when); break;
    default:
      assert(node.op == Op::Lasts);
      within({x_.truth(true), !truth}, {a, truth}, x_[b].range.low - 1, !truth, when);
    }
  }

  /// For the negation, the parts must be negated already.
  void within(Part hold, Part goal, Value bound, bool truth, ExprId when) {
    if (bound < 0)
      demand({x_.truth(false), truth}, when);
    else if (truth)
      until(hold, goal, bound, when);
    else
      keep(goal, hold, bound, when);
  }

  Model& model_;
  Expressions& x_;
  ExprId intact_; ///< Every plain condition that is demanded in this cycle holds.
  std::map<Part, ExprId> demands_;
  std::vector<std::pair<VariableId, ExprId>> debts_; ///< A flag, and when it carries a demand to the next cycle.
  std::vector<Action> notes_;
};

} // namespace

std::optional<ExprId> plain_goal(Expressions& expressions, ExprId formula) {
  bool truth = true;
  for (; expressions[formula].op == Op::Not; truth = !truth) formula = expressions[formula].operand[0];
  const auto node = expressions[formula];
  if (node.op != (truth ? Op::Eventually : Op::Always) || expressions[node.operand[0]].traits.temporal)
    return std::nullopt;
  return truth ? node.operand[0] : expressions.negation(node.operand[0]);
}

std::optional<ExprId> add_observer(Model& model, ExprId formula) {
  if (const auto condition = plain_goal(model.expressions, formula)) return condition;
  if (!is_finitely_decided(model.expressions, formula, true)) return std::nullopt;
  return ObserverBuilder(model).build(formula);
}

} // namespace trapline

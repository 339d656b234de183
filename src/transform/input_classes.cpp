#include "transform/input_classes.hpp"

#include <set>
#include <unordered_set>

namespace trapline {
namespace {

/// Below this many values, merging saves little, and the tests would lose variety.
constexpr Value fewest_to_merge = 33;

class Classifier {
public:
  Classifier(const Model& model, std::span<const ExprId> probes) : model_(model), x_(model.expressions) {
    const auto roots = model.roots(probes);
    for (const auto id : x_.reachable(roots)) find_only_slot(id);
    for (const auto probe : probes) use(probe);
    for (const auto* conditions :
         {&model.assumptions, &model.risky_conditions, &model.failsafe_conditions, &model.watched})
      for (const auto& condition : *conditions) use(condition.expr);
    for (const auto output : model.outputs) assign(output, model.variables[output].definition);
    for (const auto& machine : model.machines) {
      for (const auto& transition : machine.transitions) use(transition.guard);
      for_each_action(machine, [&](const Action& action) { assign(action.target, action.value); });
      for (const auto& state : machine.states)
        for (const auto& note : state.notes)
          if (note.value) use(*note.value);
    }
    for (const auto owner : x_.memories_in(roots)) store(x_[owner].operand[0], slot_of(x_[owner]), x_[owner].range);
  }

  ValueClasses classify() {
    settle_roundings();
    ValueClasses classes;
    for (const auto input : model_.inputs) {
      const auto& variable = model_.variables[input];
      const auto slew = slew_limit(model_, input);
      if (slew && slew->change.size() <= static_cast<Value>(most_listed_values))
        classes.choices.push_back({input, {}, slew});
      else
        classes.choices.push_back(
            {input, values_told_apart(x_, views_of(slot_of(input), variable.range), variable.range, variable.initial)});
    }
    classes.roundings = std::move(roundings_);
    return classes;
  }

private:
  /// A view whose value goes into a slot, and must lie in `allowed`.
  struct Store {
    ExprId view;
    Slot target;
    Interval allowed;
  };

  /// Notes the expression if it is a function of one input or one wide slot, and cannot fail.
  void find_only_slot(ExprId id) {
    const auto node = x_[id];
    if (node.op == Op::Read || node.op == Op::Prev || node.op == Op::Held) {
      read_.insert(slot_of(node));
      const auto role = node.op == Op::Read ? model_.variables[static_cast<VariableId>(node.value)].role : Role::Var;
      const bool may_be_rounded = (role == Role::Var || role == Role::StoredOutput) && node.type == integer_type &&
                                  node.range.size() >= fewest_to_merge;
      if (may_be_rounded) ranges_[slot_of(node)] = node.range;
      if (may_be_rounded || role <= Role::FixedInput) only_slot_[id] = slot_of(node);
      return;
    }
    std::optional<Slot> slot;
    for (const auto operand : node.operands()) {
      if (!x_[operand].traits.varies) continue;
      const auto found = only_slot_.find(operand);
      if (found == only_slot_.end() || slot.value_or(found->second) != found->second) return;
      slot = found->second;
    }
    if (slot && !node.traits.may_divide_by_zero) only_slot_[id] = *slot;
  }

  void use(ExprId id) {
    if (!used_.insert(id).second) return;
    const auto node = x_[id];
    if (const auto found = only_slot_.find(id); found != only_slot_.end())
      views_[found->second].push_back({id});
    else if (node.op != Op::Prev)
      for (const auto operand : node.operands()) use(operand);
  }

  void assign(VariableId target, std::optional<ExprId> value) {
    if (value) store(*value, slot_of(target), model_.variables[target].range);
  }

  void store(ExprId id, Slot target, Interval allowed) {
    const auto node = x_[id];
    if (!node.traits.varies) return;
    if (node.type != integer_type) {
      use(id);
      return;
    }
    if (!read_.contains(target) && allowed.contains(node.range) && !node.traits.may_divide_by_zero) return;
    if (!stored_.insert({id, target}).second) return;
    if (const auto found = only_slot_.find(id); found != only_slot_.end()) {
      stores_[found->second].push_back({id, target, allowed});
    } else if (node.op == Op::Named) {
      store(node.operand[0], target, allowed);
    } else if (node.op == Op::If) {
      use(node.operand[0]);
      store(node.operand[1], target, allowed);
      store(node.operand[2], target, allowed);
    } else {
      use(id);
    }
  }

  std::vector<View> views_of(Slot slot, Interval range) {
    auto views = views_[slot];
    for (const auto& [view, target, allowed] : stores_[slot]) {
      const auto rounding = roundings_.find(target);
      if (range.size() < fewest_to_merge || (rounding == roundings_.end() && read_.contains(target))) {
        views.push_back({view});
        continue;
      }
      auto floors = rounding == roundings_.end() ? std::vector{allowed.low} : rounding->second.floors;
      floors.insert(floors.begin(), INT64_MIN);
      floors.push_back(allowed.high + 1);
      views.push_back({view, Stretches{std::move(floors)}});
    }
    return views;
  }

  /// Each slot starts as one stretch, and is cut until it suits the slots that it is copied to. A counter would gain a
  /// cut in every round, so what still changes after a few is not rounded at all.
  void settle_roundings() {
    constexpr int most_rounds = 8;
    for (const auto& [slot, range] : ranges_) roundings_[slot] = {{range.low}};
    bool has_changed = true;
    for (int round = 0; std::exchange(has_changed, false); ++round) {
      for (const auto& [slot, range] : ranges_) {
        if (!roundings_.contains(slot)) continue;
        const auto rounding = unnoticed_rounding(x_, views_of(slot, range), range);
        if (rounding == roundings_[slot]) continue;
        has_changed = true;
        if (rounding && round < most_rounds)
          roundings_[slot] = *rounding;
        else
          roundings_.erase(slot);
      }
    }
  }

  const Model& model_;
  const Expressions& x_;
  std::set<Slot> read_;
  std::map<Slot, Interval> ranges_; ///< Of the slots that might be rounded.
  std::unordered_map<ExprId, Slot> only_slot_;
  std::unordered_set<ExprId> used_;
  std::set<std::pair<ExprId, Slot>> stored_;
  std::map<Slot, std::vector<View>> views_;
  std::map<Slot, std::vector<Store>> stores_;
  std::map<Slot, Stretches> roundings_;
};

} // namespace

Value InputChoice::count(const Model& model) const {
  if (slew) return slew->change.size();
  return values.empty() ? model.variables[input].range.size() : std::ssize(values);
}

ValueClasses classify_values(const Model& model, std::span<const ExprId> probes) {
  return Classifier(model, probes).classify();
}

} // namespace trapline

#include "goals/goal.hpp"
#include "logic/ways.hpp"
#include "model/printer.hpp"
#include "support/hash.hpp"

#include <fmt/format.h>

#include <set>

namespace trapline {
namespace {

bool may_occur(const Model& model, Subset subset) { return model.expressions[model.in_subset(subset)].range.high != 0; }

class RouteFinder {
public:
  explicit RouteFinder(Model& model) : model_(model), x_(model.expressions) {}

  std::vector<Goal> goals() {
    for (const auto from : all_subsets)
      for (const auto to : all_subsets)
        if (from != to && may_occur(model_, from) && may_occur(model_, to))
          add(fmt::format("{}->{}", keyword_of(from), keyword_of(to)),
              fmt::format("cross from {} to {}", label_of(from), label_of(to)),
              x_.both(was_in(from), model_.in_subset(to)));
    if (goals_.empty()) return {};
    for (const auto& condition : model_.risky_conditions) add_condition_routes(Subset::Risky, condition.expr);
    for (const auto& condition : model_.failsafe_conditions) add_condition_routes(Subset::Failsafe, condition.expr);
    for (const auto& machine : model_.machines) add_move_routes(machine);
    return std::move(goals_);
  }

private:
  ExprId was_in(Subset subset) { return x_.make(Op::Prev, {model_.in_subset(subset)}); }

  ExprId crossing() {
    const auto changed = [&](Subset subset) {
      return x_.make(Op::NotEqual, {model_.in_subset(subset), was_in(subset)});
    };
    return x_.either(changed(Subset::Risky), changed(Subset::Failsafe));
  }

  void add(const std::string& name, std::string purpose, ExprId condition) {
    if (names_.insert(name).second)
      goals_.push_back(
          {"subsets/" + name, GoalKind::Subsets, std::move(purpose), x_.make(Op::Eventually, {condition})});
  }

  void add_condition_routes(Subset subset, ExprId condition) {
    const auto read = variables_read(x_, condition);
    read_by_conditions_.insert(read.begin(), read.end());
    const auto now = model_.in_subset(subset);
    const auto add_ways = [&](const char* verb, ExprId wanted, ExprId change) {
      for (const auto& way : ways_of(x_, wanted)) {
        const auto text = to_text(model_, way.condition);
        add(fmt::format("{}-{}/{}", verb, keyword_of(subset), sha256(text).substr(0, 6)),
            fmt::format("{} the {} subset with {}", verb, label_of(subset), text), x_.both(change, way.condition));
      }
    };
    add_ways("enter", condition, x_.both(now, x_.negation(was_in(subset))));
    add_ways("leave", x_.negation(condition), x_.both(x_.negation(now), was_in(subset)));
  }

  bool feeds_a_condition(const std::vector<Action>& actions) const {
    return std::ranges::any_of(actions,
                               [&](const Action& action) { return read_by_conditions_.contains(action.target); });
  }

  bool may_cross(const Machine& machine, MoveId move) const {
    const auto& transition = machine.transitions[machine.moves[move].transition];
    if (feeds_a_condition(transition.actions)) return true;
    if (!transition.target) return false;
    const auto source = machine.moves[move].source;
    const auto& target = machine.states[*transition.target];
    return machine.states[source].subset != target.subset || feeds_a_condition(target.entry) ||
           (source != *transition.target && read_by_conditions_.contains(machine.state));
  }

  void add_move_routes(const Machine& machine) {
    if (machine.is_table) return;
    const auto ids = move_ids(model_, machine);
    for (const auto move : machine.moves.ids())
      if (may_cross(machine, move))
        add("via/" + ids[index_of(move)],
            fmt::format("change subset as {} takes {}", machine.name, move_text(model_, machine, move)),
            x_.both(model_.has_value(machine.move, move_value(move)), crossing()));
  }

  Model& model_;
  Expressions& x_;
  std::vector<Goal> goals_;
  std::set<std::string> names_;
  std::set<VariableId> read_by_conditions_;
};

} // namespace

std::vector<Goal> subset_goals(Model& model) { return RouteFinder(model).goals(); }

std::optional<Goal> risky_stay_goal(Model& model, std::optional<Value> cycles) {
  if (cycles == 0 || !may_occur(model, Subset::Risky)) return std::nullopt;
  auto& x = model.expressions;
  const auto risky = model.in_subset(Subset::Risky);
  const auto length = cycles.value_or(unbounded_stay_cycles(model));
  auto stay = x.make(Op::Lasts, {risky, x.cycles(length)});
  if (cycles) stay = x.both(stay, x.make(Op::Eventually, {x.negation(risky)}));
  return Goal{std::string(risky_stay_id), GoalKind::Subsets,
              fmt::format(fmt::runtime(cycles ? "stay risky for {}, the longest that the model can, and leave"
                                              : "stay risky for {}; the model can stay for ever"),
                          duration_text(model, length)),
              x.make(Op::Eventually, {stay})};
}

} // namespace trapline

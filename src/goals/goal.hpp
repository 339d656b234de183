#pragma once

#include "logic/property.hpp"

#include <variant>

namespace trapline {

enum class GoalKind {
  Requirements,
  Subsets,
  States,
  Transitions,
  Conditions,
  Boundaries,
  Timers,
  Targets,
  History,
  Mutants
};
inline constexpr std::array all_goal_kinds{
    GoalKind::Requirements, GoalKind::Subsets, GoalKind::States,  GoalKind::Transitions, GoalKind::Conditions,
    GoalKind::Boundaries,   GoalKind::Timers,  GoalKind::Targets, GoalKind::History,     GoalKind::Mutants};
std::string_view name_of(GoalKind kind);

/// "Eventually this state or move variable has this value": the goals that a large machine has most of.
struct Sighting {
  VariableId variable;
  Value value;
};

/// What a run must show.
using Target = std::variant<Sighting, ExprId>;

/// Something that a suite must show.
struct Goal {
  std::string id; ///< Made from names and content, so that edits elsewhere leave it alone.
  GoalKind kind;
  std::string purpose;
  Target target;           ///< A formula here is finitely decided.
  std::string requirement; ///< Empty if it serves none.
};

ExprId formula_of(Model& model, const Target& target);

/// The condition, if the formula only says that it eventually holds.
std::optional<ExprId> awaited_condition(const Expressions& expressions, ExprId formula);

std::vector<Goal> requirement_goals(const Requirement& requirement, const Property& property);
std::vector<Goal> subset_goals(Model& model);
/// One for each state of each machine, in order.
std::vector<Goal> state_goals(Model& model);
/// One for each move of each machine, in order.
std::vector<Goal> transition_goals(Model& model);

/// Empty if the model is never risky. `cycles` is the longest stay, or empty if there is no bound.
std::optional<Goal> risky_stay_goal(Model& model, std::optional<Value> cycles);
/// Without a bound, the goal stays until every time limit has run out, and a little longer.
inline Value unbounded_stay_cycles(const Model& model) { return model.longest_duration() + 10; }
constexpr std::string_view risky_stay_id = "subsets/longest-risky-stay";

/// "Drive/start/Stopped", "Drive/Running->Stopped/3fa2c1". Unique among the moves of the model.
std::vector<std::string> move_ids(const Model& model, const Machine& machine);

} // namespace trapline

#include "pipeline/questions.hpp"

#include "analysis/difference.hpp"
#include "pipeline/goal_set.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

[[noreturn]] void refuse_id(const std::string& id, const std::vector<std::string>& ids) {
  const auto suggestion = did_you_mean(id, ids);
  throw UsageError(fmt::format("the model has no goal or requirement '{}'\n  hint: {}", id,
                               suggestion.empty() ? "the ids are under \"goals\" in suite.json" : suggestion));
}

/// The length of the risky stay is a result of the search, so that goal costs a check.
std::vector<Goal> goals_of(Model& model, const std::set<GoalKind>& kinds, bool with_risky_stay,
                           const CheckOptions& options, const Control& control) {
  std::vector<Goal> goals;
  const auto add = [&](std::vector<Goal> more) { std::ranges::move(more, std::back_inserter(goals)); };
  for (const auto& requirement : model.requirements)
    if (kinds.contains(GoalKind::Requirements) && requirement.sil.value_or(0) >= options.min_sil)
      add(requirement_goals(requirement, instantiate(model, requirement)));
  if (kinds.contains(GoalKind::Subsets)) add(subset_goals(model));
  if (with_risky_stay && risky_stay_goal(model, std::nullopt)) {
    const auto stay = check_model(model, options, control).risky_stay;
    if (auto goal =
            risky_stay_goal(model, stay.bound == RiskyStay::Bound::None ? std::nullopt : std::optional(stay.cycles)))
      add({*goal});
  }
  if (kinds.contains(GoalKind::States)) add(state_goals(model));
  if (kinds.contains(GoalKind::Transitions)) add(transition_goals(model));
  return goals;
}

Question question_of(Model& model, const Goal& goal) {
  return {goal.id,
          fmt::format("Goal {}: {}. A counterexample is a test; with none, the goal is unreachable.", goal.id,
                      goal.purpose),
          formula_of(model, goal.target)};
}

/// A goal about a mistake is a question to the model and the mutant side by side. One about a long hold
/// asks only for the hold, unless the mistake can never show at all.
SingleQuestion mistake_question(Model& model, const std::string& id, GoalKind kind, const GenerateOptions& options,
                                const Control& control) {
  MistakeBook book(model);
  add_observed_goals(book, {kind}, options.hold);
  const auto goal = std::ranges::find(book.goals, id, &ObservedGoal::id);
  if (goal == book.goals.end()) {
    std::vector<std::string> ids;
    std::ranges::transform(book.goals, std::back_inserter(ids), &ObservedGoal::id);
    refuse_id(id, ids);
  }
  const auto& mutation = book.mistakes[goal->mistake].mutation;
  const auto occasion = book.occasion_of(*goal);
  book.finish();
  if (const auto& hold = goal->situation;
      hold && !occasion &&
      find_differences(SearchContext(options.check.search, control), model, std::array{&mutation})[0].answer !=
          Answer::Absent)
    return {{id, fmt::format("Goal {}: {}. A counterexample leads to the situation.", id, goal->purpose), *hold}};
  auto [twins, differ] = occasion ? make_twins(model, mutation, *occasion) : make_twins(model, mutation);
  const auto description = fmt::format(
      "Goal {}: {}. The mutant beside the model has the mistake, and a counterexample is a test that shows it.", id,
      goal->purpose);
  return {{id, description, differ}, std::move(twins)};
}

} // namespace

Question requirement_question(Model& model, std::size_t index) {
  const auto& requirement = model.requirements[index];
  const auto property = instantiate(model, requirement);
  return {requirement.id,
          fmt::format("Requirement {}: {}. A counterexample is a violation.", requirement.id, property.reading),
          counterexample_formula(model.expressions, property), index};
}

std::vector<Question> goal_questions(Model& model, const std::set<GoalKind>& kinds, const CheckOptions& options,
                                     const Control& control) {
  std::vector<Question> questions;
  for (const auto& goal : goals_of(model, kinds, kinds.contains(GoalKind::Subsets), options, control))
    questions.push_back(question_of(model, goal));
  return questions;
}

SingleQuestion question_about(Model& model, const std::string& id, const GenerateOptions& options,
                              const Control& control) {
  for (const auto kind : all_goal_kinds)
    if (kind >= GoalKind::Conditions && id.starts_with(std::string(name_of(kind)) + "/"))
      return mistake_question(model, id, kind, options, control);
  std::vector<std::string> ids;
  for (std::size_t index = 0; index < model.requirements.size(); ++index)
    if (ids.emplace_back(model.requirements[index].id) == id) return {requirement_question(model, index)};
  for (const auto& goal :
       goals_of(model, {all_goal_kinds.begin(), all_goal_kinds.end()}, id == risky_stay_id, options.check, control))
    if (ids.emplace_back(goal.id) == id) return {question_of(model, goal)};
  refuse_id(id, ids);
}

} // namespace trapline

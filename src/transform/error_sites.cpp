#include "transform/error_sites.hpp"

#include <set>

namespace trapline {

Cone ErrorSite::cone(const Dependencies& dependencies) const {
  return dependencies.cone(variables, assumption ? std::vector{*assumption} : std::vector<std::size_t>());
}

std::vector<ErrorSite> error_sites(const Model& model) {
  const auto& x = model.expressions;
  std::set<VariableId> failing;
  const auto check = [&](VariableId target, std::optional<ExprId> value) {
    if (value && (x[*value].traits.may_divide_by_zero || !model.variables[target].range.contains(x[*value].range)))
      failing.insert(target);
  };
  for (const auto& machine : model.machines) {
    for (const auto& transition : machine.transitions)
      if (x[transition.guard].traits.may_divide_by_zero) failing.insert(machine.state);
    for_each_action(machine, [&](const Action& action) { check(action.target, action.value); });
  }
  for (const auto output : model.outputs) check(output, model.variables[output].definition);

  std::vector<ErrorSite> sites;
  sites.reserve(failing.size());
  for (const auto variable : failing) sites.push_back({{variable}});
  for (const auto* conditions : {&model.risky_conditions, &model.failsafe_conditions, &model.watched})
    for (const auto& condition : *conditions)
      if (x[condition.expr].traits.may_divide_by_zero) sites.push_back({variables_read(x, condition.expr), condition});
  for (std::size_t index = 0; index < model.assumptions.size(); ++index) sites.push_back({.assumption = index});
  return sites;
}

} // namespace trapline

#include "transform/dependencies.hpp"

#include <set>
#include <unordered_set>

namespace trapline {
namespace {

void sort_out(std::vector<VariableId>& variables) {
  std::ranges::sort(variables);
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
}

/// Adds, again and again, what `more` gives for each variable.
template <class More>
std::vector<VariableId> closure(std::vector<VariableId> pending, const More& more) {
  std::unordered_set<VariableId> seen;
  while (!pending.empty()) {
    const auto variable = pending.back();
    pending.pop_back();
    if (seen.insert(variable).second) more(variable, pending);
  }
  std::vector result(seen.begin(), seen.end());
  std::ranges::sort(result);
  return result;
}

void append(std::vector<VariableId>& variables, const std::vector<VariableId>& more) {
  variables.insert(variables.end(), more.begin(), more.end());
}

} // namespace

std::vector<VariableId> written_by(const Machine& machine) {
  std::set written{machine.state};
  for_each_action(machine, [&](const Action& action) { written.insert(action.target); });
  return {written.begin(), written.end()};
}

std::vector<ExprId> evaluated_by(const Machine& machine) {
  std::vector<ExprId> expressions;
  for (const auto& transition : machine.transitions) expressions.push_back(transition.guard);
  for_each_action(machine, [&](const Action& action) {
    if (action.value) expressions.push_back(*action.value);
  });
  return expressions;
}

Dependencies::Dependencies(const Model& model)
    : sources_(model.variables.size()), readers_(model.variables.size()), constraints_(model.variables.size()) {
  const auto& x = model.expressions;
  std::set<std::pair<VariableId, ExprId>> seen;
  const auto depend = [&](VariableId variable, std::optional<ExprId> expr) {
    if (expr && x[*expr].arity + static_cast<int>(x[*expr].traits.varies) > 0 && seen.emplace(variable, *expr).second)
      append(sources_[variable], variables_read(x, *expr));
  };
  for (const auto& machine : model.machines) {
    append(sources_[machine.state], {machine.elapsed, machine.move});
    sources_[machine.elapsed] = sources_[machine.move] = {machine.state};
    for (const auto& transition : machine.transitions) depend(machine.state, transition.guard);
    const auto add_action = [&](const Action& action) {
      if (auto& sources = sources_[action.target]; sources.empty() || sources.back() != machine.state)
        sources.push_back(machine.state);
      depend(action.target, action.value);
    };
    for_each_action(machine, add_action);
    for (const auto& state : machine.states) std::ranges::for_each(state.notes, add_action);
    if (machine.is_table) append(of_tables_, written_by(machine));
  }
  for (const auto id : model.variables.ids()) {
    depend(id, model.variables[id].definition);
    sort_out(sources_[id]);
    for (const auto source : sources_[id]) readers_[source].push_back(id);
  }
  for (const auto& assumption : model.assumptions) {
    for (const auto read : read_by_assumption_.emplace_back(variables_read(x, assumption.expr)))
      if (model.variables[read].role <= Role::FixedInput) constraints_[read].push_back(read_by_assumption_.size() - 1);
  }
}

Cone Dependencies::cone(std::vector<VariableId> variables, std::vector<std::size_t> assumptions) const {
  std::set<std::size_t> taken;
  const auto take = [&](const std::vector<std::size_t>& more, std::vector<VariableId>& pending) {
    for (const auto assumption : more)
      if (taken.insert(assumption).second) append(pending, read_by_assumption_[assumption]);
  };
  take(assumptions, variables);
  append(variables, of_tables_);
  auto all = closure(std::move(variables), [&](VariableId variable, std::vector<VariableId>& pending) {
    append(pending, sources_[variable]);
    take(constraints_[variable], pending);
  });
  assumptions.assign(taken.begin(), taken.end());
  return {std::move(all), std::move(assumptions)};
}

std::vector<VariableId> Dependencies::influenced_by(std::vector<VariableId> variables) const {
  return closure(std::move(variables),
                 [&](VariableId variable, std::vector<VariableId>& pending) { append(pending, readers_[variable]); });
}

} // namespace trapline

#include "solver/drift.hpp"

namespace trapline {
namespace {

constexpr std::size_t most_rates = 8;
constexpr Value few_values = 5;

bool add_rate(Drift::Rates& rates, Value rate) {
  return rate != 0 && storable_range.contains(rate) && rates.size() < most_rates && rates.insert(rate).second;
}

/// The steepest and the gentlest slopes that the assumptions may allow an input.
void add_slopes(const Model& model, ExprId assumption, Indexed<VariableId, Drift::Rates>& rates) {
  const auto& x = model.expressions;
  for (const auto id : x.reachable(std::array{assumption})) {
    if (!is_comparison(x[id].op)) continue;
    const auto parts = x.reachable(std::array{id});
    for (const auto owner : x.memories_in(std::array{id})) {
      const auto remembered = x[x.unwrapped(x[owner].operand[0])];
      if (remembered.op != Op::Read || remembered.type != integer_type) continue;
      auto& found = rates[static_cast<VariableId>(remembered.value)];
      const bool is_strict = x[id].op == Op::Less || x[id].op == Op::Greater;
      for (const Value sign : {1, -1}) {
        for (const auto part : parts)
          if (x[part].op == Op::Constant) add_rate(found, sign * (std::abs(x[part].value) - (is_strict ? 1 : 0)));
        add_rate(found, sign);
      }
    }
  }
}

/// The steps of a variable that is assigned its own value plus or minus something.
void add_steps(const Expressions& x, VariableId target, ExprId value, Drift::Rates& rates) {
  for (const auto id : x.reachable(std::array{value})) {
    const auto node = x[id];
    if (node.op != Op::Add && node.op != Op::Subtract) continue;
    for (std::size_t side = 0; side < 2; ++side) {
      const auto own = x[x.unwrapped(node.operand[side])];
      if (own.op != Op::Read || static_cast<VariableId>(own.value) != target) continue;
      const auto step = x[node.operand[1 - side]].range;
      for (const auto size : {step.low, step.high}) add_rate(rates, node.op == Op::Add ? size : -size);
    }
  }
}

std::unordered_set<ExprId> drifting_expressions(const SymbolicModel& symbolic,
                                                const Indexed<VariableId, Drift::Rates>& of_variable) {
  const auto& model = symbolic.model();
  const auto& x = model.expressions;
  std::unordered_set<ExprId> expressions;
  for (const auto id : symbolic.expressions()) {
    const auto node = x[id];
    const auto variable = static_cast<VariableId>(node.value);
    if (node.op == Op::Read ? model.variables[variable].role == Role::Elapsed || !of_variable[variable].empty()
                            : node.op == Op::Held || std::ranges::any_of(node.operands(), [&](ExprId operand) {
                                return expressions.contains(operand);
                              }))
      expressions.insert(id);
  }
  return expressions;
}

/// From a variable to one that is computed from it.
using Flows = std::vector<std::pair<VariableId, VariableId>>;

void spread_along(const Flows& flows, Indexed<VariableId, Drift::Rates>& rates) {
  for (bool grows = true; std::exchange(grows, false);)
    for (const auto& [source, target] : flows)
      for (const auto rate : rates[source]) grows = add_rate(rates[target], rate) || grows;
}

} // namespace

Drift::Drift(const SymbolicModel& symbolic) : of_variable(symbolic.model().variables.size()) {
  const auto& model = symbolic.model();
  const auto& x = model.expressions;
  for (const auto& assumption : model.assumptions) add_slopes(model, assumption.expr, of_variable);
  Flows flows;
  const auto add_flows = [&](const Action& action) {
    if (!action.value || x[*action.value].type != integer_type || !x[*action.value].traits.varies) return;
    add_steps(x, action.target, *action.value, of_variable[action.target]);
    for (const auto source : variables_read(x, *action.value)) flows.emplace_back(source, action.target);
  };
  for (const auto& machine : model.machines) {
    for_each_action(machine, add_flows);
    for (const auto& state : machine.states) std::ranges::for_each(state.notes, add_flows);
  }
  has_counter = std::ranges::any_of(symbolic.cells(), [&](const Cell& cell) {
    return cell.holds == Cell::Holds::Variable && !of_variable[cell.variable].empty() && cell.range.size() > few_values;
  });
  for (const auto input : model.inputs)
    if (model.variables[input].role == Role::FixedInput) of_variable[input].clear();
  spread_along(flows, of_variable);

  for (const auto& cell : symbolic.cells()) {
    auto& rates = of_cell.emplace_back(cell.holds == Cell::Holds::Variable ? of_variable[cell.variable] : Rates());
    if (cell.holds != Cell::Holds::Prev || x[cell.owner].type != integer_type) continue;
    for (const auto source : variables_read(x, cell.owner))
      for (const auto rate : of_variable[source]) add_rate(rates, rate);
  }
  expressions = drifting_expressions(symbolic, of_variable);
}

} // namespace trapline

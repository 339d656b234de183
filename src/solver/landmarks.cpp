#include "solver/landmarks.hpp"

namespace trapline {
namespace {

void add_constants(const Expressions& x, ExprId id, std::set<Value>& values) {
  const auto node = x[id];
  if (node.type == bool_type) return;
  if (node.range.is_single()) {
    if (storable_range.contains(node.range)) values.insert(node.range.low);
    return;
  }
  for (const auto operand : node.operands()) add_constants(x, operand, values);
}

} // namespace

Landmarks::Landmarks(const SymbolicModel& symbolic) : of_variable(symbolic.model().variables.size()) {
  const auto& model = symbolic.model();
  const auto& x = model.expressions;
  std::unordered_map<Value, std::set<Value>> of_memory;
  for (const auto id : symbolic.expressions()) {
    const auto node = x[id];
    if (node.op == Op::Held) add_constants(x, node.operand[1], of_memory[node.value]);
    if (!is_comparison(node.op) || x[node.operand[0]].type == bool_type) continue;
    std::set<Value> constants;
    for (const auto operand : node.operands()) add_constants(x, operand, constants);
    for (const auto variable : variables_read(x, id)) of_variable[variable].insert(constants.begin(), constants.end());
  }
  for (const auto& machine : model.machines)
    for_each_action(machine, [&](const Action& action) {
      if (action.value) add_constants(x, *action.value, of_variable[action.target]);
    });
  for (const auto& cell : symbolic.cells()) {
    auto& values = of_cell.emplace_back();
    if (cell.is_condition) continue;
    if (cell.holds == Cell::Holds::Held) {
      values = of_memory[x[cell.owner].value];
      continue;
    }
    for (const auto variable :
         cell.holds == Cell::Holds::Prev ? variables_read(x, cell.owner) : std::vector{cell.variable})
      values.insert(of_variable[variable].begin(), of_variable[variable].end());
    if (!cell.counts_cycles() && storable_range.contains(cell.range)) values.insert({cell.range.low, cell.range.high});
  }
}

} // namespace trapline

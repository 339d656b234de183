#include "search/promela_table.hpp"

#include "search/promela_expressions.hpp"
#include "support/templates.hpp"

#include <fmt/format.h>

#include <bit>

namespace trapline {
namespace {

constexpr Value unchanged = -1;

} // namespace

std::optional<PromelaTable> PromelaTable::of(const Model& model, const Machine& machine) {
  // One for each guard and each action.
  constexpr std::size_t most_statements = 400;
  std::size_t statements = machine.moves.size();
  for (const auto& transition : machine.transitions) statements += transition.actions.size();
  if (statements <= most_statements ||
      std::ranges::any_of(machine.states, [](const State& state) { return !state.entry.empty(); }))
    return std::nullopt;
  PromelaTable table(model, machine);
  std::vector<Value> numbers;
  if (!table.add_rows(numbers) || !table.add_effects(numbers)) return std::nullopt;
  table.numbers_ = PromelaNumbers(numbers);
  return table;
}

/// False if the guard is not a conjunction of tests for values.
bool PromelaTable::add_to(Test& test, ExprId guard) {
  const auto& x = model_.expressions;
  const auto node = x[x.unwrapped(guard)];
  if (node.op == Op::And) return add_to(test, node.operand[0]) && add_to(test, node.operand[1]);
  if (node.op == Op::Constant) return node.value != 0;
  const auto subject = node.op == Op::Not || node.op == Op::Equal ? x[x.unwrapped(node.operand[0])] : node;
  const auto value =
      node.op == Op::Equal ? x.constant_value(node.operand[1]) : std::optional<Value>(node.op == Op::Not ? 0 : 1);
  if (subject.op != Op::Read || subject.range.low < 0 || !value || !subject.range.contains(*value)) return false;
  const auto width = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(subject.range.high)));
  const auto [shift, added] = shifts_.try_emplace(static_cast<VariableId>(subject.value), bits_used_);
  if (added) bits_used_ += width;
  if (bits_used_ > 31) return false;
  const auto mask = ((Value{1} << width) - 1) << shift->second;
  if ((test.mask & mask) != 0) return false;
  test = {test.mask | mask, test.bits | *value << shift->second};
  return true;
}

bool PromelaTable::add_rows(std::vector<Value>& numbers) {
  numbers.resize(2 * machine_.states.size() + 1);
  for (const auto state : machine_.states.ids()) {
    std::vector<std::array<Value, 3>> rows;
    for (const auto move : machine_.states[state].moves) {
      Test test;
      if (!add_to(test, machine_.transitions[machine_.moves[move].transition].guard)) return false;
      rows.push_back({test.mask, test.bits, move_value(move)});
    }
    const bool test_the_same = std::ranges::all_of(rows, [&](const auto& row) { return row[0] == rows[0][0]; });
    if (test_the_same) std::ranges::stable_sort(rows, {}, [](const auto& row) { return row[1]; });
    numbers[2 * index_of(state)] = std::ssize(numbers);
    numbers[2 * index_of(state) + 1] = test_the_same ? 1 : 0;
    for (const auto& row : rows) numbers.insert(numbers.end(), row.begin(), row.end());
  }
  numbers[2 * machine_.states.size()] = std::ssize(numbers);
  return true;
}

bool PromelaTable::add_effects(std::vector<Value>& numbers) {
  columns_ = {{machine_.state, 0}, {machine_.elapsed, 1}};
  for_each_action(machine_, [&](const Action& action) { columns_.try_emplace(action.target, columns_.size()); });
  first_effect_ = numbers.size();
  for (const auto& move : machine_.moves) {
    const auto& transition = machine_.transitions[move.transition];
    std::vector<Value> effects(columns_.size(), unchanged);
    if (transition.target) effects[0] = static_cast<Value>(*transition.target);
    if (transition.target && !transition.keeps_time) effects[1] = 0;
    for (const auto& action : transition.actions) {
      if (!action.value) continue;
      const auto value = model_.expressions.constant_value(*action.value);
      if (!value || *value < 0 || !model_.variables[action.target].range.contains(*value)) return false;
      effects[columns_.at(action.target)] = *value;
    }
    numbers.insert(numbers.end(), effects.begin(), effects.end());
  }
  return true;
}

std::string PromelaTable::declarations() const {
  return fmt::format(fmt::runtime(template_text("promela/table.pml")), fmt::arg("table", numbers_.name),
                     fmt::arg("numbers", numbers_.declarations));
}

// SPIN takes a plain call for a side effect, so the function's name stands in parentheses.
std::string PromelaTable::move() const {
  std::string word = "0";
  for (const auto& [variable, shift] : shifts_)
    word += fmt::format(" | now.{} << {}", promela_name(model_, variable), shift);
  return fmt::format("c_expr {{ ({}_move)(now.{}, {}) }}", numbers_.name, promela_name(model_, machine_.state), word);
}

std::vector<std::pair<VariableId, std::string>> PromelaTable::effects() const {
  std::vector<std::pair<VariableId, std::string>> effects;
  for (const auto& [variable, column] : columns_) {
    const auto value = fmt::format("({}_at)({} + {} * (now.{} - 1))", numbers_.name, first_effect_ + column,
                                   columns_.size(), promela_name(model_, machine_.move));
    effects.emplace_back(variable,
                         fmt::format("c_expr {{ {0} < 0 ? now.{1} : {0} }}", value, promela_name(model_, variable)));
  }
  return effects;
}

} // namespace trapline

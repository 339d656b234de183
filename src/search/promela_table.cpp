#include "search/promela_table.hpp"

#include "search/promela_expressions.hpp"
#include "support/templates.hpp"

#include <fmt/format.h>

namespace trapline {

bool PromelaTable::suits(const Machine& machine) {
  constexpr std::size_t most_as_statements = 200;
  return machine.is_event_table() && machine.moves.size() > most_as_statements;
}

PromelaTable::PromelaTable(const Model& model, const Machine& machine)
    : model_(model), machine_(machine), name_(fmt::format("tl_table{}", index_of(machine.state))) {}

std::string PromelaTable::declarations() const {
  constexpr std::size_t page_size = 4096;
  const auto& x = model_.expressions;
  std::vector<Value> numbers{0};
  for (const auto& state : machine_.states) numbers.push_back(numbers.back() + std::ssize(state.moves));
  const auto rows_start = numbers.size();
  for (const auto& state : machine_.states) {
    std::vector<std::pair<Value, Value>> rows;
    for (const auto move : state.moves)
      rows.emplace_back(x[x[machine_.transitions[machine_.moves[move].transition].guard].operand[1]].value,
                        move_value(move));
    std::ranges::sort(rows);
    for (const auto& [event, move] : rows) numbers.insert(numbers.end(), {event, move});
  }
  const auto effects_start = numbers.size();
  for (const auto move : machine_.moves.ids()) {
    const auto reply = machine_.transitions[machine_.moves[move].transition].actions[0].value;
    numbers.insert(numbers.end(), {static_cast<Value>(machine_.destination(move)), reply ? x[*reply].value : 0});
  }

  std::string pages;
  std::vector<std::string> page_names;
  for (std::span<const Value> rest = numbers; !rest.empty();) {
    const auto page = rest.first(std::min(page_size, rest.size()));
    page_names.push_back(fmt::format("{}_page{}", name_, page_names.size()));
    pages += fmt::format("c_decl {{ static const int {}[] = {{ {} }}; }}\n", page_names.back(), fmt::join(page, ","));
    rest = rest.subspan(page.size());
  }
  return fmt::format(fmt::runtime(template_text("promela/table.pml")), fmt::arg("machine", comment_text(machine_.name)),
                     fmt::arg("table", name_), fmt::arg("pages", pages),
                     fmt::arg("page_names", fmt::format("{}", fmt::join(page_names, ", "))),
                     fmt::arg("page_size", page_size), fmt::arg("rows", rows_start),
                     fmt::arg("effects", effects_start));
}

// SPIN takes a plain call for a side effect, so the function's name stands in parentheses.
std::string PromelaTable::move() const {
  const auto event = variables_read(model_.expressions, machine_.transitions.begin()->guard).at(0);
  return fmt::format("c_expr {{ ({}_move)(now.{}, now.{}) }}", name_, promela_name(model_, machine_.state),
                     promela_name(model_, event));
}

std::string PromelaTable::after_move(std::string_view column) const {
  return fmt::format("c_expr {{ ({}_{})(now.{}) }}", name_, column, promela_name(model_, machine_.move));
}

} // namespace trapline

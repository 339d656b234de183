#include "search/size_causes.hpp"

#include "model/printer.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <unordered_set>

namespace trapline {
namespace {

template <class Id>
std::size_t distinct_values(const RowTable<Id>& rows, std::size_t word) {
  constexpr std::size_t most_rows = 200'000;
  std::unordered_set<Word> values;
  for (std::size_t row = 0; row < rows.size(); row += rows.size() / most_rows + 1)
    values.insert(rows[static_cast<Id>(row)][word]);
  return values.size();
}

std::string_view noun_for(Role role) {
  if (role <= Role::FixedInput) return "input";
  if (role == Role::Elapsed) return "timer";
  return role == Role::State ? "machine" : "variable";
}

} // namespace

std::string size_causes(const Encoding& encoding, const StateGraph& graph) {
  const auto& model = encoding.model;
  std::vector<std::pair<std::size_t, std::string>> causes;
  const auto add = [&](std::size_t values, std::string_view noun, const std::string& name) {
    if (values > 1) causes.emplace_back(values, fmt::format("the {} {} ({} values)", noun, name, grouped(values)));
  };
  std::size_t word = 0;
  for (const auto id : encoding.kept)
    add(distinct_values(graph.nodes, word++), noun_for(model.variables[id].role), model.variables[id].name);
  for (const auto id : encoding.memories)
    add(distinct_values(graph.nodes, word++), model.expressions[id].op == Op::Held ? "timer" : "memory",
        to_text(model, id));
  for (std::size_t i = 0; i < model.inputs.size(); ++i)
    if (const auto& input = model.variables[model.inputs[i]]; input.role == Role::Input)
      add(distinct_values(graph.inputs, i), "input", input.name);
  std::ranges::stable_sort(causes, std::greater(), &decltype(causes)::value_type::first);

  constexpr std::size_t most_named = 4;
  constexpr double many_combinations = 4096;
  std::vector<std::string> texts;
  if (encoding.branching() > many_combinations) {
    std::vector<std::string> names;
    for (const auto input : model.inputs) names.push_back(model.variables[input].name);
    texts.push_back(fmt::format("up to {:.2g} combinations of the inputs {} in one cycle", encoding.branching(),
                                list_some(names, most_named)));
  }
  for (std::size_t i = 0; i < std::min(causes.size(), most_named); ++i) texts.push_back(causes[i].second);
  if (causes.size() > most_named) texts.push_back(fmt::format("and {} more", causes.size() - most_named));
  return texts.empty() ? "" : fmt::format("; the search was made large by {}", fmt::join(texts, ", "));
}

} // namespace trapline

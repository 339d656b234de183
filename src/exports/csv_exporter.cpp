#include "exports/exporters.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::string cells(std::span<const Signal> signals, std::span<const Value> values) {
  std::string text;
  for (std::size_t i = 0; i < signals.size(); ++i) {
    text += ',';
    if (values[i] == unspecified) continue;
    const auto value = signals[i].text_of(values[i]);
    text += signals[i].kind == Kind::Enumeration ? csv_text_cell(value) : value;
  }
  return text;
}

} // namespace

void write_csv(const Suite& suite, const TextSink& sink) {
  std::string names;
  bool name_is_taken = false;
  for (const auto* signals : {&suite.inputs, &suite.outputs})
    for (const auto& signal : *signals) {
      names += "," + csv_text_cell(signal.name);
      name_is_taken = name_is_taken || signal.name == "test" || signal.name == "cycle" || signal.name == "purpose";
    }
  sink(fmt::format("{0}test,{0}cycle{1},{0}purpose\n", name_is_taken ? "#" : "", names));
  const auto goals_by_test = suite.goals_by_test();
  for (std::size_t index = 0; index < suite.tests.size(); ++index) {
    const auto id = csv_text_cell(suite.tests[index].id);
    std::size_t cycle = 0;
    for (const auto& step : suite.tests[index].steps) {
      const auto values = cells(suite.inputs, step.inputs) + cells(suite.outputs, step.outputs);
      for (std::size_t i = 0; i < step.cycles; ++i) {
        std::vector<std::string> purposes;
        for (const auto* const goal : std::ranges::equal_range(goals_by_test[index], ++cycle, {}, &GoalRecord::cycle))
          purposes.push_back(goal->purpose);
        sink(fmt::format("{},{}{},{}\n", id, cycle, values, csv_text_cell(list_some(purposes, 2))));
      }
    }
  }
}

} // namespace trapline

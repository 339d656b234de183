#include "exports/exporters.hpp"
#include "support/escapes.hpp"
#include "support/templates.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::string literal(std::string_view text) { return fmt::format("\"{}\"", escaped_for_json(text)); }

std::string list_of(const std::vector<Signal>& signals, const std::vector<Value>& values) {
  std::vector<std::string> items;
  for (std::size_t i = 0; i < signals.size(); ++i) {
    if (values[i] == unspecified)
      items.emplace_back("None");
    else if (signals[i].kind == Kind::Bool)
      items.emplace_back(values[i] != 0 ? "True" : "False");
    else
      items.push_back(signals[i].kind == Kind::Enumeration ? literal(signals[i].text_of(values[i]))
                                                           : signals[i].text_of(values[i]));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

} // namespace

void write_pytest(const Suite& suite, const TextSink& sink) {
  sink(template_text("export/pytest.py.in"));
  sink(fmt::format("MODEL = {}\nMODEL_SHA256 = {}\n", literal(suite.model_name), literal(suite.model_sha256)));
  for (const auto& [name, signals] : {std::pair{"INPUTS", &suite.inputs}, {"OUTPUTS", &suite.outputs}}) {
    std::vector<std::string> names;
    for (const auto& signal : *signals) names.push_back(literal(signal.name));
    sink(fmt::format("{} = [{}]\n", name, fmt::join(names, ", ")));
  }
  std::vector<std::string> steps;
  for (const auto& output : suite.outputs)
    if (output.step.is_decimal()) steps.push_back(fmt::format("{}: {}", literal(output.name), output.text_of(1)));
  sink(fmt::format("DECIMAL_STEPS = {{{}}}\n", fmt::join(steps, ", ")));
  Identifiers names;
  for (const auto& test : suite.tests) {
    sink(fmt::format("\n\ndef {}(system):\n    check(system, [\n", names.add("test_", test.id)));
    for (const auto& step : test.steps)
      sink(fmt::format("        ({}, {}, {}),\n", step.cycles, list_of(suite.inputs, step.inputs),
                       list_of(suite.outputs, step.outputs)));
    sink("    ])\n");
  }
}

} // namespace trapline

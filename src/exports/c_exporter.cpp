#include "exports/exporters.hpp"
#include "support/escapes.hpp"
#include "support/templates.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

/// C has no literal for the least of its integers.
std::string number(Value value) { return value == INT32_MIN ? "INT32_MIN" : std::to_string(value); }

/// The smallest, since the tables go into the target's flash.
std::string_view cell_type(const Suite& suite) {
  Interval used = any_truth;
  for (const auto& test : suite.tests)
    for (const auto& step : test.steps)
      for (const auto* values : {&step.inputs, &step.outputs})
        for (const auto value : *values) used = value == unspecified ? used : used.hull(Interval::of(value));
  if (Interval{INT8_MIN, INT8_MAX}.contains(used)) return "int8_t";
  return Interval{INT16_MIN, INT16_MAX}.contains(used) ? "int16_t" : "int32_t";
}

void write_constants(const std::vector<Signal>& signals, std::string_view prefix, Identifiers& names,
                     const TextSink& sink) {
  for (std::size_t place = 0; const auto& signal : signals) {
    const auto name = names.add(prefix, signal.name);
    sink(fmt::format("enum {{ {} = {} }};{}\n", name, place++,
                     signal.step.is_decimal() ? fmt::format(" /* in steps of {} */", signal.text_of(1)) : ""));
    for (std::size_t value = 0; const auto& literal : signal.literals)
      sink(fmt::format("enum {{ {} = {} }}; /* \"{}\" */\n", names.add(name + "_", literal), value++,
                       escaped_for_c(literal)));
  }
}

void write_tables(const Suite& suite, const TextSink& sink) {
  sink(fmt::format("typedef {} trapline_cell;\nstatic const char *const trapline_output_names[] = {{\n",
                   cell_type(suite)));
  for (const auto& output : suite.outputs) sink(fmt::format("  \"{}\",\n", escaped_for_c(output.name)));
  sink("  0};\nstatic const char *const trapline_test_ids[] = {\n");
  for (const auto& test : suite.tests) sink(fmt::format("  \"{}\",\n", escaped_for_c(test.id)));
  sink("};\nstatic const uint32_t trapline_first_steps[] = {\n  0,\n");
  for (std::size_t steps = 0; const auto& test : suite.tests) sink(fmt::format("  {},\n", steps += test.steps.size()));
  sink("};\n/* The values are the inputs, the expected outputs, and whether each of those is checked. */\n"
       "static const struct { uint32_t cycles; trapline_cell values[TRAPLINE_INPUTS + 2 * TRAPLINE_OUTPUTS]; } "
       "trapline_steps[] = {\n");
  for (const auto& test : suite.tests) {
    for (const auto& step : test.steps) {
      std::string cells;
      for (const auto* values : {&step.inputs, &step.outputs})
        for (const auto value : *values) cells += number(value == unspecified ? 0 : value) + ",";
      for (const auto value : step.outputs) cells += value == unspecified ? "0," : "1,";
      sink(fmt::format("  {{{}, {{{}}}}},\n", step.cycles, cells));
    }
  }
  sink("};\n");
}

void write_c_with(const Suite& suite, const TextSink& sink, const std::function<void()>& write_more) {
  sink(template_text("export/c_interface.c"));
  sink(
      fmt::format("\n#define TRAPLINE_MODEL \"{}\"\n#define TRAPLINE_MODEL_SHA256 \"{}\"\n#define TRAPLINE_TESTS {}UL\n"
                  "enum {{ TRAPLINE_INPUTS = {}, TRAPLINE_OUTPUTS = {} }};\n",
                  escaped_for_c(suite.model_name), escaped_for_c(suite.model_sha256), suite.tests.size(),
                  suite.inputs.size(), suite.outputs.size()));
  Identifiers names;
  write_constants(suite.inputs, "TRAPLINE_IN_", names, sink);
  write_constants(suite.outputs, "TRAPLINE_OUT_", names, sink);
  sink("\n#ifndef TRAPLINE_INTERFACE_ONLY\n");
  write_tables(suite, sink);
  sink(template_text("export/c_runner.c"));
  write_more();
  sink("#endif\n");
}

} // namespace

void write_c(const Suite& suite, const TextSink& sink) {
  write_c_with(suite, sink, [] {});
}

void write_catch2(const Suite& suite, const TextSink& sink) {
  write_c_with(suite, sink, [&] {
    sink(template_text("export/catch2.cpp.in"));
    const auto goals = suite.goals_by_test();
    for (std::size_t index = 0; index < suite.tests.size(); ++index) {
      // Catch2 gives brackets, dots and commas in a tag meanings of their own.
      std::set<std::string> tags{"[trapline]"};
      for (const auto* const goal : goals[index])
        if (!goal->requirement.empty())
          tags.insert(fmt::format("[requirement_{}]", identifier_part(goal->requirement)));
      sink(fmt::format("TEST_CASE(\"{}\", \"{}\") {{ trapline_check({}); }}\n",
                       escaped_for_c(fmt::format("{} {}", suite.model_name, suite.tests[index].id)),
                       fmt::join(tags, ""), index));
    }
  });
}

} // namespace trapline

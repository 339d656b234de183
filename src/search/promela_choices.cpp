#include "search/promela_choices.hpp"

#include "search/promela_expressions.hpp"

#include <fmt/format.h>

#include <bit>

namespace trapline {
namespace {

/// Every option takes the same number of steps, as log.c needs.
std::string choice_of(const Model& model, const InputChoice& choice) {
  const auto& input = model.variables[choice.input];
  const auto name = promela_name(model, choice.input);
  const bool fixed = input.role == Role::FixedInput;
  std::string text;
  if (const auto& slew = choice.slew) {
    const auto last = memory_name(model.expressions[slew->memory]);
    for (auto change = slew->change.low; change <= slew->change.high; ++change)
      text += fmt::format(":: {0} = ({1} + {2} < {3} || {1} + {2} > {4} -> {1} : {1} + {2})\n", name, last,
                          promela_number(change), promela_number(input.range.low), promela_number(input.range.high));
    return "if\n" + text + "fi;\n";
  }
  if (!choice.values.empty()) {
    text = fixed ? "if\n:: started -> skip\n" : "if\n";
    for (const auto value : choice.values)
      text += fmt::format(":: {}{} = {}\n", fixed ? "!started -> " : "", name, promela_number(value));
    return text + "fi;\n";
  }
  // Too many values to list, so it is built up bit by bit. The top bit of 32 is added in two halves.
  text = fmt::format(fmt::runtime(fixed ? "{0} = (started -> {0} : {1});\n" : "{0} = {1};\n"), name,
                     promela_number(input.range.low));
  for (auto bit = static_cast<Value>(std::bit_floor(static_cast<std::uint64_t>(input.range.size() - 1))); bit > 0;
       bit /= 2)
    text += fmt::format("if\n:: {0}{1} <= {2} -> {1} = {1} + {3}\n:: allowed == 0 -> skip\nfi;\n",
                        fixed ? "!started && " : "", name, promela_number(input.range.high - bit),
                        bit > INT32_MAX ? fmt::format("{0} + {0}", bit / 2) : std::to_string(bit));
  return text;
}

} // namespace

PromelaChoices write_choices(const Encoding& encoding) {
  PromelaChoices choices;
  for (const auto& choice : encoding.choices) choices.text += choice_of(encoding.model, choice);
  return choices;
}

} // namespace trapline

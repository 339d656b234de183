#include "search/promela_choices.hpp"

#include "search/promela_expressions.hpp"
#include "search/promela_numbers.hpp"
#include "support/templates.hpp"

#include <fmt/format.h>

#include <bit>

namespace trapline {
namespace {

/// Adds any number up to `most` to a variable, bit by bit, as far as `has_room` for each bit says.
std::string any_increase(const std::string& name, Value most, const std::function<std::string(Value)>& has_room) {
  std::string text;
  // The top bit of 32 is added in two halves.
  for (auto bit = static_cast<Value>(std::bit_floor(static_cast<std::uint64_t>(most))); bit > 0; bit /= 2)
    text += fmt::format("if\n:: {0} -> {1} = {1} + {2}\n:: allowed == 0 -> skip\nfi;\n", has_room(bit), name,
                        bit > INT32_MAX ? fmt::format("{0} + {0}", bit / 2) : std::to_string(bit));
  return text;
}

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
  return fmt::format(fmt::runtime(fixed ? "{0} = (started -> {0} : {1});\n" : "{0} = {1};\n"), name,
                     promela_number(input.range.low)) +
         any_increase(name, input.range.size() - 1, [&](Value bit) {
           return fmt::format("{}{} <= {}", fixed ? "!started && " : "", name, promela_number(input.range.high - bit));
         });
}

/// Looks the context up as one number, picks one of its rows, and copies that into the inputs.
void add_joint_choice(const Model& model, const JointChoice& joint, PromelaChoices& choices) {
  std::string key = "0";
  for (const auto id : joint.context) {
    const auto range = model.variables[id].range;
    key =
        fmt::format("({}) * {} + (now.{} - {})", key, range.size(), promela_name(model, id), promela_number(range.low));
  }
  std::vector<Value> numbers{std::ssize(joint.spans)};
  for (const auto& [values, span] : joint.spans) {
    Value number = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto range = model.variables[joint.context[i]].range;
      number = number * range.size() + values[i] - range.low;
    }
    numbers.insert(numbers.end(),
                   {number, static_cast<Value>(span.first), static_cast<Value>(span.first + span.count - 1)});
  }
  const auto first_value = numbers.size();
  for (const auto& row : joint.rows) numbers.insert(numbers.end(), row.begin(), row.end());
  const PromelaNumbers table(numbers);
  auto declaration = fmt::format(fmt::runtime(template_text("promela/rows.pml")), fmt::arg("table", table.name),
                                 fmt::arg("numbers", table.declarations));
  if (std::ranges::count(choices.declarations, declaration) == 0)
    choices.declarations.push_back(std::move(declaration));
  choices.scratch = {{"row", storable_range}, {"last_row", storable_range}};

  auto& text = choices.text;
  text += fmt::format(
      "c_code {{ int at = {0}_situation({1}); now.row = {0}_at(at + 1); now.last_row = {0}_at(at + 2); }};\n",
      table.name, key);
  text += any_increase("row", static_cast<Value>(joint.most_rows()) - 1,
                       [](Value bit) { return fmt::format("row + {} <= last_row", bit); });
  text += fmt::format("c_code {{\n  int at = {} + {} * now.row;\n", first_value, joint.inputs.size());
  for (std::size_t i = 0; i < joint.inputs.size(); ++i)
    text += fmt::format("  now.{} = {}_at(at + {});\n", promela_name(model, joint.inputs[i]), table.name, i);
  text += "  now.row = now.last_row = 0;\n};\n";
}

} // namespace

PromelaChoices write_choices(const Encoding& encoding) {
  PromelaChoices choices;
  // These come first, because a fixed input may be part of a context.
  for (const auto& choice : encoding.lone_choices()) choices.text += choice_of(encoding.model, choice);
  for (const auto& joint : encoding.joint_choices()) add_joint_choice(encoding.model, joint, choices);
  return choices;
}

} // namespace trapline

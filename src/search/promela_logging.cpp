#include "search/promela_logging.hpp"

#include "search/promela_expressions.hpp"
#include "support/templates.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

/// Without comments, and with each variable's name cut down to its number.
std::string anonymous(std::string_view text) {
  const auto is_in_name = [](char c) { return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0; };
  std::string result;
  while (!text.empty()) {
    auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin());
    if (text.starts_with("/*")) {
      length = text.find("*/") + 2;
    } else {
      const auto token = text.substr(0, length = std::max<std::size_t>(length, 1));
      const auto number_end = token[0] == 'v' ? token.find_first_not_of("0123456789", 1) : 0;
      result += number_end > 1 && number_end < length && token[number_end] == '_' ? token.substr(0, number_end) : token;
    }
    text.remove_prefix(length);
  }
  return result;
}

/// guide.c numbers the inputs that are worth trying, and Promela picks a number, digit by digit.
void hand_over_to_guide(PromelaProcess& process) {
  constexpr int base = 8;
  process.choices.clear();
  for (const int weight : {base * base, base, 1}) {
    process.choices += "if\n";
    for (int digit = 0; digit < base; ++digit)
      process.choices += fmt::format(":: pick + {0} < candidates -> pick = pick + {0}\n", digit * weight);
    process.choices += "fi;\n";
  }
  process.variables.insert(process.variables.end(),
                           {{"pick", {0, INT16_MAX}}, {"candidates", {0, INT16_MAX}}, {"node", storable_range}});
  process.cycle.start.push_back({"c_code { tl_guide_begins(); }"});
  process.cycle.permit.insert(process.cycle.permit.begin(), {"c_code { tl_guide_inputs(); }"});
  process.cycle.tidy.push_back({"pick = 0"});
}

/// A `switch` arm for each process, with a line for each of its words.
std::string arms(std::span<const LoggingProcess> processes, std::vector<std::string> LoggingProcess::* words,
                 bool writes) {
  std::string text;
  for (std::size_t slice = 0; slice < processes.size(); ++slice) {
    text += fmt::format("  case {}:\n", slice);
    for (std::size_t i = 0; const auto& word : processes[slice].*words)
      text += writes ? fmt::format("    {} = w[{}];\n", word.substr(word.rfind("now.")), i++)
                     : fmt::format("    w[{}] = {};\n", i++, word);
    text += "    break;\n";
  }
  return text;
}

std::string layout_of(std::span<const LoggingProcess> processes, Steering steering) {
  std::size_t widest = 1;
  for (const auto& each : processes)
    widest = std::max({widest, each.state.size(), each.inputs.size(), each.label.size()});
  const auto written = steering == Steering::Guided ? processes : processes.first(0);
  return fmt::format(fmt::runtime(template_text("promela/log_layout.c")), fmt::arg("widest", widest),
                     fmt::arg("read_state", arms(processes, &LoggingProcess::state, false)),
                     fmt::arg("read_inputs", arms(processes, &LoggingProcess::inputs, false)),
                     fmt::arg("read_label", arms(processes, &LoggingProcess::label, false)),
                     fmt::arg("write_state", arms(written, &LoggingProcess::state, true)),
                     fmt::arg("write_inputs", arms(written, &LoggingProcess::inputs, true)));
}

} // namespace

LoggingProcess::LoggingProcess(const Encoding& encoding, Steering steering, const FreeTimers& free_timers) {
  const auto& model = encoding.model;
  const bool is_guided = steering == Steering::Guided;
  PromelaProcess process(encoding, free_timers);
  auto& cycle = process.cycle;
  Statements initial_values;
  for (const auto& variable : process.variables)
    if (variable.initial != 0)
      initial_values.push_back({fmt::format("{} = {}", variable.name, promela_number(variable.initial))});
  cycle.start.insert(cycle.start.begin(), initial_values.begin(), initial_values.end());
  cycle.start.push_back({"c_code { tl_begin(); }"});
  if (is_guided) hand_over_to_guide(process);
  cycle.permit.insert(cycle.permit.begin(), {"c_code { tl_cycle_starts(); }"});
  if (encoding.has_fixed_inputs) cycle.step.push_back({"started = 1"});
  cycle.step.push_back({is_guided ? "c_code { tl_guided_cycle_ends(); }" : "c_code { tl_cycle_ends(); }"});
  for (std::size_t i = 0; i < encoding.probes.size(); ++i) cycle.tidy.push_back({probe_name(i) + " = 0"});

  body = anonymous(
      is_guided ? process.body("", "candidates > 0")
                : process.body("do\n:: c_expr { now.watch + 1 < tl_monitors } -> watch++\n:: break\nod;\nskip;\n",
                               "failure == 0 && watch_state != 0"));
  for (const auto& variable : process.variables) variables[anonymous(variable.name)] = variable.range;
  std::ranges::transform(process.embedded_c, std::back_inserter(embedded_c), anonymous);

  const auto field = [&](VariableId id) { return "now." + anonymous(promela_name(model, id)); };
  for (const auto id : encoding.kept)
    state.push_back((model.variables[id].role == Role::FixedInput ? "!now.started ? 0 : " : "") + field(id));
  for (const auto id : encoding.memories) state.push_back("now." + memory_name(model.expressions[id]));
  if (encoding.has_fixed_inputs) state.emplace_back("now.started");
  std::ranges::transform(model.inputs, std::back_inserter(inputs), field);
  label.assign(encoding.label_width(), "0");
  for (const auto& machine : model.machines)
    for (const auto id : {machine.state, machine.move}) label[encoding.label_position(id)] = field(id);
  for (const auto note : model.notes) label[encoding.label_position(note)] = field(note);
  for (std::size_t i = 0; i < encoding.probes.size(); ++i)
    label[encoding.first_probe_word() + i / Encoding::probes_per_word] +=
        fmt::format(" | now.{} << {}", probe_name(i), i % Encoding::probes_per_word);
}

PromelaProgram write_logging_program(std::span<const LoggingProcess> processes, Steering steering) {
  std::map<std::string, Interval> pool;
  std::vector<std::string_view> embedded_c;
  std::string texts;
  std::string runs;
  for (std::size_t slice = 0; const auto& process : processes) {
    for (const auto& [name, range] : process.variables) pool[name] = pool[name].hull(range);
    for (const auto& declaration : process.embedded_c)
      if (std::ranges::count(embedded_c, declaration) == 0) embedded_c.emplace_back(declaration);
    texts += fmt::format("\nproctype slice{}() {{\n{}}}\n", slice, process.body);
    runs += fmt::format("  :: c_expr {{ tl_slice == {0} }} -> run slice{0}()\n", slice++);
  }
  auto declarations = PromelaVariable{"watch", storable_range, 0, "which monitor this run follows"}.declaration() +
                      PromelaVariable{"watch_state", storable_range, 2, "its state"}.declaration();
  for (const auto& [name, range] : pool) declarations += PromelaVariable{name, range}.declaration();
  for (const auto declaration : embedded_c) declarations += declaration;
  const bool is_guided = steering == Steering::Guided;
  return {.text = fmt::format(fmt::runtime(template_text("promela/slices.pml")), fmt::arg("declarations", declarations),
                              fmt::arg("processes", texts), fmt::arg("runs", runs)),
          .includes = {{"log.c", fmt::format("{}{}{}", layout_of(processes, steering), template_text("promela/log.c"),
                                             is_guided ? template_text("promela/guide.c") : "")}},
          .variable_count = pool.size() + 2,
          .is_breadth_first = is_guided};
}

} // namespace trapline

#include "search/promela_process.hpp"

#include "model/printer.hpp"
#include "search/promela_expressions.hpp"
#include "search/promela_table.hpp"
#include "support/templates.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::string_view type_for(Interval range) {
  if (any_truth.contains(range)) return "bit";
  if (Interval{0, UINT8_MAX}.contains(range)) return "byte";
  return Interval{INT16_MIN, INT16_MAX}.contains(range) ? "short" : "int";
}

PromelaVariable variable_for(const Encoding& encoding, VariableId id) {
  const auto& model = encoding.model;
  const auto& variable = model.variables[id];
  PromelaVariable result{promela_name(model, id), variable.range, variable.initial, variable.name};
  if (variable.role == Role::Elapsed) result.range.high = encoding.largest_cap(variable.machine);
  if (variable.role == Role::Move) result.range = {-1, std::ssize(model.machines[variable.machine].moves)};
  if (variable.type.kind == Kind::Enumeration)
    result.note += ", counting from 0: " + list_some(model.enumerations[variable.type.enumeration].literals, 32);
  return result;
}

/// The first value of a gap stands for all of it. From there the timer stays, or jumps past the end.
void set_free(const Timer& timer, PromelaProcess& process) {
  const auto gaps = timer.gaps();
  if (gaps.empty()) return;
  const auto flag = fmt::format("hasten{}", timer.word);
  std::vector<std::string> in_a_gap;
  for (const auto gap : gaps) {
    in_a_gap.push_back(fmt::format("{} == {}", timer.promela_name, gap.low));
    process.cycle.step.push_back({fmt::format("{0} = ({0} == {1} -> ({2} -> {3} : {4}) : {0})", timer.promela_name,
                                              gap.low + 1, flag, gap.high + 1, gap.low)});
  }
  process.variables.push_back({flag, any_truth, 0, "the timer leaves its gap in this cycle"});
  process.choices.insert(
      0, fmt::format("if\n:: {1} -> {0} = 1\n:: {0} == 0 -> skip\nfi;\n", flag, fmt::join(in_a_gap, " || ")));
  process.cycle.tidy.push_back({flag + " = 0"});
}

} // namespace

std::string PromelaVariable::declaration() const {
  constexpr std::size_t longest_note = 400;
  auto end = std::min(note.size(), longest_note);
  while (end < note.size() && is_continuation_byte(note[end])) --end;
  return fmt::format("{} {} = {};{}\n", type_for(range), name, promela_number(initial),
                     note.empty() ? "" : fmt::format(" /* {} */", comment_text(note.substr(0, end))));
}

PromelaProcess::PromelaProcess(const Encoding& encoding, const FreeTimers& free_timers) : cycle(write_cycle(encoding)) {
  const auto& model = encoding.model;
  for (const auto id : model.variables.ids())
    if (const auto role = model.variables[id].role; encoding.keeps(id) || role == Role::Input || role >= Role::Move)
      variables.push_back(variable_for(encoding, id));
  for (const auto id : encoding.memories) {
    const auto node = model.expressions[id];
    variables.push_back({memory_name(node), node.op == Op::Prev ? node.range : Interval{0, encoding.held_cap(node)}, 0,
                         to_text(model, id)});
  }
  for (std::size_t i = 0; i < encoding.probes.size(); ++i)
    variables.push_back({probe_name(i), any_truth, 0, to_text(model, encoding.probes[i])});
  variables.insert(variables.end(),
                   {{"started", any_truth, 0, "cycle 1 has happened"},
                    {"allowed", any_truth, 0, "the assumptions allow these inputs"},
                    {"entered", any_truth, 0, "the machine now running has changed state"},
                    {"phase", {0, INT16_MAX}, 0, "splits a long step"},
                    {"failure", storable_range, 0, "the range error or division by zero that happened"}});
  for (const auto& machine : model.machines)
    if (const auto table = PromelaTable::of(model, machine)) embedded_c.push_back(table->declarations());
  auto written = write_choices(encoding);
  choices = std::move(written.text);
  for (const auto& [name, range] : written.scratch)
    variables.push_back({name, range, 0, "used while the inputs are chosen"});
  std::ranges::move(written.declarations, std::back_inserter(embedded_c));
  for (const auto& timer : free_timers.empty() ? std::vector<Timer>() : timers_of(encoding))
    if (free_timers.contains(timer.id)) set_free(timer, *this);
}

std::string PromelaProcess::body(const std::string& after_start, std::string_view may_go_on) const {
  auto whole_cycle = cycle.permit;
  append(whole_cycle, guarded("allowed", cycle.step));
  append(whole_cycle, cycle.tidy);
  const auto start = std::string(trim(as_one_step(cycle.start) + ";\n" + after_start));
  return fmt::format(fmt::runtime(template_text("promela/process.pml")), fmt::arg("start", indented(start, 1)),
                     fmt::arg("may_go_on", may_go_on),
                     fmt::arg("choices", choices.empty() ? "" : indented(std::string(trim(choices)), 2) + "\n"),
                     fmt::arg("cycle", indented(as_one_step(whole_cycle), 2)));
}

} // namespace trapline

#include "cli/check_output.hpp"

#include "cli/table.hpp"
#include "cli/trace_output.hpp"
#include "model/printer.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline::cli {
namespace {

constexpr std::size_t most_trace_rows = 30;
constexpr std::size_t most_listed = 12;

std::vector<std::string> states_in(const Model& model, Subset subset) {
  std::vector<std::string> names;
  for (const auto& machine : model.machines)
    for (const auto state : machine.states.ids())
      if (machine.states[state].subset == subset)
        names.push_back(machine.name + "." + model.state_name(machine, state));
  return names;
}

std::vector<std::string> conditions_of(const Model& model, Subset subset) {
  std::vector<std::string> texts;
  if (subset != Subset::Normal)
    for (const auto& condition : subset == Subset::Risky ? model.risky_conditions : model.failsafe_conditions)
      texts.push_back(to_text(model, condition.expr));
  return texts;
}

std::string headline(const Model& model, const CheckReport& report) {
  std::size_t states = 0;
  std::size_t transitions = 0;
  for (const auto& machine : model.machines) {
    states += machine.states.size();
    transitions += machine.moves.size();
  }
  auto text = fmt::format("{}: {}, {}, {}, {}.\n", printable(model.name), count_of(model.inputs.size(), "input"),
                          count_of(model.outputs.size(), "output"), count_of(states, "state"),
                          count_of(transitions, "transition"));
  const auto searched =
      count_of(report.states, "configuration") + (report.slices > 1 ? " of " + count_of(report.slices, "slice") : "");
  if (report.is_complete) return text + fmt::format("SPIN searched all {}.\n", searched);
  if (report.states == 0) return text;
  text += fmt::format("SPIN searched {}, and not all", searched);
  if (!report.errors.empty()) return text + ".\n";
  return text + (report.explanation.empty() ? "; each result has a proof or a run of its own.\n"
                                            : fmt::format(": {}.\n", report.explanation));
}

std::string errors_text(const Model& model, const CheckReport& report) {
  std::string text;
  for (const auto& error : report.errors) {
    text += "\n" + render(diagnose(error.mishap.where, error.mishap.message));
    if (error.trace.cycles.empty() && !error.trace.failing_inputs) continue;
    text += report.is_complete ? "  The shortest way there:\n" : "  The shortest way there that was found:\n";
    text += trace_table(model, error.trace, most_trace_rows, 4);
  }
  return text;
}

std::string requirements_text(const Model& model, const CheckReport& report) {
  auto left_out =
      report.requirements_left_out == 0
          ? ""
          : fmt::format("\nNot checked: {} below --min-sil.\n", count_of(report.requirements_left_out, "requirement"));
  if (report.requirements.empty()) return left_out;
  std::vector<TableRow> rows;
  std::string details;
  for (const auto& result : report.requirements) {
    const auto& requirement = model.requirements[result.requirement];
    rows.push_back({result.verdict == Verdict::Violated ? "VIOLATED" : std::string(name_of(result.verdict)),
                    requirement.id, requirement.sil ? fmt::format("SIL {}", *requirement.sil) : "",
                    requirement.text.empty() ? result.property.reading : requirement.text});
    if (result.verdict == Verdict::Vacuous || result.verdict == Verdict::Unknown)
      rows.push_back({"", "", "", "because " + result.explanation});
    if (result.verdict != Verdict::Violated) continue;
    details += fmt::format(
        "\n{} ({}) is violated {}.\n  It says: {}\n", printable(requirement.id), to_string(requirement.where),
        result.trace.loop_start ? "by an endless run" : fmt::format("in cycle {}", result.trace.cycles.size()),
        printable(result.property.reading));
    details += trace_table(model, result.trace, most_trace_rows, 4);
  }
  return "\nRequirements\n" + format_table(rows, 2) + details + left_out;
}

std::string stay_text(const Model& model, const CheckReport& report) {
  const auto& stay = report.risky_stay;
  const auto length = count_of(static_cast<std::size_t>(stay.cycles), "cycle") +
                      (model.cycle_nanoseconds ? fmt::format(" ({})", duration_text(model, stay.cycles)) : "");
  if (!report.errors.empty() || stay.bound == RiskyStay::Bound::NotAsked) return {};
  if (stay.bound == RiskyStay::Bound::None)
    return "  The stay in the risky subset has no bound:\n" +
           trace_table(model, report.endless_stay, most_trace_rows, 4);
  if (stay.bound == RiskyStay::Bound::Unknown)
    return fmt::format("  The longest stay in the risky subset is unknown{}.\n",
                       stay.cycles == 0 ? "" : "; it is at least " + length);
  if (stay.cycles == 0) return "  The risky subset is never entered.\n";
  return fmt::format("  The longest stay in the risky subset (the fault reaction time) is {}.\n", length);
}

std::string subsets_text(const Model& model, const CheckReport& report) {
  if (model.expressions.constant_value(model.in_subset(Subset::Normal)) == 1) return {};
  std::vector<TableRow> rows;
  for (const auto subset : all_subsets) {
    auto members = states_in(model, subset);
    for (const auto& condition : conditions_of(model, subset)) members.push_back("when " + condition);
    rows.push_back({std::string(label_of(subset)), members.empty() ? "-" : list_some(members, most_listed)});
  }
  return "\nSubsets\n" + format_table(rows, 2) + stay_text(model, report);
}

std::string dead_text(std::string_view heading, const std::vector<DeadLogic>& dead) {
  if (dead.empty()) return {};
  std::vector<TableRow> rows;
  for (const auto& each : std::span(dead).first(std::min(dead.size(), most_listed)))
    rows.push_back({to_string(each.where), each.text});
  if (dead.size() > most_listed)
    rows.push_back({fmt::format("... and {} more; --json has them all", grouped(dead.size() - most_listed))});
  return fmt::format("\n{}\n{}", heading, format_table(rows, 2));
}

std::string conclusion(const CheckReport& report) {
  if (!report.errors.empty()) return fmt::format("\nThe model has {}.\n", count_of(report.errors.size(), "error"));
  std::string text = report.is_error_free
                         ? "\nNo range errors, divisions by zero or dead ends.\n"
                         : "\nUnknown: whether the model has range errors, divisions by zero or dead ends.\n";
  if (report.undecided_logic > 0)
    return text + fmt::format("Unknown: whether {} of the states and transitions can be reached.\n",
                              grouped(report.undecided_logic));
  if (report.unreachable_states.empty() && report.dead_transitions.empty())
    text += "Every state and transition can be reached.\n";
  return text;
}

void add_trace(Json& json, const Model& model, const ShownTrace& trace) {
  json["trace"] = trace_json(model, trace);
  if (trace.loop_start) json["loop_start"] = *trace.loop_start + 1;
}

Json dead_json(const std::vector<DeadLogic>& dead) {
  auto json = Json::array();
  for (const auto& each : dead)
    json.push_back({{"id", each.id}, {"text", each.text}, {"location", to_string(each.where)}, {"proof", each.proof}});
  return json;
}

Json stay_json(const Model& model, const CheckReport& report) {
  const auto& stay = report.risky_stay;
  Json json{{"bound", std::array{"finite", "none", "unknown", "not asked"}[index_of(stay.bound)]}};
  if (stay.bound == RiskyStay::Bound::None) add_trace(json, model, report.endless_stay);
  if (stay.bound != RiskyStay::Bound::Finite) return json;
  json["cycles"] = stay.cycles;
  if (!stay.explanation.empty()) json["proof"] = stay.explanation;
  if (model.cycle_nanoseconds)
    json["ms"] = static_cast<double>(stay.cycles) * static_cast<double>(*model.cycle_nanoseconds) / 1e6;
  return json;
}

} // namespace

std::string check_text(const Model& model, const CheckReport& report) {
  return headline(model, report) + errors_text(model, report) + requirements_text(model, report) +
         subsets_text(model, report) + dead_text("Unreachable states", report.unreachable_states) +
         dead_text("Transitions that can never fire", report.dead_transitions) + conclusion(report);
}

Json check_json(const Model& model, const CheckReport& report) {
  Json json{{"model", model.name}, {"requirements", Json::array()}, {"errors", Json::array()}};
  for (const auto& result : report.requirements) {
    const auto& requirement = model.requirements[result.requirement];
    auto& entry = json["requirements"].emplace_back(Json{{"id", requirement.id}, {"verdict", name_of(result.verdict)}});
    if (requirement.sil) entry["sil"] = *requirement.sil;
    entry.update({{"text", requirement.text},
                  {"reading", result.property.reading},
                  {"ltl", to_text(model, result.property.formula)}});
    if (result.verdict == Verdict::Violated)
      add_trace(entry, model, result.trace);
    else
      entry[result.verdict == Verdict::Holds ? "proof" : "reason"] = result.explanation;
  }
  for (const auto& error : report.errors)
    add_trace(json["errors"].emplace_back(
                  Json{{"message", error.mishap.message}, {"location", to_string(error.mishap.where)}}),
              model, error.trace);
  json["requirements_left_out"] = report.requirements_left_out;
  json["error_free"] = report.is_error_free;
  for (const auto subset : all_subsets)
    json["subsets"][keyword_of(subset)] = {{"states", states_in(model, subset)},
                                           {"conditions", conditions_of(model, subset)}};
  json["risky_stay"] = stay_json(model, report);
  json["unreachable_states"] = dead_json(report.unreachable_states);
  json["dead_transitions"] = dead_json(report.dead_transitions);
  json["search"] = {{"complete", report.is_complete}, {"configurations", report.states}, {"slices", report.slices}};
  if (!report.explanation.empty()) json["search"]["reason"] = report.explanation;
  return json;
}

void present(const Model& model, const CheckReport& report, Console& console, Json& result) {
  if (console.wants_json())
    result.update(check_json(model, report));
  else
    console.say(check_text(model, report));
}

Exit exit_for(const CheckReport& report, const std::optional<Suite>& suite) {
  if (report.has_finding()) return Exit::Finding;
  const bool has_unknown_goals =
      suite && std::ranges::count(suite->goals, GoalStatus::Unknown, &GoalRecord::status) > 0;
  return report.has_unknowns() || has_unknown_goals ? Exit::Incomplete : Exit::Done;
}

} // namespace trapline::cli

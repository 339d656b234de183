#include "model/step_size.hpp"
#include "suite/signal_json.hpp"
#include "suite/suite_file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline {
namespace {

/// A file's name, which may become the model's, need not be UTF-8.
std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json describe(const Signal& signal) {
  Json json{{"name", signal.name}};
  if (signal.kind == Kind::Bool) json["type"] = "bool";
  if (signal.kind == Kind::Integer)
    json.update({{"type", signal.step.is_decimal() ? "decimal" : "integer"},
                 {"min", json_of(signal, signal.range.low)},
                 {"max", json_of(signal, signal.range.high)}});
  if (signal.step.is_decimal()) json["step"] = json_of(signal, 1);
  if (signal.kind == Kind::Enumeration) json.update({{"type", "enumeration"}, {"values", signal.literals}});
  return json;
}

Json describe(const RequirementRecord& requirement) {
  Json json{{"id", requirement.id}};
  if (requirement.sil) json["sil"] = *requirement.sil;
  json.update({{"text", requirement.text},
               {"reading", requirement.reading},
               {"ltl", requirement.ltl},
               {"verdict", requirement.verdict},
               {"outputs", requirement.outputs}});
  return json;
}

Json describe(const ShardRecord& shard) {
  Json json{{"number", shard.number},
            {"count", shard.count},
            {"goals", shard.goals},
            {"unknown_checks", shard.has_unknown_checks}};
  for (const auto& [name, value] : shard.options) json["options"][name] = value;
  return json;
}

Json describe(const GoalRecord& goal, const Suite& suite) {
  Json json;
  json["id"] = goal.id;
  json["kind"] = goal.kind;
  json["status"] = name_of(goal.status);
  if (goal.status == GoalStatus::Covered) {
    json["test"] = suite.tests[goal.test].id;
    json["cycle"] = goal.cycle;
  } else {
    json[goal.status == GoalStatus::Unreachable ? "proof" : "reason"] = goal.explanation;
  }
  if (goal.is_unobservable) json["unobservable"] = true;
  if (!goal.requirement.empty()) json["requirement"] = goal.requirement;
  json["purpose"] = goal.purpose;
  return json;
}

Json describe(const Step& step, const Suite& suite) {
  Json json;
  json["in"] = json_of(suite.inputs, step.inputs);
  json["out"] = json_of(suite.outputs, step.outputs);
  if (step.cycles != 1) json["cycles"] = step.cycles;
  return json;
}

std::string purpose_of(const std::vector<const GoalRecord*>& goals, const Suite& suite) {
  if (goals.empty())
    return suite.completeness ? "Checks states and transitions for the guarantee of completeness."
                              : "No goal is credited to this test.";
  const auto last = fmt::format("by cycle {}: {}", goals.back()->cycle, goals.back()->purpose);
  return goals.size() == 1 ? "Shows, " + last
                           : fmt::format("Shows the {} goals that name this test. The last, {}", goals.size(), last);
}

/// Item by item, so that a large suite is never held as one document.
template <class Items, class Write>
void write_array(const TextSink& sink, const Items& items, std::string_view margin, const Write& write) {
  sink("[");
  for (const auto& item : items) {
    sink(&item == items.data() ? "\n  " : ",\n  ");
    sink(margin);
    write(item);
  }
  sink(items.empty() ? "]" : fmt::format("\n{}]", margin));
}

} // namespace

Json json_of(const Signal& signal, Value value) {
  if (signal.kind == Kind::Bool) return value != 0;
  if (signal.step.denominator != 1) return to_double({value, signal.step});
  if (signal.step.is_decimal()) return value * signal.step.numerator;
  return signal.kind == Kind::Enumeration ? Json(signal.text_of(value)) : Json(value);
}

Json json_of(std::span<const Signal> signals, std::span<const Value> values) {
  auto json = Json::object();
  for (std::size_t i = 0; i < signals.size(); ++i)
    if (values[i] != unspecified) json[signals[i].name] = json_of(signals[i], values[i]);
  return json;
}

void write_suite(const Suite& suite, const TextSink& sink) {
  const Json model{{"name", suite.model_name},
                   {"sha256", suite.model_sha256},
                   {"cycle_ms", !suite.cycle_ms ? Json() : Json::parse(fmt::format("{}", *suite.cycle_ms))}};
  sink(fmt::format("{{\n  \"format\": \"trapline-suite\",\n  \"version\": 1,\n  \"model\": {}", dump(model)));
  if (const auto& complete = suite.completeness)
    sink(",\n  \"complete\": " + dump({{"states", complete->states}, {"extra_states", complete->extra_states}}));
  if (suite.shard) sink(",\n  \"shard\": " + dump(describe(*suite.shard)));
  const auto member = [&](std::string_view name, const auto& items, const auto& write) {
    sink(fmt::format(",\n  \"{}\": ", name));
    write_array(sink, items, "  ", write);
  };
  const auto described = [&](const auto& item) { sink(dump(describe(item))); };
  member("inputs", suite.inputs, described);
  member("outputs", suite.outputs, described);
  member("requirements", suite.requirements, described);
  member("goals", suite.goals, [&](const GoalRecord& goal) { sink(dump(describe(goal, suite))); });
  const auto goals_by_test = suite.goals_by_test();
  member("tests", suite.tests, [&](const Test& test) {
    const auto purpose = purpose_of(goals_by_test[static_cast<std::size_t>(&test - suite.tests.data())], suite);
    sink(fmt::format(R"({{"id":{},"purpose":{},"steps":)", dump(test.id), dump(purpose)));
    write_array(sink, test.steps, "    ", [&](const Step& step) { sink(dump(describe(step, suite))); });
    sink("}");
  });
  member("sources", suite.sources,
         [&](const syntax::LoadedFile& file) { sink(dump({{"name", file.name}, {"text", file.source->text}})); });
  sink("\n}\n");
}

} // namespace trapline

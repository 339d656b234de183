#include "run/report.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace trapline {
namespace {

Json json_of(const Suite& suite, const Readings& readings) {
  auto json = Json::object();
  for (std::size_t i = 0; i < readings.size(); ++i)
    if (const auto& reading = readings[i]; !reading.is_missing())
      json[suite.outputs[i].name] =
          reading.value == unspecified ? Json::parse(reading.json) : json_of(suite.outputs[i], reading.value);
  return json;
}

Json step_json(const Suite& suite, const Step& step) {
  return {{"in", json_of(suite.inputs, step.inputs)},
          {"out", json_of(suite.outputs, step.outputs)},
          {"cycles", step.cycles}};
}

void add_failure(const Suite& suite, const Failure& failure, Json& json) {
  const auto& wrong = failure.around[failure.wrong_row];
  json.update({{"expected", json_of(suite.outputs, wrong.step.outputs)},
               {"actual", json_of(suite, wrong.actual)},
               {"in", json_of(suite.inputs, wrong.step.inputs)},
               {"requirements", Json::array()}});
  for (const auto each : requirements_concerned(suite, failure))
    json["requirements"].push_back(suite.requirements[each].id);
  if (failure.watched_until > 0)
    json.update(
        {{"violated", Json::array()}, {"watched_until", failure.watched_until}, {"undecidable", failure.undecidable}});
  for (const auto& [requirement, cycle] : failure.violations)
    json["violated"].push_back({{"id", requirement}, {"cycle", cycle}});
  for (const auto& [first, step, actual] : failure.around) {
    auto& row = json["around"].emplace_back(Json{{"cycle", first}});
    row.update(step_json(suite, step));
    row["actual"] = json_of(suite, actual);
  }
}

} // namespace

std::size_t RunReport::count(TestVerdict verdict) const {
  return static_cast<std::size_t>(std::ranges::count(results, verdict, &TestResult::verdict));
}

Json heading_json(const RunReport& report) {
  const auto& suite = report.suite;
  Json json{{"format", "trapline-results"},
            {"version", 1},
            {"model", {{"name", suite.model_name}, {"sha256", suite.model_sha256}}},
            {"suite", nullptr}};
  if (!report.suite_sha256.empty()) json["suite"] = {{"sha256", report.suite_sha256}, {"tests", suite.tests.size()}};
  json["system"] = {
      {"kind", report.system.kind}, {"description", report.system.description}, {"files", report.system.files}};
  if (!report.system.label.empty()) json["system"]["label"] = report.system.label;
  json["command"] = report.command;
  json["tolerance"] = {{"cycles", report.tolerance}};
  if (suite.cycle_ms) json["tolerance"]["ms"] = static_cast<double>(report.tolerance) * *suite.cycle_ms;
  json["started"] = report.started;
  return json;
}

Json result_json(const Suite& suite, const TestResult& result) {
  if (!result.saved.empty()) return Json::parse(result.saved);
  Json json{{"id", result.id},
            {"verdict", name_of(result.verdict)},
            {"cycle", nullptr},
            {"expected", nullptr},
            {"actual", nullptr},
            {"cycles_run", result.cycles_run},
            {"seconds", std::round(result.time.count() * 1e6) / 1e6}};
  if (result.verdict != TestVerdict::Pass) json.update({{"cycle", result.cycle}, {"message", result.message}});
  if (result.failure) add_failure(suite, *result.failure, json);
  if (result.shrunk)
    for (const auto& step : result.shrunk->steps) json["shrunk"].push_back(step_json(suite, step));
  return json;
}

Json report_json(const RunReport& report) {
  auto json = heading_json(report);
  json.update({{"finished", report.finished},
               {"complete", report.is_complete()},
               {"passed", report.count(TestVerdict::Pass)},
               {"failed", report.count(TestVerdict::Fail)},
               {"errors", report.count(TestVerdict::Error)}});
  if (report.coverage) {
    auto& files = json["code_coverage"] = Json::array();
    for (const auto& file : *report.coverage)
      files.push_back({{"file", file.file},
                       {"lines", file.lines},
                       {"lines_run", file.lines - file.lines_not_run.size()},
                       {"branches", file.branches},
                       {"branches_taken", file.branches_taken},
                       {"lines_not_run", file.lines_not_run},
                       {"lines_with_branches_not_taken", file.lines_with_branches_not_taken}});
  }
  auto& tests = json["tests"] = Json::array();
  for (const auto& result : report.results) tests.push_back(result_json(report.suite, result));
  return json;
}

} // namespace trapline

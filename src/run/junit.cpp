#include "run/report.hpp"
#include "support/escapes.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <sstream>

namespace trapline {
namespace {

/// XML has no room for control characters, or for bytes that are not UTF-8, which a broken system may send.
std::string clean(const std::string& text) {
  auto valid = valid_utf8(text);
  std::ranges::replace_if(valid, [](char byte) { return is_control(byte) && byte != '\n'; }, '?');
  return valid;
}

void set(pugi::xml_node node, const char* name, const auto& value) {
  node.append_attribute(name) = clean(fmt::format("{}", value)).c_str();
}

} // namespace

void write_junit(const RunReport& report, const std::function<std::string(const TestResult&)>& details,
                 const TextSink& sink) {
  const std::size_t unfinished = report.is_complete() ? 0 : 1;
  pugi::xml_document document;
  auto suite = document.append_child("testsuites").append_child("testsuite");
  set(suite, "name", report.suite.model_name);
  set(suite, "tests", report.results.size() + unfinished);
  set(suite, "failures", report.count(TestVerdict::Fail));
  set(suite, "errors", report.count(TestVerdict::Error) + unfinished);
  set(suite, "timestamp", report.started.substr(0, report.started.find('Z')));
  auto properties = suite.append_child("properties");
  const auto add_property = [&](const std::string& name, const std::string& value) {
    const auto property = properties.append_child("property");
    set(property, "name", name);
    set(property, "value", value);
  };
  add_property("model_sha256", report.suite.model_sha256);
  add_property("suite_sha256", report.suite_sha256);
  add_property("system", report.system.kind + ": " + report.system.description);
  if (!report.system.label.empty()) add_property("system_label", report.system.label);
  for (const auto& [file, sha256] : report.system.files) add_property("sha256 of " + file, sha256);
  add_property("tolerance_cycles", std::to_string(report.tolerance));
  Seconds total{};
  for (const auto& result : report.results) {
    auto test = suite.append_child("testcase");
    set(test, "classname", report.suite.model_name);
    set(test, "name", result.id);
    set(test, "time", fmt::format("{:.6f}", result.time.count()));
    total += result.time;
    if (result.verdict == TestVerdict::Pass) continue;
    const auto problem = test.append_child(result.verdict == TestVerdict::Fail ? "failure" : "error");
    set(problem, "message", fmt::format("cycle {}: {}", result.cycle, result.message));
    problem.text() = clean(details(result)).c_str();
  }
  // A CI server must not take half a run for a success.
  if (unfinished > 0) {
    auto rest = suite.append_child("testcase");
    set(rest, "name", "the rest");
    set(rest.append_child("error"), "message", "the run was stopped");
  }
  set(suite, "time", fmt::format("{:.6f}", total.count()));
  std::ostringstream text;
  document.save(text, "  ");
  sink(text.str());
}

} // namespace trapline

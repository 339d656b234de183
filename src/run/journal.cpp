#include "run/journal.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cstring>
#include <sstream>

namespace trapline {
namespace fs = std::filesystem;
namespace {

std::string line_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

/// A journal is the heading, and a line for each test. Its last line may be cut short.
Json as_results(const std::string& journal) {
  std::istringstream lines(journal.substr(0, journal.rfind('\n') + 1));
  std::string line;
  std::getline(lines, line);
  auto json = Json::parse(line);
  json["tests"] = Json::array();
  while (std::getline(lines, line)) json["tests"].push_back(Json::parse(line));
  return json;
}

} // namespace

fs::path Journal::beside(const fs::path& results) { return results.string() + ".partial"; }

Journal::Journal(const fs::path& results, const RunReport& report, bool resumes, bool is_durable)
    : started(report.started), report_(report), path_(beside(results)), is_durable_(is_durable) {
  std::error_code ignored;
  const bool is_unfinished = fs::exists(path_, ignored);
  if (is_unfinished && !resumes)
    throw InputError(path_.string(), "this holds the results of a run that did not finish",
                     "add --resume to go on with it, or delete it to start again");
  if (resumes) take_over(is_unfinished ? path_ : results, is_unfinished);
}

void Journal::take_over(const fs::path& path, bool is_journal) {
  constexpr std::size_t most_megabytes = 1024;
  const auto text = read_source(path, most_megabytes).text;
  try {
    const auto json = is_journal ? as_results(text) : Json::parse(text);
    const auto own = Json::parse(line_of(heading_json(report_)));
    for (const auto* const member : {"format", "version", "suite", "system", "tolerance"})
      if (!json.contains(member) || json[member] != own[member])
        throw InputError(path.string(),
                         fmt::format("these results are for another {}, so the run cannot be resumed", member),
                         "start a new run, with another -o");
    started = json.at("started");
    for (const auto& test : json.at("tests"))
      for (const auto verdict : {TestVerdict::Pass, TestVerdict::Fail})
        if (test.at("verdict").get<std::string>() == name_of(verdict))
          earlier.push_back({.id = test.at("id"),
                             .verdict = verdict,
                             .cycle = verdict == TestVerdict::Pass ? 0 : test.at("cycle").get<std::size_t>(),
                             .message = test.value("message", ""),
                             .cycles_run = test.at("cycles_run"),
                             .time = Seconds(test.at("seconds").get<double>()),
                             .saved = test.dump()});
  } catch (const Json::exception& error) {
    throw InputError(path.string(), fmt::format("these results are damaged: {}", error.what()));
  }
}

void Journal::add(const TestResult& result) {
  if (!file_) {
    replace_file(path_, [&](const TextSink& sink) {
      auto heading = heading_json(report_);
      heading["started"] = started;
      sink(line_of(heading));
      for (const auto& each : earlier) sink(each.saved + "\n");
    });
    file_.reset(std::fopen(path_.c_str(), "ae"));
  }
  const auto line = line_of(result_json(report_.suite, result));
  if (!file_ || std::fwrite(line.data(), 1, line.size(), file_.get()) != line.size() || std::fflush(file_.get()) != 0 ||
      (is_durable_ && fsync(fileno(file_.get())) != 0))
    throw ToolError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

} // namespace trapline

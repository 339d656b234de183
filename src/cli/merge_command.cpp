#include "cli/commands.hpp"
#include "cli/suite_output.hpp"
#include "cli/table.hpp"
#include "pipeline/merge.hpp"
#include "suite/suite_file.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline::cli {
namespace fs = std::filesystem;
namespace {

/// The shards' files, by the folder that `generate` gave their model. That of a single model is "".
std::map<std::string, std::vector<fs::path>> find_shards(const std::vector<std::string>& folders) {
  std::map<std::string, std::vector<fs::path>> shards;
  for (const auto& folder : folders) {
    std::error_code ignored;
    bool is_empty = true;
    const auto look_at = [&](const fs::path& place, const std::string& model) {
      if (!fs::exists(suite_file_at(place), ignored)) return;
      shards[model].push_back(suite_file_at(place));
      is_empty = false;
    };
    look_at(folder, "");
    if (!is_empty) continue;
    for (const auto& entry : fs::directory_iterator(folder, ignored))
      if (entry.is_directory(ignored)) look_at(entry.path(), entry.path().filename().string());
    if (is_empty)
      throw InputError(folder, "there is no suite.json or NAME/suite.json here",
                       "'generate' writes none for a model that has an error or violates a requirement");
  }
  if (shards.size() > 1 && shards.contains(""))
    throw UsageError(fmt::format("{} is from a run on one model, and {} from a run on several", shards[""][0].string(),
                                 shards.rbegin()->second[0].string()));
  return shards;
}

void present_verdicts(const Suite& suite, const ModelJob& job) {
  std::vector<TableRow> rows;
  job.result.update({{"model", suite.model_name}, {"requirements", Json::array()}});
  for (const auto& requirement : suite.requirements) {
    rows.push_back(
        {requirement.verdict, requirement.id, requirement.text.empty() ? requirement.reading : requirement.text});
    job.result["requirements"].push_back({{"id", requirement.id}, {"verdict", requirement.verdict}});
    auto verdict = Verdict::Unknown;
    for (const auto each : {Verdict::Holds, Verdict::Vacuous})
      if (name_of(each) == requirement.verdict) verdict = each;
    ++job.tally.verdicts[index_of(verdict)];
  }
  if (!rows.empty()) job.console.say("\nRequirements\n" + format_table(rows, 2));
}

Exit merge_one(const ModelJob& job, const std::vector<fs::path>& shards) {
  for (const auto& shard : shards) refuse_to_overwrite(shard, job.file);
  const auto [suite, tests_dropped, has_unknown_checks] = merge_shards(shards, job.console.control());
  job.console.say(fmt::format("{}: {} joined, {} dropped.\n", printable(suite.model_name),
                              count_of(shards.size(), "shard"), count_of(tests_dropped, "repeated test")));
  present_verdicts(suite, job);
  if (has_unknown_checks)
    job.console.say("\nUnknown: no shard finished the check of the model. 'trapline check' says what is left.\n");
  job.result.update(
      {{"shards", shards.size()}, {"tests_dropped", tests_dropped}, {"unknown_checks", has_unknown_checks}});
  deliver(suite, job.file, job);
  if (job.tally.count(Verdict::Vacuous) > 0) return Exit::Finding;
  const auto unknowns = job.tally.count(Verdict::Unknown) + job.tally.goals[index_of(GoalStatus::Unknown)];
  return has_unknown_checks || unknowns > 0 ? Exit::Incomplete : Exit::Done;
}

} // namespace

Exit merge_command(const Arguments& arguments, Console& console) {
  require_output_folder(arguments.output);
  const auto found = find_shards(arguments.files);
  std::vector<std::string> outputs;
  std::map<std::string, std::vector<fs::path>> shards_for;
  for (const auto& [model, shards] : found)
    shards_for[outputs.emplace_back((fs::path(arguments.output) / model / "suite.json").string())] = shards;
  // No limit bounds the memory that a merger takes, so they come one at a time.
  auto one_at_a_time = arguments;
  one_at_a_time.jobs = 1;
  return for_each_model(outputs, !found.contains(""), one_at_a_time, console,
                        [&](const ModelJob& job) { return merge_one(job, shards_for.at(job.file)); });
}

} // namespace trapline::cli

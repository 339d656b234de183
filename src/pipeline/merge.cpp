#include "pipeline/merge.hpp"

#include "pipeline/load.hpp"
#include "suite/fitting.hpp"
#include "suite/suite_file.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <numeric>
#include <unordered_set>

namespace trapline {
namespace {

struct ShardFile {
  std::string path;
  ShardRecord record;
  Suite suite;
};

ShardFile read_shard(const std::filesystem::path& path) {
  auto suite = read_suite(path);
  if (!suite.shard)
    throw InputError(path.string(), "this is a whole suite, not a shard",
                     "shards come from 'trapline generate --shard I/N'");
  if (suite.shard->goals != suite.goals.size())
    throw InputError(path.string(), fmt::format("this shard was written with {}, and now has {}",
                                                count_of(suite.shard->goals, "goal"), grouped(suite.goals.size())));
  return {path.string(), *suite.shard, std::move(suite)};
}

void require_same_job(const ShardFile& first, const ShardFile& shard) {
  const auto require_same = [&](std::string_view what, const auto& expected, const auto& found) {
    if (found != expected)
      throw InputError(shard.path,
                       printable(fmt::format("{} is {} here, and {} in {}", what, found, expected, first.path)),
                       "generate all shards from the same model, with the same options and the same N");
  };
  require_same("the model", first.suite.model_name, shard.suite.model_name);
  require_same("the fingerprint of the model", first.suite.model_sha256, shard.suite.model_sha256);
  require_same("the number of shards", first.record.count, shard.record.count);
  std::map<std::string, std::array<std::string, 2>> options;
  for (const auto& [name, value] : first.record.options) options[name][0] = value;
  for (const auto& [name, value] : shard.record.options) options[name][1] = value;
  const auto shown = [](const std::string& value) { return value.empty() ? "not given" : value; };
  for (const auto& [name, values] : options) require_same(name, shown(values[0]), shown(values[1]));
  require_same("the number of requirements", first.suite.requirements.size(), shard.suite.requirements.size());
  for (std::size_t i = 0; i < first.suite.requirements.size(); ++i)
    require_same("a requirement", first.suite.requirements[i].id, shard.suite.requirements[i].id);
}

/// `shards` are in order.
void require_each_once(const std::vector<ShardFile>& shards) {
  const auto number_of = [](const ShardFile& shard) { return shard.record.number; };
  const auto count = shards[0].record.count;
  if (const auto twice = std::ranges::adjacent_find(shards, {}, number_of); twice != shards.end())
    throw UsageError(fmt::format("shard {}/{} is given twice: {} and {}", number_of(*twice), count, twice->path,
                                 std::next(twice)->path));
  constexpr std::size_t most_listed = 8;
  std::vector<std::size_t> missing;
  for (std::size_t number = 1; number <= count && missing.size() < most_listed; ++number)
    if (!std::ranges::binary_search(shards, number, {}, number_of)) missing.push_back(number);
  if (missing.empty()) return;
  const auto absent = count - shards.size();
  throw UsageError(fmt::format("{} of the {} shards of {} {} missing: {}{}\n  hint: generate {} with --shard {}/{}",
                               absent, count, printable(shards[0].suite.model_name), absent == 1 ? "is" : "are",
                               fmt::join(missing, ", "), absent > missing.size() ? ", ..." : "",
                               absent == 1 ? "it" : "the first", missing[0], count));
}

/// A limit may have stopped one shard short of a verdict that another reached.
void add_verdicts(Suite& whole, const ShardFile& shard) {
  const auto unknown = name_of(Verdict::Unknown);
  for (std::size_t i = 0; i < whole.requirements.size(); ++i) {
    auto& known = whole.requirements[i].verdict;
    const auto& verdict = shard.suite.requirements[i].verdict;
    if (known == unknown) known = verdict;
    if (verdict != unknown && verdict != known)
      throw InputError(shard.path, printable(fmt::format("the verdict on {} is '{}' here, and '{}' in another shard",
                                                         whole.requirements[i].id, verdict, known)));
  }
}

void add_replayed_tests(Suite& whole, const ShardFile& shard, const Model& model) {
  for (auto& [test, problem, checks_everything] : fit_tests(shard.suite, model)) {
    if (!problem.empty() || !checks_everything)
      throw InputError(shard.path,
                       printable(fmt::format("test '{}' does not agree with the model: {}", test.id,
                                             problem.empty() ? "it leaves an output unchecked" : problem)),
                       "generate this shard again");
    whole.tests.push_back(std::move(test));
  }
}

/// The shard's tests are the last of the whole suite.
void add_goals(Suite& whole, ShardFile& shard, std::unordered_set<std::string>& ids) {
  std::vector<std::size_t> lengths;
  std::ranges::transform(shard.suite.tests, std::back_inserter(lengths), &Test::cycles);
  for (auto& goal : shard.suite.goals) {
    const auto refuse = [&](std::string_view problem) {
      throw InputError(shard.path, printable(fmt::format("goal '{}' {}", goal.id, problem)),
                       "generate this shard again");
    };
    if (!ids.insert(goal.id).second) refuse("is in another shard too");
    if (goal.status == GoalStatus::Unknown && goal.explanation.empty()) refuse("has lost its test");
    if (goal.status == GoalStatus::Covered) {
      if (goal.cycle > lengths[goal.test]) refuse("is credited to a cycle that its test does not have");
      goal.test += whole.tests.size() - lengths.size();
    }
    whole.goals.push_back(std::move(goal));
  }
}

auto content_of(const Step& step) { return std::tie(step.inputs, step.outputs, step.cycles); }

bool begins_with(const Test& test, const Test& beginning) {
  const auto [own, other] = std::ranges::mismatch(test.steps, beginning.steps, {}, content_of, content_of);
  return other == beginning.steps.end() ||
         (own != test.steps.end() && std::next(other) == beginning.steps.end() && own->inputs == other->inputs &&
          own->outputs == other->outputs && own->cycles > other->cycles);
}

/// A test that begins with another shows the same goals in the same cycles. Returns how many were dropped.
std::size_t drop_repeated_tests(Suite& suite) {
  auto& tests = suite.tests;
  std::vector<std::size_t> keeper(tests.size());
  std::iota(keeper.begin(), keeper.end(), 0);
  // In this order, a test that is the beginning of any other is the beginning of the one before it.
  auto order = keeper;
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(tests[b].steps, tests[a].steps, {}, content_of, content_of);
  });
  for (std::size_t i = 1; i < order.size(); ++i)
    if (begins_with(tests[order[i - 1]], tests[order[i]])) keeper[order[i]] = keeper[order[i - 1]];
  std::vector<Test> kept;
  std::vector<std::size_t> place(tests.size());
  std::unordered_set<std::string> ids;
  for (std::size_t test = 0; test < tests.size(); ++test) {
    if (keeper[test] != test) continue;
    while (!ids.insert(tests[test].id).second) tests[test].id += "+";
    place[test] = kept.size();
    kept.push_back(std::move(tests[test]));
  }
  for (auto& goal : suite.goals)
    if (goal.status == GoalStatus::Covered) goal.test = place[keeper[goal.test]];
  tests = std::move(kept);
  return keeper.size() - tests.size();
}

} // namespace

ShardRecord shard_record(const GenerateOptions& options, const CheckReport& report, const Suite& suite) {
  std::vector<std::string_view> kinds;
  for (const auto kind : options.kinds) kinds.push_back(name_of(kind));
  ShardRecord record{options.shard.index + 1,
                     options.shard.count,
                     suite.goals.size(),
                     report.has_unknowns(),
                     {{"version", TRAPLINE_VERSION},
                      {"--seed", std::to_string(options.check.seed)},
                      {"--hold", std::to_string(options.hold)}}};
  if (!kinds.empty()) record.options.emplace_back("--cover", fmt::format("{}", fmt::join(kinds, ",")));
  if (options.max_length != SIZE_MAX) record.options.emplace_back("--max-length", std::to_string(options.max_length));
  if (options.check.min_sil != 0) record.options.emplace_back("--min-sil", std::to_string(options.check.min_sil));
  return record;
}

Merger merge_shards(std::span<const std::filesystem::path> files, const Control& control) {
  std::vector<ShardFile> shards;
  for (const auto& file : files) {
    control.progress("reading the shards");
    shards.push_back(read_shard(file));
    require_same_job(shards.front(), shards.back());
  }
  std::ranges::stable_sort(shards, {}, [](const ShardFile& shard) { return shard.record.number; });
  require_each_once(shards);
  const auto& first = shards[0].suite;
  const auto model = model_in(first, shards[0].path);
  if (model.fingerprint() != first.model_sha256)
    throw InputError(shards[0].path, "the model in this shard does not have the fingerprint that the shard gives");

  Merger merger{{.model_name = first.model_name,
                 .model_sha256 = first.model_sha256,
                 .cycle_ms = first.cycle_ms,
                 .requirements = first.requirements,
                 .sources = first.sources}};
  auto& whole = merger.suite;
  for (const auto input : model.inputs) whole.inputs.push_back(signal_of(model, input));
  for (const auto output : model.outputs) whole.outputs.push_back(signal_of(model, output));
  std::unordered_set<std::string> goal_ids;
  for (auto& shard : shards) {
    control.progress("replaying the tests");
    add_verdicts(whole, shard);
    add_replayed_tests(whole, shard, model);
    add_goals(whole, shard, goal_ids);
  }
  group_by_kind(whole.goals);
  merger.tests_dropped = drop_repeated_tests(whole);
  merger.has_unknown_checks =
      std::ranges::all_of(shards, [](const ShardFile& shard) { return shard.record.has_unknown_checks; });
  return merger;
}

} // namespace trapline

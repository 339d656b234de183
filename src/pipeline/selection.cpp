#include "pipeline/selection.hpp"

#include "support/errors.hpp"

#include <fmt/format.h>

#include <set>

namespace trapline {
namespace {

template <class Item>
std::set<std::string> known(const std::vector<std::string>& ids, const std::vector<Item>& items,
                            std::string_view noun) {
  std::vector<std::string> all;
  std::ranges::transform(items, std::back_inserter(all), &Item::id);
  for (const auto& id : ids)
    if (std::ranges::count(all, id) == 0)
      throw UsageError(
          fmt::format("the suite has no {} '{}'\n  hint: {}", noun, id, suggest_or_list(id, all, "it has")));
  return {ids.begin(), ids.end()};
}

} // namespace

std::vector<const Test*> select_tests(const Suite& suite, const RunOptions& options) {
  auto tests = known(options.tests, suite.tests, "test");
  auto requirements = known(options.requirements, suite.requirements, "requirement");
  for (const auto& requirement : suite.requirements)
    if (options.min_sil > 0 && requirement.sil >= options.min_sil) requirements.insert(requirement.id);
  std::set<std::string> served;
  for (const auto& goal : suite.goals) {
    if (goal.status != GoalStatus::Covered || !requirements.contains(goal.requirement)) continue;
    tests.insert(suite.tests[goal.test].id);
    served.insert(goal.requirement);
  }
  for (const auto& id : requirements)
    if (!served.contains(id))
      throw UsageError(fmt::format(
          "no test of this suite is there for the requirement '{}'\n  hint: generate it with the kind 'requirements'",
          id));
  const bool takes_all = options.tests.empty() && options.requirements.empty() && options.min_sil == 0;
  std::vector<const Test*> selected;
  for (const auto& test : suite.tests)
    if (takes_all || tests.contains(test.id)) selected.push_back(&test);
  if (selected.empty())
    throw UsageError(fmt::format("the suite has no requirement of SIL {} or above", options.min_sil));
  return selected;
}

} // namespace trapline

#include "cli/tally.hpp"

#include "search/pan_report.hpp"

namespace trapline::cli {
namespace {

bool blames_memory(const std::string& explanation) {
  return explanation.find(memory_limit_reason) != std::string::npos;
}

} // namespace

void Tally::add(const CheckReport& report) {
  model_errors = report.errors.size();
  ran_out_of_memory |= blames_memory(report.explanation);
  for (const auto& result : report.requirements) {
    ++verdicts[index_of(result.verdict)];
    ran_out_of_memory |= blames_memory(result.explanation);
  }
}

void Tally::add(const Suite& suite) {
  has_suite = true;
  tests = suite.tests.size();
  cycles = suite.cycles();
  for (const auto& goal : suite.goals) {
    ++goals[index_of(goal.status)];
    ran_out_of_memory |= blames_memory(goal.explanation);
  }
}

} // namespace trapline::cli

// Slices, leaps, abstractions, induction and overlaid tests, forced on small random models, against one plain search.
#include "helpers/brute_force.hpp"
#include "helpers/catch.hpp"
#include "helpers/models.hpp"
#include "helpers/random_model.hpp"
#include "helpers/random_timed_model.hpp"
#include "pipeline/generate.hpp"
#include "suite/fitting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace trapline::testing {
namespace {

using Tally = std::map<std::string, int>;
using Answers = std::map<std::string, std::string>;

CheckOptions plain() { return {.search = {.reduce = false}}; }
CheckOptions as_large() { return {.search = {.treat_as_large = true}}; }

Answers answers_in(const CheckReport& report) {
  if (!report.errors.empty()) return {{"model", "has an error"}};
  Answers answers{{"model", report.is_error_free ? "is free of errors" : "may have an error"}};
  for (const auto& result : report.requirements)
    answers[fmt::format("requirement {}", result.requirement)] = name_of(result.verdict);
  for (const auto* const list : {&report.unreachable_states, &report.dead_transitions})
    for (const auto& dead : *list) answers[dead.id] = "dead";
  answers["undecided"] = std::to_string(report.undecided_logic);
  answers["risky stay"] = fmt::format("{} {}", index_of(report.risky_stay.bound), report.risky_stay.cycles);
  return answers;
}

class Comparison {
public:
  Comparison(const std::string& text, Tally& tally) : model_(model_from(text)), tally_(tally) {}

  void run(const std::set<GoalKind>& kinds) {
    auto reference = model_;
    const auto expected = check_model(reference, plain(), control_);
    auto subject = model_;
    const auto report = check_model(subject, as_large(), control_);
    CAPTURE(report.explanation);
    CHECK(answers_in(report) == answers_in(expected));
    if (report.slices > 1) ++tally_["sliced"];
    if (!expected.errors.empty()) {
      ++tally_["error"];
      return;
    }
    for (const auto& result : report.requirements) count(name_of(result.verdict), result.explanation);
    // A violated requirement would stop the generation.
    std::vector<Requirement> kept;
    for (const auto& result : expected.requirements)
      if (result.verdict != Verdict::Violated) kept.push_back(model_.requirements[result.requirement]);
    model_.requirements = kept;
    compare_suites(kinds);
  }

private:
  void count(std::string_view outcome, const std::string& proof) {
    ++tally_[std::string(outcome)];
    for (const auto* const method : {"abstraction", "induction", "slice"})
      if (proof.find(method) != std::string::npos) ++tally_[method];
  }

  Suite suite_for(const CheckOptions& check, const std::set<GoalKind>& kinds) {
    auto model = model_;
    return generate_suite(model, {.check = check, .kinds = kinds, .hold = 3}, control_).suite.value_or(Suite{});
  }

  void compare_suites(const std::set<GoalKind>& kinds) {
    std::map<std::string, GoalStatus> expected;
    for (const auto& goal : suite_for(plain(), kinds).goals) expected[goal.id] = goal.status;
    const auto suite = suite_for(as_large(), kinds);
    for (const auto& goal : suite.goals) {
      CAPTURE(goal.id, goal.explanation);
      REQUIRE(expected.contains(goal.id));
      if (expected[goal.id] != GoalStatus::Unknown) CHECK(name_of(goal.status) == name_of(expected[goal.id]));
      count(name_of(goal.status), goal.explanation);
      expected.erase(goal.id);
    }
    // Only the inputs of its own slice are made to disturb a timer.
    std::erase_if(expected, [](const auto& goal) { return goal.first.find("-while-") != std::string::npos; });
    CHECK(expected.empty());
    for (const auto& fitted : fit_tests(suite, model_)) CHECK(fitted.problem.empty());
  }

  Control control_;
  Model model_;
  Tally& tally_;
};

void compare(const std::string& text, unsigned seed, bool with_mistakes, Tally& tally) {
  INFO("seed " << seed << ":\nmodel Test\n" << text);
  std::set kinds{GoalKind::Requirements, GoalKind::Subsets, GoalKind::States, GoalKind::Transitions};
  if (with_mistakes) kinds.insert({GoalKind::Conditions, GoalKind::Timers, GoalKind::Targets});
  try {
    Comparison(text, tally).run(kinds);
  } catch (const std::runtime_error& error) {
    FAIL_CHECK(error.what());
  }
}

Tally compare_timed_models(unsigned first, unsigned count) {
  Tally tally;
  for (auto seed = first; seed < first + count; ++seed) compare(random_timed_model(seed), seed, seed % 6 == 0, tally);
  return tally;
}

Tally compare_varied_models(unsigned seed, int count) {
  Tally tally;
  for (; count > 0; ++seed) {
    const auto text = random_model(seed);
    const auto model = model_from(text);
    const Interpreter interpreter(model);
    if (interpreter.initial_error() || !brute_force(interpreter, longest_random_duration + 1, 4000)) continue;
    compare(text, seed, false, tally);
    --count;
  }
  return tally;
}

} // namespace

TEST_CASE("Models with timers get the same answers when they are treated as large", "[large]") {
  auto tally = compare_timed_models(1, 18);
  for (const std::string outcome :
       {"sliced", "error", "holds", "violated", "covered", "unreachable", "abstraction", "induction", "slice"}) {
    CAPTURE(outcome);
    CHECK(tally[outcome] > 0);
  }
}

TEST_CASE("Models with every construct get the same answers when they are treated as large", "[large]") {
  auto tally = compare_varied_models(1, 30);
  for (const std::string outcome : {"sliced", "error", "holds", "violated", "vacuous", "unreachable"}) {
    CAPTURE(outcome);
    CHECK(tally[outcome] > 0);
  }
}

// Runs only when asked for: FIRST_SEED=5000 trapline_tests "[more_large]"
TEST_CASE("More models get the same answers when they are treated as large", "[.more_large]") {
  const auto* const given = std::getenv("FIRST_SEED");
  const auto seed = given == nullptr ? 1000 : static_cast<unsigned>(std::stoul(given));
  WARN(fmt::format("{}\n{}", compare_timed_models(seed, 40), compare_varied_models(seed, 100)));
}

} // namespace trapline::testing

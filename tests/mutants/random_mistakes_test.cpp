// What `generate` and `mutate` say about mistakes in random models, against the interpreter on each mutant.
#include "helpers/brute_force.hpp"
#include "helpers/catch.hpp"
#include "helpers/models.hpp"
#include "helpers/random_model.hpp"
#include "helpers/side_by_side.hpp"
#include "logic/tableau.hpp"
#include "pipeline/goal_set.hpp"
#include "pipeline/mutate.hpp"
#include "suite/fitting.hpp"
#include "suite/suite_file.hpp"
#include "support/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace trapline::testing {
namespace {

using Fate = MutantResult::Fate;
using Tally = std::map<std::string, int>;

constexpr Value hold = 3;

/// A model with every goal about a mistake.
struct Subject {
  explicit Subject(Model given) : model(std::move(given)), book(model) {
    add_observed_goals(book, {all_goal_kinds.begin(), all_goal_kinds.end()}, hold);
    book.finish();
    for (const auto& goal : book.goals) goals.emplace(goal.id, &goal);
  }

  Model model;
  MistakeBook book;
  std::map<std::string, const ObservedGoal*> goals;
};

class Audit {
public:
  Audit(const Model& model, Tally& tally) : model_(model), subject_(model), tally_(tally) {}

  void run(bool scores) {
    auto model = model_;
    auto suite = generate_suite(model, {.hold = hold}, control_).suite.value_or(Suite{});
    REQUIRE(!suite.tests.empty());
    std::size_t audited = 0;
    for (const auto& record : suite.goals) {
      if (!subject_.goals.contains(record.id)) continue;
      CAPTURE(record.id, record.purpose, record.explanation, record.cycle);
      const auto& goal = *subject_.goals.at(record.id);
      ++audited;
      ++tally_[fmt::format("{} {}", record.kind, name_of(record.status))];
      if (record.status == GoalStatus::Unknown) ++tally_["unknown: " + record.explanation];
      if (goal.situation)
        audit_situation(record, *goal.situation);
      else
        audit_mistake(record, suite);
    }
    CHECK(audited == subject_.goals.size());
    if (!scores) return;
    CHECK(score(suite).count(Fate::Survived) == 0);
    suite.goals.clear();
    suite.tests.resize(1);
    suite.tests[0].steps.resize(std::min<std::size_t>(suite.tests[0].steps.size(), 12));
    score(suite);
  }

private:
  SideBySide pair_for(const std::string& id) const {
    return {subject_.model, subject_.book.mistakes[subject_.goals.at(id)->mistake].mutation};
  }

  bool can_differ(const std::string& id) {
    const auto [entry, added] = can_differ_.try_emplace(subject_.goals.at(id)->mistake);
    if (added) entry->second = pair_for(id).can_differ();
    return entry->second;
  }

  void audit_mistake(const GoalRecord& record, const Suite& suite) {
    CHECK(record.status != GoalStatus::Unknown);
    if (record.status == GoalStatus::Covered) {
      const auto first = pair_for(record.id).first_difference(trace_of(suite.tests[record.test]).cycles);
      CHECK(first.value_or(SIZE_MAX) <= record.cycle);
    } else if (record.status == GoalStatus::Unreachable) {
      CHECK(!can_differ(record.id));
      ++tally_[record.explanation.starts_with("this never decides") ? "never decides" : "never reaches an output"];
    }
  }

  bool can_happen(ExprId situation) const {
    const auto& model = subject_.model;
    const Tableau tableau(model.expressions, situation);
    const Interpreter interpreter(model, {tableau.atoms().begin(), tableau.atoms().end()});
    const auto runs = brute_force(interpreter, 2 * longest_random_duration + 2, SIZE_MAX).value_or(BruteForce{});
    return accepts_some_run(build_buchi(model.expressions, situation), runs.graph);
  }

  void audit_situation(const GoalRecord& record, ExprId situation) {
    if (record.status == GoalStatus::Covered) CHECK(can_happen(situation));
    if (record.status != GoalStatus::Unreachable) return;
    const bool is_about_paths = record.explanation.starts_with("no run has this sequence");
    CHECK(!(is_about_paths ? can_happen(situation) : can_differ(record.id)));
    if (is_about_paths) ++tally_["no such situation"];
  }

  MutationReport score(const Suite& suite) {
    const WorkDirectory folder;
    const auto path = folder.path() / "suite.json";
    replace_file(path, [&](const TextSink& sink) { write_suite(suite, sink); });
    auto model = model_;
    auto report = mutate(model, path, {.look_for_gaps = false}, control_);
    for (const auto& mutant : report.mutants) {
      CAPTURE(mutant.id, mutant.description, mutant.explanation);
      ++tally_[std::string(name_of(mutant.fate))];
      CHECK(mutant.fate != Fate::Unknown);
      if (mutant.fate == Fate::Equivalent) CHECK(!can_differ(mutant.id));
      if (mutant.fate == Fate::Killed)
        CHECK(pair_for(mutant.id).first_difference(trace_of(suite.tests[mutant.kill.test]).cycles).value_or(0) ==
              mutant.kill.cycle);
      if (mutant.fate != Fate::Survived) continue;
      std::vector<std::vector<Value>> cycles;
      for (const auto& shown : mutant.killing_test.cycles) cycles.push_back(step_of(model, {shown.values}).inputs);
      CHECK(pair_for(mutant.id).first_difference(cycles).value_or(0) == cycles.size());
    }
    return report;
  }

  Control control_;
  Model model_;
  Subject subject_;
  Tally& tally_;
  std::map<MistakeId, bool> can_differ_;
};

/// Each mistake that no test shows costs a run of SPIN, so the models are small ones.
bool is_worth_auditing(const Model& model, std::size_t most_goals) {
  const Interpreter interpreter(model);
  if (interpreter.initial_error()) return false;
  const auto runs = brute_force(interpreter, longest_random_duration + 1, 2000);
  return runs && runs->failing.empty() &&
         std::ranges::none_of(runs->graph.edges, [](const auto& edges) { return edges.empty(); }) &&
         Subject(model).goals.size() <= most_goals;
}

void audit(const Model& model, bool scores, Tally& tally) {
  try {
    Audit(model, tally).run(scores);
  } catch (const std::runtime_error& error) {
    FAIL_CHECK(error.what());
  }
}

Tally audit_models_from(unsigned seed, int count, std::size_t most_goals) {
  Tally tally;
  for (int models = 0; models < count; ++seed) {
    auto text = random_model(seed);
    text.erase(text.find("requirement "));
    // Left to chance, most machines would reach no output.
    text += "output sign : bool = M0.S1 xor w\n";
    INFO("seed " << seed << ":\nmodel Test\n" << text);
    const auto model = model_from(text);
    if (is_worth_auditing(model, most_goals)) audit(model, models++ % 3 == 0, tally);
  }
  return tally;
}

} // namespace

TEST_CASE("Goals about mistakes, and mutants, get the status that brute force gives", "[mutants]") {
  auto tally = audit_models_from(1, 9, 250);
  for (const std::string outcome : {"conditions covered", "boundaries covered", "timers covered", "targets covered",
                                    "history covered", "mutants covered", "never decides", "never reaches an output",
                                    "no such situation", "killed", "survived", "equivalent"}) {
    CAPTURE(outcome);
    CHECK(tally[outcome] > 0);
  }
}

TEST_CASE("Mistakes in imported machines get the status that brute force gives", "[mutants]") {
  Tally tally;
  for (unsigned seed = 0; seed < 4; ++seed) {
    const Files files{{"m.dot", random_dot(seed, 4)}};
    INFO("seed " << seed << ":\n" << files.at("m.dot"));
    audit(model_from_files(files, "m.dot"), true, tally);
  }
  CHECK(tally["targets covered"] > 0);
  CHECK(tally["killed"] > 0);
}

// Runs only when asked for: FIRST_SEED=5000 trapline_tests "[more_mutants]"
TEST_CASE("More and larger models get the status that brute force gives", "[.more_mutants]") {
  const auto* const seed = std::getenv("FIRST_SEED");
  WARN(fmt::format("{}", audit_models_from(seed == nullptr ? 1000 : static_cast<unsigned>(std::stoul(seed)), 10, 400)));
}

} // namespace trapline::testing

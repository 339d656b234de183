#include "pipeline/mutate.hpp"

#include "analysis/difference.hpp"
#include "goals/mistakes.hpp"
#include "model/printer.hpp"
#include "run/simulation.hpp"
#include "suite/fitting.hpp"
#include "suite/input_table.hpp"
#include "suite/random_runs.hpp"
#include "suite/suite_file.hpp"
#include "support/parallel.hpp"
#include "transform/laboratory.hpp"
#include "transform/slice.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

using Fate = MutantResult::Fate;

std::vector<Test> tests_for(const Model& model, const std::filesystem::path& path) {
  if (!is_suite_path(path)) return tests_in(read_input_table(path, model), model);
  std::vector<Test> tests;
  for (auto& fitted : fit_tests(read_suite(path), model)) {
    if (!fitted.problem.empty())
      throw InputError(
          path.string(), fmt::format("the model does not pass test '{}': {}", fitted.test.id, fitted.problem),
          "a score means something only for tests that are right; 'generate --extend' keeps those that are");
    tests.push_back(std::move(fitted.test));
  }
  return tests;
}

/// In their order.
std::vector<const ObservedGoal*> sample(const MistakeBook& book, const MutateOptions& options) {
  RandomInputs random(book.model, options.check.seed);
  std::vector<const ObservedGoal*> chosen;
  for (std::size_t i = 0; i < book.goals.size(); ++i)
    if (random.below(book.goals.size() - i) < options.most_mutants - chosen.size()) chosen.push_back(&book.goals[i]);
  return chosen;
}

/// Also confirms that the test does kill the mutant.
std::string wrong_outputs(const Model& mutant, const Trace& test, const ShownTrace& expected) {
  const Laboratory laboratory(mutant);
  auto snapshot = laboratory.initial();
  for (const auto& inputs : test.cycles) laboratory.step(snapshot, inputs);
  std::vector<std::string> wrong;
  for (const auto id : mutant.outputs)
    if (const auto right = expected.cycles.back().values[id]; right != unspecified && right != snapshot.values[id])
      wrong.push_back(fmt::format("{} = {}", mutant.variables[id].name,
                                  value_text(mutant, mutant.variables[id].type, snapshot.values[id])));
  if (wrong.empty()) fail_cross_check("a test that should tell a mutant from the model does not");
  return fmt::format("{}", fmt::join(wrong, ", "));
}

/// A requirement reads a derived output through its definition, which no cone names.
bool can_reach(const Model& model, const Mutation& mutation, const Cone& cone) {
  const auto subject = mutation.subject(model);
  return cone.contains(subject) || model.variables[subject].role == Role::DerivedOutput;
}

/// A mutant has its own copies of the requirements, which read its outputs.
Model with_only(std::span<const std::size_t> requirements, Model mutant) {
  const auto all = std::exchange(mutant.requirements, {});
  for (const auto index : requirements) mutant.requirements.push_back(all[index]);
  return mutant;
}

/// Most mutants break a requirement in the very test that shows them, which saves a search.
std::optional<std::string> violated_by(Model mutant, const Trace& telling_run, const SearchContext& context) {
  Simulation simulation(mutant);
  for (const auto& inputs : telling_run.cycles) {
    const auto [result, violated] = simulation.step(inputs);
    if (!violated.empty()) return mutant.requirements[violated[0]].id;
    if (!result.succeeded()) break;
  }
  if (Clock::now() >= context.deadline) return std::nullopt;
  return first_violated(context, mutant);
}

} // namespace

std::string_view name_of(Fate fate) {
  return std::array{"killed", "survived", "equivalent", "unknown"}[index_of(fate)];
}

std::size_t MutationReport::count(Fate fate) const {
  return static_cast<std::size_t>(std::ranges::count(mutants, fate, &MutantResult::fate));
}

MutationReport mutate(Model& model, const std::filesystem::path& suite, const MutateOptions& options,
                      const Control& control) {
  MutationReport report{.tests = tests_for(model, suite)};
  const SearchContext context(options.check.search, control);
  report.check = check_model(model, options.check, control);
  if (!report.check.errors.empty() || report.check.has(Verdict::Violated)) return report;
  std::erase_if(model.requirements, [&](const Requirement& r) { return r.sil.value_or(0) < options.check.min_sil; });

  MistakeBook book(model, false);
  add_mutant_goals(book);
  report.possible_mutants = book.goals.size();
  std::vector<const Mutation*> mutations;
  for (const auto* const goal : sample(book, options)) {
    mutations.push_back(&book.mistakes[goal->mistake].mutation);
    report.mutants.push_back({goal->id, goal->purpose});
  }
  const auto jobs = context.settings.jobs;
  const auto kills = find_kills(model, mutations, report.tests, jobs, control);
  const auto random_kills =
      find_kills(model, mutations, random_tests_like(model, report.tests, options.check.seed), jobs, control);
  std::vector<const Mutation*> alive;
  for (std::size_t i = 0; i < mutations.size(); ++i)
    if (!kills[i]) alive.push_back(mutations[i]);
  auto differences = find_differences(context, model, alive);

  const Interpreter interpreter(model);
  std::vector<Trace> telling_runs(mutations.size());
  auto difference = differences.begin();
  for (std::size_t i = 0; i < mutations.size(); ++i) {
    auto& mutant = report.mutants[i];
    mutant.killed_by_random = random_kills[i].has_value();
    if (const auto& kill = kills[i]) {
      std::tie(mutant.fate, mutant.kill) = std::pair(Fate::Killed, *kill);
      continue;
    }
    auto& [answer, trace, explanation, shared_run] = *difference++;
    if (answer == Answer::Absent && mutant.killed_by_random)
      fail_cross_check("a random test kills a mutant that the search proved equivalent");
    mutant.fate = std::array{Fate::Survived, Fate::Equivalent, Fate::Unknown}[index_of(answer)];
    mutant.explanation = explanation;
    mutant.killing_test = show(interpreter, trace);
    if (answer == Answer::Found)
      mutant.wrong_outputs = wrong_outputs(mutated(model, *mutations[i]), trace, mutant.killing_test);
    telling_runs[i] = std::move(trace);
  }

  report.looked_for_gaps = options.look_for_gaps && !model.requirements.empty();
  const Dependencies dependencies(model);
  std::vector<Cone> cones;
  for (const auto& requirement : model.requirements)
    cones.push_back(dependencies.cone(variables_read(model, requirement)));
  parallel_for(report.looked_for_gaps ? mutations.size() : 0, jobs, [&](std::size_t i) {
    control.progress(fmt::format("checking the requirements on each mutant: {} of {}", i, mutations.size()));
    auto& mutant = report.mutants[i];
    if (mutant.fate > Fate::Survived) return;
    // What was proved of the model stays true where the mutation cannot reach.
    std::vector<std::size_t> in_reach;
    for (std::size_t each = 0; each < cones.size(); ++each)
      if (report.check.requirements[each].verdict == Verdict::Unknown || can_reach(model, *mutations[i], cones[each]))
        in_reach.push_back(each);
    if (in_reach.empty()) {
      mutant.violates = "";
      return;
    }
    const auto run =
        mutant.fate == Fate::Killed ? trace_of(report.tests[mutant.kill.test]) : std::move(telling_runs[i]);
    mutant.violates =
        violated_by(with_only(in_reach, mutated(model, *mutations[i])), run, context.shared_by(mutations.size()));
  });
  return report;
}

} // namespace trapline

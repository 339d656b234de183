#include "helpers/catch.hpp"
#include "helpers/models.hpp"
#include "helpers/random_model.hpp"
#include "pipeline/export_smv.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

#include <cstdlib>
#include <sstream>

namespace trapline::testing {
namespace {

/// Whether each specification is true, by its meaning and its id, as in "holds R1".
using Answers = std::map<std::string, bool>;

const std::set simple_kinds{GoalKind::Requirements, GoalKind::Subsets, GoalKind::States, GoalKind::Transitions};

bool has_nusmv() {
  if (find_program("NuSMV")) return true;
  WARN("skipped: NuSMV is not on PATH");
  return false;
}

/// TRAPLINE_SMV_SEEDS asks for a longer run.
unsigned seeds(unsigned usual) {
  const char* const asked = std::getenv("TRAPLINE_SMV_SEEDS");
  return static_cast<unsigned>(parse_integer(asked == nullptr ? "" : asked).value_or(usual));
}

std::string run_nusmv(const std::string& program, std::vector<std::string> options) {
  const WorkDirectory folder;
  write_file(folder.path() / "model.smv", program);
  options.emplace_back("model.smv");
  const auto result =
      run_process({find_program("NuSMV").value_or(""), options, folder.path()}, deadline_in(Seconds(600)), {});
  INFO(result.errors);
  REQUIRE(result.status.value_or(ExitStatus{1}).succeeded());
  return result.output + result.errors;
}

std::string name_in(const std::string& line) {
  const auto start = line.find_first_not_of("( ", line.find(' ', 3));
  return line.substr(start, line.find(' ', start) - start);
}

Answers ask_nusmv(const std::string& program) {
  std::map<std::string, std::string> keys{{"no_errors", "no errors"}};
  std::istringstream lines(program + run_nusmv(program, {"-dcx"}));
  Answers answers;
  for (std::string line; std::getline(lines, line);) {
    if ((line.starts_with("INVARSPEC") || line.starts_with("LTLSPEC")) && line.find(" -- ") != std::string::npos) {
      const auto name = name_in(line);
      keys[name] = name.substr(0, name.find('_')) + " " + line.substr(line.find(" -- ") + 4);
    }
    if (line.starts_with("-- invariant") || line.starts_with("-- specification"))
      answers[keys.at(name_in(line))] = line.ends_with("is true");
  }
  REQUIRE(answers.size() == keys.size());
  return answers;
}

/// Returns whether the model is free of errors.
bool compare_errors(const CheckReport& report, const std::string& program, const Answers& answers) {
  const auto is_dead_end = [](const ModelError& error) { return error.mishap.message.starts_with("dead end"); };
  const bool fails = !std::ranges::all_of(report.errors, is_dead_end);
  CHECK(answers.at("no errors") == !fails);
  if (fails) return false;
  const auto said = run_nusmv(program, {"-ctt", "-ii", "-ils"});
  const bool has_dead_end = said.find("is not deadlock-free") != std::string::npos ||
                            said.find("initial states set of the finite state machine is empty") != std::string::npos;
  INFO(said);
  CHECK(has_dead_end == !report.errors.empty());
  return report.errors.empty();
}

void compare_goals(const Suite& suite, const Answers& answers) {
  for (const auto& goal : suite.goals) {
    INFO(goal.id);
    if (goal.status != GoalStatus::Unknown)
      CHECK(answers.at("unreachable " + goal.id) == (goal.status == GoalStatus::Unreachable));
  }
}

/// Returns whether there were verdicts to compare.
bool compare(Model model, std::set<GoalKind> kinds) {
  auto ours = model;
  const auto report = check_model(ours, {}, {});
  if (!report.errors.empty()) kinds.clear();
  const auto program = export_smv(model, {}, {.kinds = kinds}, {});
  INFO(program);
  const auto answers = ask_nusmv(program);
  if (!compare_errors(report, program, answers)) return false;
  for (const auto& result : report.requirements) {
    const auto& id = model.requirements[result.requirement].id;
    INFO(id);
    REQUIRE(result.verdict != Verdict::Unknown);
    CHECK(answers.at("holds " + id) == (result.verdict != Verdict::Violated));
    if (result.verdict != Verdict::Violated && result.property.activation)
      CHECK(answers.at("vacuous " + id) == (result.verdict == Verdict::Vacuous));
  }
  // A violation would leave no suite.
  std::vector<Requirement> kept;
  for (const auto& result : report.requirements)
    if (result.verdict != Verdict::Violated) kept.push_back(model.requirements[result.requirement]);
  ours.requirements = kept;
  compare_goals(generate_suite(ours, {.kinds = kinds}, {}).suite.value_or(Suite()), answers);
  return true;
}

} // namespace

TEST_CASE("NuSMV agrees on the errors, requirements and goals of random models", "[smv]") {
  if (!has_nusmv()) return;
  unsigned compared = 0;
  for (unsigned seed = 1; seed <= seeds(40); ++seed) {
    // Every other model has deadlines long enough for a monitor.
    auto text = random_model(seed);
    if (const auto requirements = text.find("requirement"); seed % 2 == 0)
      text = text.substr(0, requirements) + replace_all(text.substr(requirements), ", 2 cycles)", ", 10 cycles)");
    INFO("seed " << seed << "\n" << text);
    compared += compare(model_from(text), simple_kinds) ? 1 : 0;
  }
  CHECK(compared >= seeds(40) / 3);
}

TEST_CASE("NuSMV agrees on random tables", "[smv]") {
  if (!has_nusmv()) return;
  for (unsigned seed = 1; seed <= seeds(8); ++seed) {
    const Files files{{"table.dot", random_dot(seed, 8)},
                      {"main.sfm", "model M import \"table.dot\" requirement R: response(reply == r0, reply == r1)\n"
                                   "requirement S: maximum_duration(main.s1, 2 cycles)"}};
    INFO(files.at("table.dot"));
    CHECK(compare(model_from_files(files, "main.sfm"), simple_kinds));
  }
}

TEST_CASE("NuSMV agrees on goals about mistakes in random models", "[smv]") {
  if (!has_nusmv()) return;
  std::map<GoalStatus, int> compared;
  for (unsigned seed = 1; seed <= seeds(12); ++seed) {
    const auto whole = random_model(seed);
    const auto text = whole.substr(0, whole.find("requirement"));
    INFO("seed " << seed << "\n" << text);
    auto model = model_from(text);
    const GenerateOptions options{.hold = 12};
    std::set<std::pair<std::string, GoalStatus>> tried;
    const auto suite = generate_suite(model, options, {}).suite.value_or(Suite());
    for (const auto& goal : suite.goals) {
      const auto is_simple =
          std::ranges::any_of(simple_kinds, [&](GoalKind kind) { return name_of(kind) == goal.kind; });
      if (is_simple || goal.status == GoalStatus::Unknown || !tried.emplace(goal.kind, goal.status).second) continue;
      auto fresh = model_from(text);
      const auto program = export_smv(fresh, goal.id, options, {});
      INFO(goal.id << "\n" << program);
      CHECK(ask_nusmv(program).at("unreachable " + goal.id) == (goal.status == GoalStatus::Unreachable));
      ++compared[goal.status];
    }
  }
  CHECK(compared[GoalStatus::Covered] > 10);
  CHECK(compared[GoalStatus::Unreachable] > 10);
}

} // namespace trapline::testing

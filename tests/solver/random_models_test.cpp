// The symbolic cycle, induction and unrolling on random models, against an exhaustive search with the interpreter.
#include "helpers/brute_force.hpp"
#include "helpers/catch.hpp"
#include "helpers/dice.hpp"
#include "helpers/models.hpp"
#include "helpers/random_model.hpp"
#include "helpers/side_by_side.hpp"
#include "pipeline/goal_set.hpp"
#include "search/encoding.hpp"
#include "search/induction.hpp"
#include "search/unrolling.hpp"
#include "solver/symbolic_model.hpp"
#include "suite/counterexample.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace trapline::testing {
namespace {

using Tally = std::map<std::string, int>;

constexpr Value time_limit = 2 * longest_random_duration + 2;
constexpr std::size_t most_steps = 4000;

/// FIRST_SEED=5000 trapline_tests "[solver]" tries other models.
unsigned first_seed() {
  const auto* const seed = std::getenv("FIRST_SEED");
  return seed == nullptr ? 0 : static_cast<unsigned>(std::stoul(seed));
}

std::vector<ExprId> goals_of(Model& model) {
  std::vector<ExprId> formulas;
  const auto add = [&](const std::vector<Goal>& goals) {
    for (const auto& goal : goals) formulas.push_back(formula_of(model, goal.target));
  };
  add(subset_goals(model));
  add(state_goals(model));
  add(transition_goals(model));
  for (const auto& requirement : model.requirements) {
    const auto property = instantiate(model, requirement);
    formulas.push_back(counterexample_formula(model.expressions, property));
    auto witnesses = requirement_goals(requirement, property);
    witnesses.resize(std::min<std::size_t>(witnesses.size(), 3));
    add(witnesses);
  }
  return formulas;
}

std::vector<ExprId> conditions_in(const Model& model, const std::vector<ExprId>& formulas) {
  std::set<ExprId> conditions{model.in_subset(Subset::Risky)};
  for (const auto formula : formulas)
    for (const auto atom : build_buchi(model.expressions, formula).atoms) conditions.insert(atom);
  return {conditions.begin(), conditions.end()};
}

/// Gives the terms of one cycle the values of each step of a random walk.
void compare_cycles(const Model& model, const std::vector<ExprId>& probes, unsigned seed, Session& session,
                    Tally& tally) {
  const SymbolicModel symbolic(session, model, probes);
  const auto& interpreter = symbolic.interpreter();
  if (interpreter.initial_error()) return;
  auto solver = session.new_solver();
  const auto cells = symbolic.unknown_cells(solver);
  const auto inputs = symbolic.unknown_inputs(solver);
  const auto cycle = symbolic.step(cells, inputs);
  const auto refuses = symbolic.refuses(cells, inputs);
  const auto rows = all_inputs(model);
  Dice dice(seed);
  auto snapshot = interpreter.initial();
  for (int step = 0; step < 30; ++step) {
    auto row = rows[dice.below(rows.size())];
    z3::model values(session.z3());
    const auto give = [&](const Term& unknown, Value value) {
      auto name = unknown.decl();
      z3::expr constant = constant_term(session.z3(), unknown.is_bool() ? bool_type : integer_type, value);
      if (!constant_in(unknown)) values.add_const_interp(name, constant);
    };
    const auto before = symbolic.values_in(snapshot);
    for (std::size_t i = 0; i < cells.size(); ++i) give(cells[i], before[i]);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      give(inputs[i], row[i]);
      if (snapshot.started && model.variables[model.inputs[i]].role == Role::FixedInput)
        row[i] = snapshot.values[model.inputs[i]];
    }
    const auto result = interpreter.step(snapshot, row);
    const auto is_true = [&](const Term& term) { return value_in(values, term) != 0; };
    REQUIRE(is_true(cycle.succeeds) == result.succeeded());
    REQUIRE(is_true(cycle.fails) == result.error.has_value());
    REQUIRE(is_true(refuses) == result.refusal.has_value());
    if (result.refusal) ++tally["refused"];
    if (result.error) {
      ++tally[result.error->message.starts_with("division") ? "division by zero" : "range error"];
      snapshot = interpreter.initial();
    }
    if (!result.succeeded()) continue;
    std::vector<Value> after;
    std::vector<bool> truths;
    for (const auto& cell : cycle.after) after.push_back(value_in(values, cell));
    for (const auto& probe : cycle.probes) truths.push_back(is_true(probe));
    REQUIRE(after == symbolic.values_in(snapshot));
    REQUIRE(truths == snapshot.probes);
    ++tally["succeeded"];
  }
}

/// Whether a finite run shows the formula, even if the model can go no further.
bool can_be_shown(const Model& model, ExprId formula, const RunGraph& graph) {
  const auto monitor = build_monitor(model.expressions, formula);
  std::set seen{std::pair(std::size_t{0}, Monitor::State::Start)};
  for (std::vector pending(seen.begin(), seen.end()); !pending.empty();) {
    const auto [node, state] = pending.back();
    pending.pop_back();
    for (const auto& edge : graph.edges[node]) {
      const auto next = monitor.next(state, [&](std::size_t atom) {
        return edge.truths[static_cast<std::size_t>(std::ranges::lower_bound(graph.conditions, monitor.atoms[atom]) -
                                                    graph.conditions.begin())];
      });
      if (next == Monitor::State::Accepted) return true;
      if (seen.emplace(edge.target, next).second) pending.emplace_back(edge.target, next);
    }
  }
  return false;
}

class Comparison {
public:
  Comparison(Model model, Tally& tally) : model_(std::move(model)), tally_(tally), formulas_(goals_of(model_)) {}

  /// False if the model is too large for brute force.
  bool run() {
    const auto& x = model_.expressions;
    const Interpreter interpreter(model_, conditions_in(model_, formulas_));
    const auto found = interpreter.initial_error() ? std::nullopt : brute_force(interpreter, time_limit, most_steps);
    if (!found) return false;
    const auto proofs = prove_by_induction(context_, model_, formulas_);
    std::vector<ExprId> possible;
    for (std::size_t i = 0; i < formulas_.size(); ++i) {
      CAPTURE(i, proofs[i].explanation);
      const bool is_finite = is_finitely_decided(x, formulas_[i], true);
      const bool is_absent = is_finite && !can_be_shown(model_, formulas_[i], found->graph);
      CHECK((proofs[i].answer == Answer::Unknown || (proofs[i].answer == Answer::Absent && is_absent)));
      if (is_absent) ++tally_[proofs[i].answer == Answer::Absent ? "proved" : "not proved"];
      if (proofs[i].explanation.find("invariant") != std::string::npos) ++tally_["proved with invariants"];
      if (is_finite && !is_absent) possible.push_back(formulas_[i]);
    }
    compare_runs(possible);
    compare_errors(*found);
    compare_endless_stay(found->graph);
    return true;
  }

private:
  void compare_runs(const std::vector<ExprId>& possible) {
    const auto [runs, run_of_formula] = find_runs_by_unrolling(context_, model_, possible);
    const Encoding encoding(model_, {});
    const Replayer replayer(encoding, possible);
    for (std::size_t i = 0; i < possible.size(); ++i) {
      const auto run = run_of_formula[i];
      ++tally_[run ? "found" : "not found"];
      if (run) CHECK(replayer.run(runs[*run]).shows(possible[i]));
    }
  }

  void compare_errors(const BruteForce& found) {
    const bool is_sound = found.failing.empty() &&
                          std::ranges::none_of(found.graph.edges, [](const auto& edges) { return edges.empty(); });
    const bool is_proved = prove_free_of_errors(context_, model_).answer == Answer::Absent;
    if (is_sound) {
      ++tally_[is_proved ? "proved free of errors" : "not proved free of errors"];
      return;
    }
    CHECK(!is_proved);
    const auto trace = find_error_by_unrolling(context_, model_);
    if (!trace) {
      ++tally_["error not found"];
      return;
    }
    const Interpreter interpreter(model_);
    auto snapshot = interpreter.initial();
    StepResult last;
    for (const auto& inputs : trace->cycles) {
      REQUIRE(last.succeeded());
      last = interpreter.step(snapshot, inputs);
    }
    ++tally_[last.error ? "error found" : "dead end found"];
    CHECK(!last.refusal);
    if (last.error) return;
    for (const auto& inputs : all_inputs(model_)) REQUIRE(interpreter.step(snapshot, inputs).refusal);
  }

  void compare_endless_stay(const RunGraph& graph) {
    auto& x = model_.expressions;
    const auto risky = model_.in_subset(Subset::Risky);
    const auto formula = x.make(Op::Eventually, {x.make(Op::Always, {risky})});
    if (!accepts_some_run(build_buchi(x, formula), graph)) return;
    const auto lasso = find_endless_stay(context_, model_, risky);
    ++tally_[lasso ? "stay found" : "stay not found"];
    if (lasso) CHECK_NOTHROW(confirm_endless_run(model_, *lasso, formula));
  }

  Model model_;
  Tally& tally_;
  std::vector<ExprId> formulas_;
  Control control_;
  SearchContext context_{{}, control_};
};

Model imported_model(unsigned seed) {
  return model_from_files({{"m.dot", random_dot(seed, 6)}, {"m.sfm", R"(model Test
    import "m.dot"
    risky when reply == r0 and main.elapsed < 2 cycles
    assume event != e1 or not prev(event == e1)
    requirement R1: absence(main.s1 and prev(main.s2))
    requirement R2: precedence(main.s1, main.s3) after (reply == r1))"}},
                          "m.sfm");
}

/// A model with its mistakes, whose cues read notes.
struct Subject {
  explicit Subject(const std::string& text) : model(model_from(text)), book(model) {
    add_observed_goals(book, {all_goal_kinds.begin(), all_goal_kinds.end()}, 3);
    book.finish();
  }

  const Mutation& some_mutation(Dice& dice) const {
    return book.mistakes[book.goals[dice.below(book.goals.size())].mistake].mutation;
  }

  Model model;
  MistakeBook book;
};

} // namespace

TEST_CASE("The symbolic cycle does what the interpreter does", "[solver]") {
  const Control control;
  Session session(control, deadline_in(Seconds(600)));
  Tally tally;
  for (auto seed = first_seed(); seed < first_seed() + 150; ++seed) {
    INFO("seed " << seed << ":\nmodel Test\n" << random_model(seed));
    auto model = seed % 10 == 0 ? imported_model(seed) : model_from(random_model(seed));
    const auto formulas = goals_of(model);
    compare_cycles(model, conditions_in(model, formulas), seed, session, tally);
    if (seed % 3 != 0) continue;
    Subject subject(random_model(seed));
    std::vector<ExprId> notes;
    for (const auto note : subject.model.notes) notes.push_back(subject.model.has_value(note, 1));
    compare_cycles(subject.model, notes, seed, session, tally);
    // Only mutants keep the time or skip entry actions.
    Dice dice(seed);
    for (auto& machine : model.machines)
      for (auto& transition : machine.transitions) {
        transition.keeps_time = dice.one_in(2);
        transition.skips_entry = dice.one_in(2);
      }
    compare_cycles(model, conditions_in(model, formulas), seed, session, tally);
  }
  for (const std::string outcome : {"succeeded", "refused", "division by zero", "range error"}) {
    CAPTURE(outcome);
    CHECK(tally[outcome] > 10);
  }
}

TEST_CASE("Induction and unrolling give no answer that brute force contradicts, and leave little open", "[solver]") {
  Tally tally;
  auto seed = first_seed();
  for (int models = 0; models < 60; ++seed) {
    INFO("seed " << seed << ":\nmodel Test\n" << random_model(seed));
    if (Comparison(seed % 10 == 0 ? imported_model(seed) : model_from(random_model(seed)), tally).run()) ++models;
  }
  INFO(fmt::format("{}", tally));
  CHECK(tally["proved"] > 10 * tally["not proved"]);
  CHECK(tally["proved with invariants"] > 10);
  CHECK(tally["found"] > 50 * tally["not found"]);
  CHECK(tally["proved free of errors"] > 5 * tally["not proved free of errors"]);
  CHECK(tally["error found"] > 5 * tally["error not found"]);
  CHECK(tally["stay found"] > 5 * tally["stay not found"]);
}

TEST_CASE("Induction on twins proves only mutants that brute force finds equivalent, and most of those", "[solver]") {
  const Control control;
  const SearchContext context({}, control);
  Tally tally;
  auto seed = first_seed();
  for (int models = 0; models < 12; ++seed) {
    const auto text = random_model(seed) + "\noutput sign : bool = M0.S1 xor w\n";
    INFO("seed " << seed << ":\nmodel Test\n" << text);
    const auto plain = model_from(text);
    const Interpreter interpreter(plain);
    const auto runs = interpreter.initial_error() ? std::nullopt : brute_force(interpreter, time_limit, most_steps / 2);
    if (!runs || !runs->failing.empty()) continue;
    ++models;
    const Subject subject(text);
    Dice dice(seed);
    for (int mutants = 0; mutants < 8; ++mutants) {
      CAPTURE(mutants);
      const auto& mutation = subject.some_mutation(dice);
      const auto [twins, differ] = make_twins(subject.model, mutation);
      const bool is_proved = prove_by_induction(context, twins, std::array{differ})[0].answer == Answer::Absent;
      const bool can_differ = SideBySide(subject.model, mutation).can_differ();
      CHECK(!(is_proved && can_differ));
      const auto* const if_alike = is_proved ? "proved" : "not proved";
      ++tally[can_differ ? "differs" : if_alike];
    }
  }
  INFO(fmt::format("{}", tally));
  CHECK(tally["differs"] > 5);
  CHECK(tally["proved"] > 5 * tally["not proved"]);
}

} // namespace trapline::testing

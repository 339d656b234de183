// SPIN's answers for random models, against an exhaustive search with the interpreter and against other ways of asking.
#include "helpers/brute_force.hpp"
#include "helpers/catch.hpp"
#include "helpers/models.hpp"
#include "helpers/random_model.hpp"
#include "pipeline/generate.hpp"
#include "pipeline/section_runner.hpp"
#include "search/claim_search.hpp"

#include <fmt/format.h>

namespace trapline::testing {
namespace {

constexpr Value time_limit = longest_random_duration + 1;
constexpr std::size_t most_steps = 4000;

using Words = std::vector<Word>;
using Tally = std::map<std::string, int>;

Words joined(Row first, Row second = {}, Row third = {}) {
  Words words(first.begin(), first.end());
  words.insert(words.end(), second.begin(), second.end());
  words.insert(words.end(), third.begin(), third.end());
  return words;
}

/// What a search saw, in the encoding's terms.
struct Behaviour {
  std::set<Words> states;
  std::set<Words> cycles; ///< The source, the label and the target.
  std::set<Words> failing;
  std::set<Words> dead_ends;

  void add_state(const Words& state, bool fails, bool has_no_cycle) {
    states.insert(state);
    if (fails) failing.insert(state);
    if (has_no_cycle && !fails) dead_ends.insert(state);
  }
};

/// A fixed input is part of the state, but the search tries only one value of each of its classes.
Words without_merged_settings(const Encoding& encoding, Row state) {
  auto words = joined(state);
  for (const auto& [input, values, slew] : encoding.choices)
    if (encoding.keeps(input) && !values.empty() && std::ssize(values) < encoding.model.variables[input].range.size())
      words[static_cast<std::size_t>(std::ranges::find(encoding.kept, input) - encoding.kept.begin())] = 0;
  return words;
}

Behaviour seen_by_spin(const TargetSearch& search) {
  const auto& graph = search.graph();
  const auto state = [&](NodeId node) { return without_merged_settings(search.encoding(), graph.nodes[node]); };
  Behaviour seen;
  std::set<NodeId> failing;
  for (const auto& failure : search.exploration().failures) failing.insert(failure.source);
  for (const auto& edge : graph.edges())
    seen.cycles.insert(joined(state(edge.source), graph.labels[edge.label], state(edge.target)));
  for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
    const auto node = static_cast<NodeId>(index);
    seen.add_state(state(node), failing.contains(node), graph.leaving(node).empty());
  }
  return seen;
}

/// Adds goals to the search of a check, and looks at that search while it exists.
class Onlooker : public SectionUser {
public:
  explicit Onlooker(std::function<void(const SectionCheck&)> look) : look_(std::move(look)) {}

  Needs needs(SectionModel& part, std::span<const RequirementResult> results) override {
    auto goals = subset_goals(part.model);
    for (const auto& result : results)
      std::ranges::move(requirement_goals(part.model.requirements[result.requirement], result.property),
                        std::back_inserter(goals));
    return {.goals = std::move(goals), .needs_graph = true};
  }
  void use(SectionCheck& check) override { look_(check); }

private:
  std::function<void(const SectionCheck&)> look_;
};

class Comparison {
public:
  Comparison(Model model, unsigned seed, Tally& tally) : model_(std::move(model)), seed_(seed), tally_(tally) {}

  void run() {
    const auto report = check_sections(SearchContext({}, control_), model_, as_one_section(), {}, [&](std::size_t) {
      return std::make_unique<Onlooker>([&](const SectionCheck& check) { compare_search(check); });
    });
    REQUIRE(report.is_complete);
    if (report.errors.empty()) generate(report);
    for (const auto& result : report.requirements)
      CHECK((report.errors.empty() || result.verdict == Verdict::Violated || result.verdict == Verdict::Unknown));
  }

private:
  void compare_search(const SectionCheck& check) {
    for (const auto& target : check.search->targets()) formulas_.push_back(formula_of(model_, target));
    const auto graph = compare_graphs(*check.search, check.report);
    if (seed_ % 3 == 0) compare_with_unreduced(check);
    if (!check.report.errors.empty()) return;
    compare_findings(*check.search, graph);
    compare_verdicts(check.report, graph);
    compare_risky_stay(check.report.risky_stay, graph);
    compare_with_own_claim(*check.search);
  }

  RunGraph compare_graphs(const TargetSearch& search, const CheckReport& report) {
    const auto& encoding = search.encoding();
    auto probes = encoding.probes;
    for (const auto formula : formulas_) {
      const Tableau tableau(model_.expressions, formula);
      for (const auto atom : tableau.atoms())
        if (std::ranges::count(probes, atom) == 0) probes.push_back(atom);
    }
    Behaviour expected;
    const auto state = [&](const Snapshot& now) { return without_merged_settings(encoding, encoding.state_of(now)); };
    const auto note_cycle = [&](const Snapshot& before, const Snapshot& after) {
      expected.cycles.insert(joined(state(before), encoding.label_of(after), state(after)));
    };
    // Without reductions, SPIN's timers run on past every duration, and ours must follow.
    auto limit = time_limit;
    for (const auto machine : model_.machines.ids()) limit = std::max(limit, encoding.largest_cap(machine));
    auto found = brute_force(Interpreter(model_, probes), limit, SIZE_MAX, note_cycle).value_or(BruteForce{});
    for (std::size_t index = 0; index < found.states.size(); ++index)
      expected.add_state(state(found.states[index]), std::ranges::binary_search(found.failing, index),
                         found.graph.edges[index].empty());

    const auto seen = seen_by_spin(search);
    // The extra parentheses keep thousands of rows out of a failure's message.
    CHECK((seen.states == expected.states));
    CHECK((seen.cycles == expected.cycles));
    CHECK((seen.failing == expected.failing));
    CHECK((seen.dead_ends == expected.dead_ends));
    CHECK(report.errors.empty() == (expected.failing.empty() && expected.dead_ends.empty()));
    CHECK((report.errors.empty() || search.may_go_wrong()));
    for (const auto& error : report.errors)
      for (const auto* const kind : {"outside its range", "division by zero", "dead end"})
        if (error.mishap.message.find(kind) != std::string::npos) ++tally_[kind];
    for (const auto& choice : encoding.choices)
      if (choice.values.size() > 1 && std::ssize(choice.values) < model_.variables[choice.input].range.size())
        ++tally_["input classes"];
    return std::move(found.graph);
  }

  bool is_possible(ExprId formula, const RunGraph& graph) const {
    return accepts_some_run(build_buchi(model_.expressions, formula), graph);
  }

  void compare_findings(const TargetSearch& search, const RunGraph& graph) {
    for (std::size_t target = 0; target < formulas_.size(); ++target) {
      CAPTURE(target, search.finding(target).explanation);
      const bool possible = is_possible(formulas_[target], graph);
      CHECK(search.finding(target).answer == (possible ? Answer::Found : Answer::Absent));
      const std::string kind = search.cycle_targets().covers(target) ? "cycle" : "sequence";
      ++tally_[kind + (possible ? " found" : " absent")];
    }
  }

  void compare_verdicts(const CheckReport& report, const RunGraph& graph) {
    for (const auto& result : report.requirements) {
      CAPTURE(model_.requirements[result.requirement].id);
      auto expected = Verdict::Holds;
      if (result.property.activation && !is_possible(*result.property.activation, graph)) expected = Verdict::Vacuous;
      if (is_possible(model_.expressions.negation(result.property.formula), graph)) expected = Verdict::Violated;
      CHECK(name_of(result.verdict) == name_of(expected));
      ++tally_[std::string(name_of(expected))];
    }
  }

  void compare_risky_stay(const RiskyStay& stay, const RunGraph& graph) {
    auto& x = model_.expressions;
    const auto risky = model_.in_subset(Subset::Risky);
    const auto can_stay = [&](ExprId how) { return is_possible(x.make(Op::Eventually, {how}), graph); };
    const bool is_endless = can_stay(x.make(Op::Always, {risky}));
    CHECK(stay.bound == (is_endless ? RiskyStay::Bound::None : RiskyStay::Bound::Finite));
    ++tally_[is_endless ? "endless risk" : "bounded risk"];
    if (is_endless) return;
    CHECK(can_stay(x.make(Op::Lasts, {risky, x.cycles(stay.cycles)})));
    CHECK(!can_stay(x.make(Op::Lasts, {risky, x.cycles(stay.cycles + 1)})));
  }

  /// A program for each goal is slow, so each model samples one.
  void compare_with_own_claim(const TargetSearch& search) {
    const auto target = seed_ % formulas_.size();
    const auto alone =
        find_satisfying_runs(SearchContext({}, control_), model_, std::array{formulas_[target]}, {}).at(0);
    CAPTURE(target, alone.explanation);
    CHECK(alone.answer == search.finding(target).answer);
    ++tally_[alone.answer == Answer::Found ? "found alone" : "absent alone"];
  }

  void compare_with_unreduced(const SectionCheck& check) {
    const SearchContext context({.reduce = false}, control_);
    const auto targets = check.search->targets();
    TargetSearch plain(context, model_, {targets.begin(), targets.end()});
    plain.run({});
    compare_graphs(plain, check.report);
    // A never claim stops at an error, which it may meet before or after a match.
    if (!plain.exploration().failures.empty()) return;
    for (std::size_t target = 0; target < targets.size(); ++target) {
      CAPTURE(target);
      CHECK(plain.finding(target).answer == check.search->finding(target).answer);
    }
    ++tally_["unreduced"];
  }

  void generate(const CheckReport& report) {
    // A violated requirement would stop the generation.
    std::vector<Requirement> kept;
    for (const auto& result : report.requirements)
      if (result.verdict != Verdict::Violated) kept.push_back(model_.requirements[result.requirement]);
    model_.requirements = kept;
    const GenerateOptions options{
        .kinds = {GoalKind::Requirements, GoalKind::Subsets, GoalKind::States, GoalKind::Transitions}};
    const auto suite = generate_suite(model_, options, control_).suite.value_or(Suite{});
    CHECK(!suite.tests.empty());
    for (const auto& goal : suite.goals) {
      CAPTURE(goal.id, goal.explanation);
      if (model_.idling() == model_.expressions.truth(false)) CHECK(goal.status != GoalStatus::Unknown);
      ++tally_[std::string(name_of(goal.status))];
    }
  }

  Control control_;
  Model model_;
  unsigned seed_;
  Tally& tally_;
  std::vector<ExprId> formulas_; ///< One for each of the search's targets.
};

void compare(Model model, unsigned seed, Tally& tally) {
  try {
    Comparison(std::move(model), seed, tally).run();
  } catch (const std::runtime_error& error) {
    // Some builds of Catch2 do not show an exception's text.
    FAIL_CHECK(error.what());
  }
}

bool is_worth_searching(const std::string& text) {
  const auto model = model_from(text);
  const Interpreter interpreter(model);
  return !interpreter.initial_error() && brute_force(interpreter, time_limit, most_steps);
}

void compare_models_from(unsigned seed) {
  Tally tally;
  for (int models = 0; models < 125; ++seed) {
    const auto text = random_model(seed);
    INFO("seed " << seed << ":\nmodel Test\n" << text);
    if (!is_worth_searching(text)) continue;
    ++models;
    compare(model_from(text), seed, tally);
  }
  for (const std::string outcome :
       {"holds", "violated", "vacuous", "outside its range", "division by zero", "dead end", "cycle found",
        "cycle absent", "sequence found", "sequence absent", "found alone", "absent alone", "endless risk",
        "bounded risk", "input classes", "unreduced", "covered", "unreachable"}) {
    CAPTURE(outcome);
    CHECK(tally[outcome] > 0);
  }
}

} // namespace

TEST_CASE("Random models 1 to 125 get the answers that brute force gives", "[random_1]") { compare_models_from(1000); }
TEST_CASE("Random models 126 to 250 get the answers that brute force gives", "[random_2]") {
  compare_models_from(2000);
}
TEST_CASE("Random models 251 to 375 get the answers that brute force gives", "[random_3]") {
  compare_models_from(3000);
}
TEST_CASE("Random models 376 to 500 get the answers that brute force gives", "[random_4]") {
  compare_models_from(4000);
}

TEST_CASE("Imported machines, as statements and as tables, get the answers that brute force gives", "[search]") {
  Tally tally;
  for (unsigned seed = 0; seed < 24; ++seed) {
    const Files files{{"m.dot", random_dot(seed, seed % 2 == 0 ? 6 : 90)}, {"m.sfm", R"(model Test
      import "m.dot"
      output late : bool = main.elapsed >= 2 cycles
      risky when reply == r0
      requirement R1: response(event == e0, reply == r1 or late)
      requirement R2: absence(main.s1 and prev(main.s2))
      requirement R3: precedence(main.s1, main.s3) after (reply == r1)
      )" + std::string(seed % 5 == 0 ? "assume event != e1 or not prev(event == e1)" : "")}};
    INFO("seed " << seed << ":\n" << files.at("m.dot"));
    compare(model_from_files(files, "m.sfm"), seed, tally);
  }
  CHECK(tally["holds"] > 0);
  CHECK(tally["violated"] > 0);
}

TEST_CASE("Limits on an input's change, in any spelling, get the answers that brute force gives", "[search]") {
  Tally tally;
  for (const std::string limit :
       {"abs(n - prev(n)) <= 2", "abs(prev(n) - n) < 2", "3 > abs(n - prev(n) + 1)",
        "n <= prev(n) + 1 and n >= prev(n) - 3", "n - prev(n) < 3\nassume prev(n) - n < 1",
        "n + 1 > prev(n) and prev(n) + 2 >= n and (a or n != 3)", "abs(change) <= 1",
        "n > prev(n) and n <= prev(n) + 2", "abs(n - prev(n)) <= 0", "abs(n - prev(n)) <= -1", "abs(n - prev(n)) >= 2",
        "n <= prev(n) + 1", "a or abs(n - prev(n)) <= 1", "not (abs(n - prev(n)) <= 1 and a)",
        "abs(n - prev(prev(n))) <= 1", "abs(n + n - prev(n)) <= 2", "abs(n - prev(n)) <= (if a then 1 else 3)",
        "abs(n) <= prev(n) + 2 and n >= prev(n) - 1", "6 / (n - 5) < 9\nassume abs(n - prev(n)) <= 1"}) {
    INFO(limit);
    compare(model_from(R"(input a : bool
      input n : -3..6 := 1
      define change = n - prev(n)
      output hot : bool = M.Hot
      machine M { initial state Cold risky state Hot  Cold -> Hot when n > 4  Hot -> Cold when n < 0 and a }
      requirement R1: absence(hot and prev(n) < 2 and not prev(hot))
      requirement R2: response(n == -3, not hot)
      assume )" + limit),
            0, tally);
  }
  for (const std::string outcome : {"holds", "violated", "dead end", "division by zero", "unreduced"}) {
    CAPTURE(outcome);
    CHECK(tally[outcome] > 0);
  }
}

TEST_CASE("Models at the edges of the encoding get the answers that brute force gives", "[search]") {
  std::string long_cycle = "input a, b : bool\nvar v : 0..2\nmachine M {\ninitial state S0\n";
  for (int state = 1; state < 270; ++state)
    long_cycle += fmt::format("state S{0} {{ v := {1} }}\nS{2} -> S{0} when a\nS{0} -> S0 when b and v == 1\n", state,
                              state % 3, state - 1);
  long_cycle += "}\nrequirement R1: response(M.S1 and not a and b, M.S0)\nrequirement R2: response(a, v == 0)\n";
  std::string many_probes = "input n : 0..40\n";
  for (int value = 0; value < 40; ++value)
    many_probes += fmt::format("requirement R{0}: absence(n == {0} and prev(n > 20) and n mod 3 == 0)\n", value);

  const std::string no_inputs = R"(output on : bool = M.On
    machine M { initial state Off state On  Off -> On when elapsed >= 3 cycles  On -> Off }
    requirement R1: ltl always eventually on
    requirement R2: ltl eventually always on)";
  const std::string widest_inputs = R"(input n : 2147483645..2147483647
    input m : -2147483648..-2147483646
    output o : -9..9 = (n - m) mod 7
    requirement R1: absence(m / -1 > n and prev(m) * n < 0)
    requirement R2: response(-m > n, abs(m) > 0))";
  const std::string past_byte_and_short = R"(input a : bool
    var x : 254..257
    var y : -32769..-32767 := -32767
    machine M { initial state S  S -> stay when a and x < 257 { x := x + 1; y := max(-32769, y - 1) } }
    requirement R1: absence(x == 256 and y == -32769)
    requirement R2: response(x > 255, y < -32768))";
  const std::string memories_in_a_pattern = R"(input a, b : bool
    machine M { initial state S  S -> S when b and elapsed > 2 cycles }
    pattern calm(P, D : duration) { formula always (rise(P) and M.elapsed > D implies next not held(P, D)) }
    requirement R1: calm(a, 1 cycles)
    requirement R2: calm(a, 2 cycles) after (b) until (fall(b)))";

  Tally tally;
  for (const auto& text :
       {long_cycle, many_probes, no_inputs, widest_inputs, past_byte_and_short, memories_in_a_pattern}) {
    INFO(text);
    compare(model_from(text), 0, tally);
  }
  CHECK(tally["unreduced"] == 6);
}

} // namespace trapline::testing

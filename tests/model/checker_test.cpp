#include "helpers/mistakes.hpp"
#include "helpers/random_model.hpp"
#include "model/printer.hpp"

#include <fmt/format.h>

namespace trapline::testing {
namespace {

constexpr const char* preamble = R"(cycle 10 ms
type Lamp = {off, red}
input a, b : bool
input speed : 0..100
output lamp : Lamp
output run : bool = Drive.Running
machine Drive { initial state Stopped state Running }
)";

/// What an expression is, whichever way `and`, `or`, `min` and `max` are grouped.
std::string structure(const Expressions& x, ExprId id, std::optional<Op> parent = {}) {
  const auto node = x[id];
  if (node.op == Op::Negate && x[node.operand[0]].op == Op::Constant) return std::to_string(-x[node.operand[0]].value);
  if (node.op == Op::Constant) return std::to_string(node.value);
  std::string operands;
  for (const auto operand : node.operands()) operands += " " + structure(x, operand, node.op);
  const bool regroups = node.op == Op::And || node.op == Op::Or || node.op == Op::Min || node.op == Op::Max;
  if (regroups && parent == node.op) return operands.substr(1);
  return fmt::format("({}:{}{})", index_of(node.op), node.op == Op::Read ? node.value : 0, operands);
}

} // namespace

TEST_CASE("A name that is unknown, declared twice or circular is reported with its place and a hint", "[model]") {
  check_mistakes(preamble, {
                               {"assume @sped > 3", "'sped' is not declared", "did you mean 'speed'?"},
                               {"assume @Running", "not declared", "'Drive.Running'"},
                               {"assume @Drive", "is a machine", "Drive.STATE"},
                               {"assume Drive.@Runing", "has no state 'Runing'", "'Running'"},
                               {"assume @Driv.Running", "no machine 'Driv'", "'Drive'"},
                               {"assume lamp == @green", "'green' is not declared", "off, red"},
                               {"assume @rising(a)", "no function 'rising'", "rise"},
                               {"input c : @boolean", "not a type", "'bool'"},
                               {"var @speed : bool", "declared twice", "test.sfm:5:7"},
                               {"var @red : bool", "also a literal", "rename"},
                               {"type T = {x, y, @x}", "declared twice", ""},
                               {"machine @Drive { initial state S }", "declared twice", ""},
                               {"define x = y\ndefine y = @x", "itself", ""},
                               {"type U = {off, on}\nassume @off == off", "several types", "signal"},
                           });
}

TEST_CASE("Types do not mix", "[model]") {
  check_mistakes(preamble, {
                               {"assume @speed", "expected a condition", "speed == ..."},
                               {"assume a == @1", "expected a condition", "'true' or 'false'"},
                               {"assume speed + @a > 1", "expected a number", "if a then 1 else 0"},
                               {"assume lamp == @1", "a value of Lamp", "do not mix"},
                               {"assume lamp @< red", "compares numbers or durations", "'=='"},
                               {"assume held(a, @50)", "expected a duration", "'50 ms'"},
                               {"assume held(a, 10 ms * @10 ms)", "expected a number", ""},
                               {"assume held(a, @15 ms)", "not a whole number of cycles", "10 ms and 20 ms"},
                               {"const D = @1.5 cycles", "not a whole number", "cannot be split"},
                               {"assume @held(a)", "too few arguments", "held(condition, duration)"},
                           });
  check_mistakes("", {{"const D = @5 ms", "needs a cycle time", "cycle 10 ms"},
                      {"cycle @10", "needs a unit", ""},
                      {"cycle @0 ms", "zero", ""}});
}

TEST_CASE("Declarations are checked", "[model]") {
  check_mistakes(preamble, {
                               {"var n : @5..1", "is empty", "lower end"},
                               {"var n : @0..0x80000000", "32-bit", ""},
                               {"var n : 0..3 := @4", "outside the range 0..3", ""},
                               {"var n : 0..@speed", "not a constant", "const"},
                               {"const C = 1 @/ 0", "division by zero", ""},
                               {"const C = @99999999999999999999", "too many digits", "64 bits"},
                               {"var n : bool @fixed", "only an input", ""},
                               {"var n : bool = @a", "only an output", "':='"},
                               {"cycle @20 ms", "already 10 ms", ""},
                               {"assume speed * 4000000000 @* 4000000000 > 0", "64 bits", "narrow"},
                           });
}

TEST_CASE("Machines are checked", "[model]") {
  check_mistakes(preamble, {
                               {"machine @M { state S }", "no initial state", "initial state S"},
                               {"machine M { initial state S initial state @T }", "two initial states", "'S'"},
                               {"machine M { initial state S state @S }", "declared twice", ""},
                               {"machine M { initial risky @failsafe state S }", "two subsets", ""},
                               {"machine M { initial state S  S -> @Elsewhere }", "no state 'Elsewhere'", "S"},
                               {"machine M { initial state S  @any except S -> S }", "excepts every state", ""},
                               {"machine M { initial state S  go: S -> S  @go: S -> S }", "declared twice", ""},
                               {"machine M { initial state S { @a := true } }", "is an input", ""},
                               {"machine M { initial state S { @run := true } }", "defined with '='", ""},
                               {"var v : bool\nmachine M { initial state S { @v := any } }", "only an output", ""},
                               {"machine M { initial state S { lamp := any } }\nassume @lamp == red",
                                "nothing may read it", "'var'"},
                           });
}

TEST_CASE("elapsed and the subsets stand only where the language allows", "[model]") {
  check_mistakes(preamble,
                 {
                     {"assume @elapsed > 10 ms", "needs the machine's name", "Drive.elapsed"},
                     {"assume @Drive.elapsed + 10 ms > 20 ms", "only be compared", ""},
                     {"assume Drive.elapsed @> Drive.elapsed", "another 'elapsed'", ""},
                     {"assume prev(@Drive.elapsed > 10 ms)", "inside 'prev'", ""},
                     {"define t = Drive.elapsed\nassume prev(@t) > 10 ms", "only be compared", ""},
                     {"output o : bool = @subset.risky", "an output cannot read the subset", ""},
                     {"risky when @subset.normal", "cannot read the subset", ""},
                     {"define d = subset.risky\nmachine M { initial state S  S -> S when @d }", "a machine cannot", ""},
                     {"assume subset.@safe", "no subset 'safe'", "failsafe"},
                 });
}

TEST_CASE("Requirements and patterns are checked", "[model]") {
  check_mistakes(preamble, {
                               {"requirement R: @absense(a)", "no pattern 'absense'", "'absence'"},
                               {"requirement R: @always(a)", "no pattern", "'ltl'"},
                               {"requirement R: @response(a)", "takes 2 arguments, not 1", "response(P, S)"},
                               {"requirement R sil @5: absence(a)", "1, 2, 3 or 4", ""},
                               {"requirement R: absence(a)\nrequirement @R: absence(b)", "declared twice", ""},
                               {"requirement R: bounded_existence(a, @speed)", "not a constant", ""},
                               {"requirement R: bounded_existence(a, @1000)", "above the limit", "'var'"},
                               {"requirement R: response_within(a, b, @-10 ms)", "negative", ""},
                               {"requirement R: ltl prev(@always a)", "temporal formula cannot stand here", ""},
                               {"pattern @absence(P) { formula P }", "built-in", "another name"},
                               {"pattern @p(P) { trigger P }", "one 'formula'", ""},
                               {"pattern p(P : @time) { formula true }", "not a kind of parameter", "duration"},
                               {"pattern p(P) { formula P reading @\"{X}\" }", "'{X}'", ""},
                               {"pattern p(P) { formula P witness w \"\": @always P }", "no finite test", "eventually"},
                           });
}

TEST_CASE("One run reports several mistakes, in file order, and none that merely follows from another", "[model]") {
  const auto found = mistakes_in(R"(assume broken and missing
    define broken = 1 + true
    output o : bool = broken
    machine M { initial state S  S -> T when 3 })");
  std::vector<int> lines;
  std::ranges::transform(found, std::back_inserter(lines), &Diagnostic::line);
  CHECK(lines == std::vector{2, 3, 5, 5});
}

TEST_CASE("Definitions that grow too deep or too large are refused", "[model]") {
  const auto chain = [](int length, const std::string& form, bool forwards) {
    std::string text = "input d0 : bool\n";
    for (int i = 1; i <= length; ++i) {
      const auto n = forwards ? i : length + 1 - i;
      text += fmt::format(fmt::runtime("define d{0} = " + form + "\n"), n, n - 1);
    }
    return mistakes_in(text);
  };
  CHECK(chain(100, "not d{1}", false).empty());
  for (const auto& found :
       {chain(5000, "not d{1}", true), chain(5000, "not d{1}", false), chain(80, "d{1} xor d{1}", true)}) {
    REQUIRE(!found.empty());
    CHECK_CONTAINS(found[0].message, "with its definitions written out");
  }
}

TEST_CASE("The printer uses the user's names, and parentheses where a reader needs them", "[model]") {
  for (const std::string text :
       {"a and (b or run)", "not (a and b)", "(a implies b) implies a", "a or (b and run)", "speed - (1 - speed) > 0",
        "rise(a) and held(b, 50 ms)", "Drive.Running and Drive.elapsed >= 20 ms", "lamp == red", "subset.risky",
        "always (a implies eventually b)", "(a until b) until a", "`two words` or `if`"}) {
    const auto model = model_from(preamble + ("input `two words`, `if` : bool\nrequirement R: ltl " + text));
    CHECK(to_text(model, model.requirements[0].arguments[0]) == text);
  }
}

TEST_CASE("What the printer writes reads back as the same expression", "[model]") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    auto text = random_model(seed);
    const auto first = model_from(text);
    std::vector<ExprId> written;
    for (const auto& condition : first.evaluated())
      if (first.expressions[condition.expr].type == bool_type) written.push_back(condition.expr);
    for (const auto& requirement : first.requirements) written.push_back(requirement.arguments[0]);
    for (std::size_t i = 0; i < written.size(); ++i)
      text += fmt::format("requirement Again{}: ltl {}\n", i, to_text(first, written[i]));
    INFO(text);
    const auto second = model_from(text);
    for (std::size_t i = 0; i < written.size(); ++i) {
      INFO(to_text(first, written[i]));
      REQUIRE(structure(second.expressions, second.requirements[first.requirements.size() + i].arguments[0]) ==
              structure(first.expressions, written[i]));
    }
  }
}

} // namespace trapline::testing

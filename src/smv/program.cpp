#include "smv/program.hpp"

#include "goals/goal.hpp"
#include "logic/monitor.hpp"
#include "smv/cycle.hpp"
#include "support/templates.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace trapline::smv {
namespace {

std::vector<ExprId> probes_of(const Expressions& x, std::span<const Specification> specifications) {
  std::vector<ExprId> probes;
  for (const auto& each : specifications) std::ranges::copy(x.state_parts(each.formula), std::back_inserter(probes));
  return probes;
}

/// Beyond this, NuSMV's search for fair cycles is far slower than an invariant on a monitor.
bool has_long_deadline(const Expressions& x, ExprId formula) {
  constexpr Value longest_short = 8;
  return std::ranges::any_of(x.reachable(std::array{formula}), [&](ExprId id) {
    return (x[id].op == Op::Within || x[id].op == Op::Lasts) && x[x[id].operand[1]].range.low > longest_short;
  });
}

class ProgramWriter {
public:
  ProgramWriter(const Model& model, std::span<const Specification> specifications, Runs runs)
      : x_(model.expressions), runs_(runs), watched_(reserve_watched()),
        cycle_(module_, model, probes_of(x_, specifications)) {
    add_invariant(label("no_", "errors"), cycle_.fails(), "");
    for (const auto& specification : specifications) add(specification);
    module_.declare(watched_, fmt::format("FROZENVAR {} : 0..{};\n", watched_, monitors_));
  }

  std::string text() const { return module_.text(); }

private:
  /// Picks the one monitor that runs, so that their costs add and do not multiply. It comes first in the BDDs.
  std::string reserve_watched() {
    auto name = module_.new_name("__", "watched");
    module_.declare(name, "");
    return name;
  }

  void add(const Specification& specification) {
    const auto name = label(specification.meaning + "_", specification.id);
    const auto comment = " -- " + printable(specification.id);
    if (const auto condition = awaited_condition(x_, specification.formula)) {
      add_invariant(name, cycle_.observed(*condition), comment);
    } else if (const auto monitor = monitor_for(specification.formula)) {
      add_invariant(name, accepts(*monitor), comment);
    } else {
      deadlines_.clear();
      premises_ = name;
      const auto formula = ltl(specification.formula);
      module_.add_line(fmt::format("LTLSPEC {} -> !{}{}", premises_, formula, comment));
    }
  }

  void add_invariant(const std::string& name, const Term& counterexample, std::string_view comment) {
    module_.add_line(
        fmt::format("INVARSPEC {} -> {}{}", name, on_one_line(Operators::negation(counterexample)), comment));
  }

  /// NuSMV prints a specification's formula and not its NAME, so a premise that is always true carries the name.
  std::string label(std::string_view meaning, std::string_view id) {
    return fmt::format("{} != {}", module_.new_constant(meaning, id), no_label_);
  }

  /// NuSMV would print a case on many lines, between the label and the verdict.
  std::string on_one_line(const Term& condition) {
    return condition.text.find("esac") == std::string::npos ? condition.text : module_.named(condition.text);
  }

  std::optional<Monitor> monitor_for(ExprId formula) const {
    if (runs_ == Runs::MayEnd) return build_monitor(x_, formula);
    if (!is_finitely_decided(x_, formula, true) || !has_long_deadline(x_, formula)) return std::nullopt;
    try {
      return build_monitor(x_, formula);
    } catch (const FormulaTooComplex&) {
      return std::nullopt;
    }
  }

  /// A step to a later state is written as a sum, so that all the states that count a deadline down read the same.
  Term successor(const Monitor& monitor, Monitor::Link link, const Term& variable, Value state) {
    if (link < 0) return ~link > state ? operators_.calculate(Op::Add, variable, number(~link - state)) : number(~link);
    const auto& branch = monitor.branches[static_cast<std::size_t>(link)];
    const auto condition = cycle_.observed(monitor.atoms[static_cast<std::size_t>(branch.atom)]);
    const auto if_true = successor(monitor, branch.if_true, variable, state);
    return operators_.select({{condition, if_true}}, successor(monitor, branch.if_false, variable, state));
  }

  Term accepts(const Monitor& monitor) {
    const Interval states{0, static_cast<Value>(monitor.entries.size()) - 1};
    const Term variable{module_.new_name("__", "monitor"), states};
    module_.declare(variable.text, fmt::format("VAR {} : {};\n", variable.text, word_type(states)));
    std::vector<Operators::Arm> arms;
    for (const auto id : monitor.entries.ids()) {
      const auto state = static_cast<Value>(id);
      auto next = successor(monitor, monitor.entries[id], variable, state);
      if (!arms.empty() && arms.back().second == next) arms.pop_back();
      arms.emplace_back(operators_.compare(Op::LessEqual, variable, number(state)), std::move(next));
    }
    const auto number_of = [](Monitor::State state) { return number(static_cast<Value>(state)); };
    const auto next = operators_.narrowed(operators_.select(std::move(arms), number_of(Monitor::State::Dead)), states);
    const Term is_watched{fmt::format("({} = {})", watched_, ++monitors_)};
    const auto first =
        operators_.select({{is_watched, number_of(Monitor::State::Start)}}, number_of(Monitor::State::Dead));
    module_.declare(variable.text, fmt::format("ASSIGN init({0}) := {1}; next({0}) := {2};\n", variable.text,
                                               converted(first, states), next.text));
    return operators_.compare(Op::Equal, next, number_of(Monitor::State::Accepted));
  }

  /// A free variable guesses how many cycles away `awaited` is, and a premise admits only the right guess.
  std::string within(const std::string& awaited, Value cycles, const std::string& meanwhile) {
    if (cycles <= 0) return cycles == 0 ? awaited : never.text;
    const auto [entry, added] = deadlines_.try_emplace({awaited, cycles, meanwhile});
    if (!added) return entry->second;
    const Interval range{0, cycles + 1};
    const auto word = [&](Value value) { return converted(number(value), range); };
    const auto name = module_.new_name("__", "distance");
    module_.declare(name, fmt::format("VAR {} : {};\n", name, word_type(range)));
    premises_ += fmt::format(" & G (({a} -> {d} = {zero}) & (!{a} & !{c} -> {d} = {late}) & "
                             "(!{a} & {c} -> {d} = (next({d}) >= {late} ? {late} : next({d}) + {one})))",
                             fmt::arg("a", awaited), fmt::arg("c", meanwhile), fmt::arg("d", name),
                             fmt::arg("zero", word(0)), fmt::arg("one", word(1)), fmt::arg("late", word(cycles + 1)));
    return entry->second = fmt::format("({} <= {})", name, word(cycles));
  }

  std::string ltl(ExprId id) {
    const auto node = x_[id];
    if (!node.traits.temporal) return on_one_line(cycle_.observed(id));
    auto a = ltl(node.operand[0]);
    const auto bound = [&] { return x_[node.operand[1]].range.low; };
    const auto infix = [&](std::string_view sign) { return fmt::format("({} {} {})", a, sign, ltl(node.operand[1])); };
    switch (node.op) {
    case Op::Not: return "!" + a;
    case Op::Always: return fmt::format("(G {})", a);
    case Op::Eventually: return fmt::format("(F {})", a);
    case Op::Next: return fmt::format("(X {})", a);
    case Op::And: return infix("&");
    case Op::Or: return infix("|");
    case Op::Xor: return infix("xor");
    case Op::Implies: return infix("->");
    case Op::Until: return infix("U");
    case Op::WeakUntil: return fmt::format("({1} V ({0} | {1}))", a, ltl(node.operand[1]));
    case Op::Within: return within(a, bound(), ltl(node.operand[2]));
    case Op::Lasts: return "!" + within("!" + a, bound() - 1, always.text);
    case Op::Named:
    case Op::Atom: return a;
    default: throw std::logic_error("a formula has an operator that SMV lacks");
    }
  }

  const Expressions& x_;
  Runs runs_;
  Module module_;
  Operators operators_{module_};
  std::string no_label_ = module_.new_constant("__", "none");
  std::string watched_;
  Cycle cycle_;
  int monitors_ = 0;
  // Of the formula that is being written:
  std::map<std::tuple<std::string, Value, std::string>, std::string> deadlines_;
  std::string premises_;
};

} // namespace

std::string write_program(const Model& model, std::span<const Specification> specifications, Runs runs) {
  return fmt::format(fmt::runtime(template_text("smv/header.txt")), fmt::arg("model", printable(model.name))) +
         ProgramWriter(model, specifications, runs).text();
}

} // namespace trapline::smv

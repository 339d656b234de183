// The part of ExpressionChecker that types operators and functions.
#include "model/expression_checker.hpp"
#include "model/printer.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

Op operator_named(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, Op>, 22> operators{{
      {"and", Op::And},
      {"or", Op::Or},
      {"not", Op::Not},
      {"xor", Op::Xor},
      {"implies", Op::Implies},
      {"==", Op::Equal},
      {"!=", Op::NotEqual},
      {"<", Op::Less},
      {"<=", Op::LessEqual},
      {">", Op::Greater},
      {">=", Op::GreaterEqual},
      {"+", Op::Add},
      {"-", Op::Subtract},
      {"*", Op::Multiply},
      {"/", Op::Divide},
      {"mod", Op::Modulo},
      {"if", Op::If},
      {"always", Op::Always},
      {"next", Op::Next},
      {"until", Op::Until},
      {"eventually", Op::Eventually},
      {"weak_until", Op::WeakUntil},
  }};
  return std::ranges::find(operators, word, &std::pair<std::string_view, Op>::first)->second;
}

const ast::Expr* find_elapsed(const ast::Expr& expr) {
  if (expr.kind == ast::ExprKind::Elapsed) return &expr;
  for (const auto& operand : expr.operands)
    if (const auto* const found = find_elapsed(operand)) return found;
  return nullptr;
}

} // namespace

ExprId ExpressionChecker::operation(const ast::Expr& expr, std::optional<Type> hint) {
  if (expr.text == "in") return membership(expr);
  const auto op = operator_named(expr.text);
  if (op == Op::If) return choice(expr, hint);
  if (is_connective(op) || op >= Op::Always) return logical(expr, op);
  if (is_comparison(op)) return comparison(expr, op);
  if (expr.operands.size() == 1) return expressions_.make(Op::Negate, {numeric(expr.operands[0])});
  return arithmetic(expr, op);
}

ExprId ExpressionChecker::logical(const ast::Expr& expr, Op op) {
  std::vector<ExprId> operands;
  for (const auto& operand : expr.operands) symbols_.attempt([&] { operands.push_back(condition(operand)); });
  if (operands.size() != expr.operands.size()) throw AlreadyReported{};
  return op == Op::And || op == Op::Or ? expressions_.join(op, operands) : expressions_.make(op, operands);
}

std::pair<ExprId, ExprId> ExpressionChecker::matching(const ast::Expr& left, const ast::Expr& right,
                                                      std::optional<Type> hint) {
  const bool right_decides = needs_hint(left) && !needs_hint(right);
  const auto& second_expr = right_decides ? left : right;
  const auto first = infer(right_decides ? right : left, hint);
  const auto second = infer(second_expr, expressions_[first].type);
  expect(second, expressions_[first].type, second_expr);
  auto both = right_decides ? std::array{second, first} : std::array{first, second};
  align(both, second_expr.where);
  return {both[0], both[1]};
}

ExprId ExpressionChecker::comparison(const ast::Expr& expr, Op op) {
  const auto [left, right] = matching(expr.operands[0], expr.operands[1], {});
  const auto type = expressions_[left].type;
  if (op != Op::Equal && op != Op::NotEqual && type != integer_type && type != duration_type)
    symbols_.fail(expr.where,
                  fmt::format("'{}' compares numbers or durations, but '{}' is {}", expr.text, to_text(model_, left),
                              type_text(model_, type)),
                  "use '==', '!=' or 'in {...}'");
  if (is_elapsed(left) && is_elapsed(right))
    symbols_.fail(expr.where, "'elapsed' can only be compared with a duration, not with another 'elapsed'");
  if (!expressions_[left].traits.temporal && !expressions_[right].traits.temporal)
    return expressions_.make(op, {left, right});
  const auto differ = expressions_.make(Op::Xor, {left, right});
  return op == Op::Equal ? expressions_.negation(differ) : differ;
}

ExprId ExpressionChecker::membership(const ast::Expr& expr) {
  const auto& subject = expr.operands[0];
  const auto members = std::span(expr.operands).subspan(1);
  const auto machine =
      subject.kind == ast::ExprKind::Reference ? symbols_.machines.find(subject.text) : symbols_.machines.end();
  std::vector<ExprId> tests;
  if (machine != symbols_.machines.end() &&
      (!symbols_.values.contains(subject.text) || machine->second.states.contains(members[0].text))) {
    for (const auto& member : members) {
      if (member.kind != ast::ExprKind::Reference)
        symbols_.fail(member.where, "expected the name of a state",
                      fmt::format("for example: {} in {{A, B}}", subject.text));
      const auto state = symbols_.state(machine->second, {member.text, member.where});
      tests.push_back(model_.has_value(model_.machines[machine->second.id].state, static_cast<Value>(state)));
    }
  } else {
    const auto value = needs_hint(subject) ? matching(subject, members[0], {}).first : infer(subject);
    if (expressions_[value].traits.temporal) plain(subject);
    const auto type = expressions_[value].type;
    for (const auto& member : members) {
      std::array sides{value, plain(member, type)};
      expect(sides[1], type, member);
      align(sides, member.where);
      tests.push_back(expressions_.make(Op::Equal, sides));
    }
  }
  return expressions_.join(Op::Or, tests);
}

ExprId ExpressionChecker::arithmetic(const ast::Expr& expr, Op op) {
  const auto left = numeric(expr.operands[0]);
  const auto right = numeric(expr.operands[1]);
  const auto type = expressions_[left].type;
  if (op == Op::Divide && type == duration_type && expressions_[right].type == integer_type)
    symbols_.fail(expr.where, "a duration cannot be divided by a number",
                  "name the shorter duration, and multiply that");
  if (op != Op::Multiply || type == duration_type)
    expect(right, op == Op::Multiply ? integer_type : type, expr.operands[1]);
  if (step_of(left).is_decimal() || step_of(right).is_decimal()) return decimal_arithmetic(expr, op, {left, right});
  return expressions_.make(op, {left, right});
}

ExprId ExpressionChecker::choice(const ast::Expr& expr, std::optional<Type> hint) {
  const auto test = condition(expr.operands[0]);
  const auto [yes, no] = matching(expr.operands[1], expr.operands[2], hint);
  if (is_elapsed(yes) || is_elapsed(no)) plain(expr.operands[is_elapsed(yes) ? 1 : 2]);
  const auto result = expressions_.make(Op::If, {test, yes, no});
  if (!expressions_[result].traits.temporal) return result;
  if (expressions_[yes].type != bool_type) plain(expr.operands[0]);
  return expressions_.either(expressions_.both(test, yes), expressions_.both(expressions_.negation(test), no));
}

void ExpressionChecker::require_arguments(const ast::Expr& call, std::size_t least, std::size_t most,
                                          std::string_view usage) {
  if (call.operands.size() < least || call.operands.size() > most)
    symbols_.fail(call.where,
                  fmt::format("'{}' has too {} arguments", call.text, call.operands.size() < least ? "few" : "many"),
                  fmt::format("write {}({})", call.text, usage));
}

ExprId ExpressionChecker::call(const ast::Expr& expr, std::optional<Type> hint) {
  const auto& name = expr.text;
  if (name == "prev" || name == "rise" || name == "fall" || name == "changed" || name == "held")
    return remembering_call(expr, hint);
  if (context_.temporal && (name == "within" || name == "lasts" || name == "occurs")) return temporal_call(expr);
  for (const auto rounding : all_roundings)
    if (name == name_of(rounding)) return rounding_call(expr, rounding);
  if (name == "abs") {
    require_arguments(expr, 1, 1, "x");
    return expressions_.make(Op::Abs, {numeric(expr.operands[0])});
  }
  if (name == "always" || name == "eventually" || name == "next")
    symbols_.fail(expr.where, fmt::format("'{}' is a temporal word, which needs 'ltl'", name),
                  "for example: requirement R1: ltl always (a implies eventually b)");
  if (name != "min" && name != "max")
    symbols_.fail(expr.where, fmt::format("there is no function '{}'", name),
                  suggest_or_list(
                      name, {"abs", "min", "max", "round", "floor", "ceil", "prev", "rise", "fall", "changed", "held"},
                      "the functions are"));
  require_arguments(expr, 2, SIZE_MAX, "x, y");
  std::vector operands{numeric(expr.operands[0])};
  for (const auto& operand : std::span(expr.operands).subspan(1)) {
    operands.push_back(plain(operand));
    expect(operands.back(), expressions_[operands[0]].type, operand);
  }
  align(operands, expr.where);
  return expressions_.join(name == "min" ? Op::Min : Op::Max, operands);
}

ExprId ExpressionChecker::remembering_call(const ast::Expr& expr, std::optional<Type> hint) {
  const auto& name = expr.text;
  const std::size_t arity = name == "held" ? 2 : 1;
  require_arguments(expr, arity, arity, name == "held" ? "condition, duration" : "x");
  const auto& argument = expr.operands[0];
  if (const auto* const timer = find_elapsed(argument); timer != nullptr && name != "held")
    symbols_.fail(timer->where, fmt::format("'elapsed' cannot stand inside '{}'", name),
                  "to catch the cycle in which a time runs out, write 'elapsed == DURATION'");
  const auto now = plain(argument, name == "prev" ? hint : std::nullopt);
  if (name != "prev" && name != "changed") expect(now, bool_type, argument);
  if (name == "held") {
    const auto duration = check(expr.operands[1], duration_type);
    if (expressions_[duration].range.high < 0) symbols_.fail(expr.operands[1].where, "this must not be negative");
    return expressions_.make(Op::Held, {now, duration});
  }
  if (!storable_range.contains(expressions_[now].range))
    symbols_.fail(argument.where, fmt::format("'{}' can only remember values that fit in 32 bits", name));
  const auto before = expressions_.make(Op::Prev, {now});
  if (name == "rise") return expressions_.make(Op::And, {now, expressions_.make(Op::Not, {before})});
  if (name == "fall") return expressions_.make(Op::And, {expressions_.make(Op::Not, {now}), before});
  return name == "changed" ? expressions_.make(Op::NotEqual, {now, before}) : before;
}

ExprId ExpressionChecker::temporal_call(const ast::Expr& expr) {
  const bool counts = expr.text == "occurs";
  require_arguments(expr, 2, expr.text == "within" ? 3 : 2, counts ? "condition, count" : "condition, duration");
  const auto subject = condition(expr.operands[0]);
  const auto limit = bound(expr.operands[1], counts ? integer_type : duration_type);
  if (expr.text != "within") return expressions_.make(counts ? Op::Occurs : Op::Lasts, {subject, limit});
  const auto meanwhile = expr.operands.size() == 3 ? condition(expr.operands[2]) : expressions_.truth(true);
  return expressions_.make(Op::Within, {subject, limit, meanwhile});
}

} // namespace trapline

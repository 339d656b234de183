// The part of ExpressionChecker that keeps decimal arithmetic exact.
#include "model/expression_checker.hpp"
#include "model/printer.hpp"

#include <fmt/format.h>

namespace trapline {

StepSize ExpressionChecker::step_of(ExprId id) const { return expressions_[id].type.step; }

template <class Result>
Result ExpressionChecker::fitting(std::optional<Result> result, const Location& where) {
  if (!result)
    symbols_.fail(where, "the steps of this result are too fine or too coarse to keep exactly",
                  "round a part of it, as in 'round(x, 0.001)'");
  return *std::move(result);
}

/// A specification that writes `1/3 + 0.5` does not mean 0.5.
void ExpressionChecker::refuse_lost_fraction(ExprId id, const Location& where) {
  const auto node = expressions_[id];
  if (node.type != integer_type || node.type.step.is_decimal() || rounding_at(expressions_, id) ||
      converted_operand(expressions_, node))
    return;
  for (const auto operand : node.operands()) refuse_lost_fraction(operand, where);
  if (node.op != Op::Divide || expressions_[node.operand[0]].type != integer_type) return;
  const auto rest = expressions_.make(Op::Modulo, node.operands());
  if (expressions_[rest].range == Interval::of(0)) return;
  symbols_.fail(
      where,
      fmt::format("'{}' divides whole numbers, so it drops the fraction, but it is used as a decimal",
                  to_text(model_, id)),
      fmt::format("to keep the fraction, write one side as a decimal, as in '1.0 / 3'; to drop it, write 'floor({})'",
                  to_text(model_, id)));
}

ExprId ExpressionChecker::in_steps(ExprId id, StepSize step, const Location& where) {
  if (step_of(id) == step) return id;
  refuse_lost_fraction(id, where);
  if (const auto result = converted(expressions_, id, step)) {
    enforce_limits(*result, where);
    return *result;
  }
  const auto text = to_text(model_, id);
  const auto size = number_text({1, step});
  const auto* const is_not = expressions_[id].traits.varies ? "may not be" : "is not";
  symbols_.fail(
      where,
      fmt::format("'{}' {} {}", text, is_not, step.is_decimal() ? "a multiple of the step " + size : "a whole number"),
      fmt::format("nothing is rounded silently; write 'round({}{})', or 'floor' or 'ceil' in place of 'round'", text,
                  step.is_decimal() ? ", " + size : ""));
}

void ExpressionChecker::align(std::span<ExprId> numbers, const Location& where) {
  if (std::ranges::none_of(numbers, [&](ExprId id) { return step_of(id).is_decimal(); })) return;
  auto step = step_of(numbers[0]);
  for (const auto id : numbers) step = fitting(common_step(step, step_of(id)), where);
  for (auto& id : numbers) id = in_steps(id, step, where);
}

ExprId ExpressionChecker::decimal_arithmetic(const ast::Expr& expr, Op op, std::array<ExprId, 2> operands) {
  auto& [left, right] = operands;
  if (expressions_[left].type == duration_type || expressions_[right].type == duration_type) {
    for (auto& id : operands) id = in_steps(id, {}, expr.where);
  } else if (op == Op::Multiply || op == Op::Divide) {
    for (const auto id : operands) refuse_lost_fraction(id, expr.where);
    if (op == Op::Divide) right = exact_divisor(right, expr.where);
    fitting(op == Op::Divide ? quotient(step_of(left), step_of(right)) : product(step_of(left), step_of(right)),
            expr.where);
  } else {
    align(operands, expr.where);
  }
  return expressions_.make(op, operands);
}

/// The same constant as one step of its own size, so that dividing by it changes only the step.
ExprId ExpressionChecker::exact_divisor(ExprId divisor, const Location& where) {
  const auto node = expressions_[divisor];
  const auto text = to_text(model_, divisor);
  if (node.traits.varies || node.traits.parametric)
    symbols_.fail(
        where, fmt::format("dividing a decimal by '{}', which varies, has no exact result", text),
        "multiply the other side of the comparison instead, or round the quotient, as in 'round(a / b, 0.1)'");
  if (node.range.low == 0 || node.traits.may_divide_by_zero) symbols_.fail(where, "division by zero");
  const auto size = fitting(product(fitting(make_step(std::abs(node.range.low), 1), where), node.type.step), where);
  const bool is_leaf = node.op == Op::Constant || node.op == Op::Named;
  return expressions_.named(is_leaf ? text : "(" + text + ")",
                            expressions_.constant(decimal_type(size), node.range.low < 0 ? -1 : 1));
}

StepSize ExpressionChecker::step_size(const ast::Expr& expr) {
  const auto id = plain(expr);
  expect(id, integer_type, expr);
  require_constant(id, expr.where);
  if (expressions_[id].range.low <= 0) symbols_.fail(expr.where, "a step must be more than zero");
  const auto count = make_step(expressions_[id].range.low, 1);
  const auto step = count ? product(*count, step_of(id)) : std::nullopt;
  if (!step || !places_of(*step))
    symbols_.fail(expr.where, "a step must be a decimal of at most 9 digits", "for example: 0.1, 0.25 or 5");
  return *step;
}

ExprId ExpressionChecker::rounding_call(const ast::Expr& expr, Rounding rounding) {
  require_arguments(expr, 1, 2, "x, step");
  const auto number = [&](const ast::Expr& written) {
    const auto id = plain(written);
    expect(id, integer_type, written);
    refuse_lost_fraction(id, written.where);
    return id;
  };
  const auto& argument = expr.operands[0];
  const bool is_quotient = argument.kind == ast::ExprKind::Operator && argument.text == "/";
  Rounded numbers{rounding, number(is_quotient ? argument.operands[0] : argument),
                  is_quotient ? number(argument.operands[1]) : expressions_.constant(integer_type, 1)};
  if (expressions_[numbers.divisor].range == Interval::of(0)) symbols_.fail(argument.where, "division by zero");
  numbers.arguments =
      is_quotient ? quotient_text(model_, numbers.dividend, numbers.divisor) : to_text(model_, numbers.dividend);
  if (expr.operands.size() == 2) {
    numbers.step = step_size(expr.operands[1]);
    numbers.arguments += ", " + number_text({1, numbers.step});
  }
  return expression_of(expressions_, fitting(rounded_quotient(expressions_, std::move(numbers)), expr.where));
}

} // namespace trapline

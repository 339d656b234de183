#include "model/decimals.hpp"

#include <fmt/format.h>

#include <numeric>

namespace trapline {
namespace {

/// The number 1, as `count` steps. Multiplying or dividing by it changes a number's step, and not its value.
ExprId one_in(Expressions& x, std::uint32_t count) { return x.constant(decimal_type({1, count}), count); }

ExprId refined(Expressions& x, ExprId number, std::uint32_t factor) {
  return factor == 1 ? number : x.make(Op::Multiply, {number, one_in(x, factor)});
}

/// Makes a count of ones whole or decimal, as `step` is. A sum has the step of its first operand.
ExprId marked_like(Expressions& x, ExprId number, StepSize step) {
  if (x[number].type.step.is_decimal() == step.is_decimal()) return number;
  return step.is_decimal() ? x.make(Op::Multiply, {number, one_in(x, 1)})
                           : x.make(Op::Add, {x.constant(integer_type, 0), number});
}

/// Divides every count that the expression can give.
Value grain_of(const Expressions& x, ExprId id) {
  if (const auto value = x.constant_value(id)) return std::abs(*value);
  const auto node = x[id];
  const auto grain = [&](std::size_t i) { return grain_of(x, node.operand[i]); };
  switch (node.op) {
  case Op::Named:
  case Op::Negate:
  case Op::Abs:
  case Op::Prev: return grain(0);
  case Op::Add:
  case Op::Subtract:
  case Op::Modulo:
  case Op::Min:
  case Op::Max: return std::gcd(grain(0), grain(1));
  case Op::If: return std::gcd(grain(1), grain(2));
  case Op::Multiply: return node.traits.too_wide ? 1 : grain(0) * grain(1);
  case Op::Divide: {
    const auto divisor = std::abs(x.constant_value(node.operand[1]).value_or(0));
    const auto dividend = grain(0);
    return divisor != 0 && dividend % divisor == 0 ? dividend / divisor : 1;
  }
  default: return 1;
  }
}

} // namespace

std::optional<ExprId> converted(Expressions& expressions, ExprId number, StepSize step) {
  const auto ratio = quotient(expressions[number].type.step, step);
  if (!ratio) return std::nullopt;
  if (ratio->denominator != 1) {
    if (grain_of(expressions, number) % ratio->denominator != 0) return std::nullopt;
    number = expressions.make(Op::Divide, {number, one_in(expressions, ratio->denominator)});
  }
  return marked_like(expressions, refined(expressions, number, ratio->numerator), step);
}

std::optional<std::size_t> converted_operand(const Expressions& expressions, const Node& node) {
  if (node.op != Op::Multiply && node.op != Op::Divide && node.op != Op::Add) return std::nullopt;
  const auto left = expressions[node.operand[0]];
  const auto right = expressions[node.operand[1]];
  if (!right.type.step.is_decimal()) return std::nullopt;
  if (node.op == Op::Add)
    return left.op == Op::Constant && left.value == 0 && !left.type.step.is_decimal() ? std::optional<std::size_t>(1)
                                                                                      : std::nullopt;
  const bool is_one =
      right.op == Op::Constant && right.type.step.numerator == 1 && right.value == right.type.step.denominator;
  return is_one ? std::optional<std::size_t>(0) : std::nullopt;
}

bool converts_exactly(const Expressions& expressions, ExprId id) {
  if (const auto rounded = rounding_at(expressions, id))
    return converts_exactly(expressions, rounded->dividend) && converts_exactly(expressions, rounded->divisor);
  const auto node = expressions[id];
  if (node.op == Op::Divide && converted_operand(expressions, node) &&
      grain_of(expressions, node.operand[0]) % expressions[node.operand[1]].value != 0)
    return false;
  return std::ranges::all_of(node.operands(), [&](ExprId operand) { return converts_exactly(expressions, operand); });
}

std::string_view name_of(Rounding rounding) { return std::array{"round", "floor", "ceil"}[index_of(rounding)]; }

std::optional<Rounded> rounded_quotient(Expressions& expressions, Rounded numbers) {
  const auto exact = quotient(expressions[numbers.dividend].type.step, expressions[numbers.divisor].type.step);
  const auto ratio = exact ? quotient(*exact, numbers.step) : std::nullopt;
  if (!ratio) return std::nullopt;
  numbers.dividend = refined(expressions, numbers.dividend, ratio->numerator);
  numbers.divisor = refined(expressions, numbers.divisor, ratio->denominator);
  const auto step = quotient(expressions[numbers.dividend].type.step, expressions[numbers.divisor].type.step);
  return step == quotient(numbers.step, step_of_one) ? std::optional(std::move(numbers)) : std::nullopt;
}

ExprId expression_of(Expressions& expressions, const Rounded& rounded) {
  auto& x = expressions;
  const auto& [rounding, dividend, divisor, step, arguments] = rounded;
  const auto number = [&](Value value) { return x.constant(integer_type, value); };
  const auto rest = x.make(Op::Abs, {x.make(Op::Modulo, {dividend, divisor})});
  const auto is_negative =
      x.make(Op::Xor, {x.make(Op::Less, {dividend, number(0)}), x.make(Op::Less, {divisor, number(0)})});
  // Division goes toward zero, which is one step short in these cases.
  const auto is_short =
      rounding == Rounding::Nearest
          ? x.make(Op::GreaterEqual, {x.make(Op::Multiply, {rest, number(2)}), x.make(Op::Abs, {divisor})})
          : x.both(rounding == Rounding::Down ? is_negative : x.negation(is_negative),
                   x.make(Op::Greater, {rest, number(0)}));
  const auto correction = x.make(Op::If, {is_short, x.make(Op::If, {is_negative, number(-1), number(1)}), number(0)});
  const auto result = x.make(Op::Add, {x.make(Op::Divide, {dividend, divisor}), correction});
  return x.named(fmt::format("{}({})", name_of(rounding), arguments), marked_like(x, result, step));
}

// A name of the user's that held a parenthesis would stand between backticks.
std::optional<Rounded> rounding_at(const Expressions& expressions, ExprId id) {
  for (auto node = expressions[id]; node.op == Op::Named; node = expressions[node.operand[0]]) {
    const auto& name = expressions.name_of(node);
    const auto opening = name.find('(');
    const auto* const rounding =
        std::ranges::find(all_roundings, name.substr(0, opening), [](Rounding r) { return name_of(r); });
    if (opening == std::string::npos || rounding == all_roundings.end()) continue;
    auto sum = expressions[node.operand[0]];
    if (const auto inner = converted_operand(expressions, sum)) sum = expressions[sum.operand[*inner]];
    const auto division = expressions[sum.operand[0]];
    if (sum.op != Op::Add || division.op != Op::Divide) break;
    return Rounded{*rounding, division.operand[0], division.operand[1], node.type.step,
                   name.substr(opening + 1, name.size() - opening - 2)};
  }
  return std::nullopt;
}

} // namespace trapline

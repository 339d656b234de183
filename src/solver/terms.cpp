#include "solver/terms.hpp"

#include <cassert>

namespace trapline {
namespace {

/// Z3 rounds so that the remainder is never negative. The language rounds towards zero.
Term truncated(Op op, const z3::expr& a, const z3::expr& b, bool may_be_negative) {
  const auto of = [&](const z3::expr& dividend) { return op == Op::Divide ? dividend / b : z3::mod(dividend, b); };
  return may_be_negative ? z3::ite(a >= 0, of(a), -of(-a)) : of(a);
}

Value fold(Op op, Value a, Value b) { return result_range(op, {Interval::of(a), Interval::of(b)}).low; }

Term joined(z3::context& z3, const std::vector<Term>& conditions, bool decisive) {
  z3::expr_vector open(z3);
  for (const auto& condition : conditions) {
    const auto truth = condition.bool_value();
    if (truth == Z3_L_UNDEF)
      open.push_back(condition);
    else if ((truth == Z3_L_TRUE) == decisive)
      return condition;
  }
  if (open.empty()) return z3.bool_val(!decisive);
  if (open.size() == 1) return open[0];
  return decisive ? z3::mk_or(open) : z3::mk_and(open);
}

template <class Function>
Term for_each_link(const z3::expr& count, const Function& function) {
  if (!count.is_ite()) return function(count);
  const auto if_true = for_each_link(count.arg(1), function);
  const auto if_false = for_each_link(count.arg(2), function);
  return choice(count.arg(0), if_true, if_false);
}

} // namespace

Term constant_term(z3::context& z3, Type type, Value value) {
  return type == bool_type ? z3.bool_val(value != 0) : z3.int_val(value);
}

std::optional<Value> constant_in(const z3::expr& term) {
  if (const auto truth = term.bool_value(); truth != Z3_L_UNDEF) return truth == Z3_L_TRUE ? 1 : 0;
  Value value = 0;
  return term.is_numeral() && term.is_numeral_i64(value) ? std::optional(value) : std::nullopt;
}

Term negation(const z3::expr& condition) {
  if (const auto truth = condition.bool_value(); truth != Z3_L_UNDEF)
    return condition.ctx().bool_val(truth == Z3_L_FALSE);
  return condition.is_not() ? condition.arg(0) : !condition;
}

Term both(const z3::expr& a, const z3::expr& b) {
  if (const auto truth = a.bool_value(); truth != Z3_L_UNDEF) return truth == Z3_L_TRUE ? b : a;
  if (const auto truth = b.bool_value(); truth != Z3_L_UNDEF) return truth == Z3_L_TRUE ? a : b;
  return z3::eq(a, b) ? a : a && b;
}

Term either(const z3::expr& a, const z3::expr& b) {
  if (const auto truth = a.bool_value(); truth != Z3_L_UNDEF) return truth == Z3_L_TRUE ? a : b;
  if (const auto truth = b.bool_value(); truth != Z3_L_UNDEF) return truth == Z3_L_TRUE ? b : a;
  return z3::eq(a, b) ? a : a || b;
}

Term all_of(z3::context& z3, const std::vector<Term>& conditions) { return joined(z3, conditions, false); }

Term any_of(z3::context& z3, const std::vector<Term>& conditions) { return joined(z3, conditions, true); }

Term choice(const z3::expr& condition, const z3::expr& if_true, const z3::expr& if_false) {
  if (const auto truth = condition.bool_value(); truth != Z3_L_UNDEF) return truth == Z3_L_TRUE ? if_true : if_false;
  if (z3::eq(if_true, if_false)) return if_true;
  if (const auto truth = if_true.bool_value(); truth != Z3_L_UNDEF)
    return truth == Z3_L_TRUE ? either(condition, if_false) : both(negation(condition), if_false);
  if (const auto truth = if_false.bool_value(); truth != Z3_L_UNDEF)
    return truth == Z3_L_TRUE ? either(negation(condition), if_true) : both(condition, if_true);
  return z3::ite(condition, if_true, if_false);
}

Term sum(const z3::expr& a, const z3::expr& b) {
  const auto left = constant_in(a);
  const auto right = constant_in(b);
  if (left && right) return a.ctx().int_val(fold(Op::Add, *left, *right));
  if (left == 0) return b;
  return right == 0 ? a : a + b;
}

Term compare(Op op, const z3::expr& a, const z3::expr& b) {
  if (z3::eq(a, b)) return a.ctx().bool_val(fold(op, 0, 0) != 0);
  const auto left = constant_in(a);
  const auto right = constant_in(b);
  if (left && right) return a.ctx().bool_val(fold(op, *left, *right) != 0);
  switch (op) {
  case Op::Equal: return a.is_bool() && (left || right) ? choice(a, b, negation(b)) : Term(a == b);
  case Op::NotEqual: return negation(compare(Op::Equal, a, b));
  case Op::Less: return !(a >= b);
  case Op::LessEqual: return a <= b;
  case Op::Greater: return !(a <= b);
  default: assert(op == Op::GreaterEqual); return a >= b;
  }
}

Term is_within(const z3::expr& term, Interval range) {
  auto& z3 = term.ctx();
  if (term.is_bool()) return z3.bool_val(true);
  return both(compare(Op::GreaterEqual, term, z3.int_val(range.low)),
              compare(Op::LessEqual, term, z3.int_val(range.high)));
}

Term add_to_count(const z3::expr& count, const z3::expr& cycles) {
  return for_each_link(count, [&](const z3::expr& link) { return sum(link, cycles); });
}

Term compare_counts(Op op, const z3::expr& a, const z3::expr& b) {
  if (constant_in(b)) return for_each_link(a, [&](const z3::expr& link) { return compare(op, link, b); });
  if (constant_in(a)) return for_each_link(b, [&](const z3::expr& link) { return compare(op, a, link); });
  return compare(op, a, b);
}

Term Terms::value(ExprId id) {
  if (const auto known = values_.find(id); known != values_.end()) return known->second;
  return values_.emplace(id, translate(id, expressions_[id])).first->second;
}

Term Terms::fails(ExprId id) {
  const auto node = expressions_[id];
  if (!node.traits.may_divide_by_zero || node.op == Op::Prev) return z3_.bool_val(false);
  if (const auto known = failures_.find(id); known != failures_.end()) return known->second;
  return failures_.emplace(id, failure(node)).first->second;
}

void Terms::forget() {
  // Clearing a table costs as much as its largest size so far.
  if (!values_.empty()) values_ = decltype(values_)();
  if (!failures_.empty()) failures_ = decltype(failures_)();
}

Term Terms::translate(ExprId id, const Node& node) {
  assert(!node.traits.temporal && !node.traits.parametric);
  const auto [a, b, c] = node.operand;
  if (node.op == Op::Constant) return constant_term(z3_, node.type, node.value);
  if (const auto shortcut = shortcuts_ ? shortcuts_(id) : std::nullopt) return *shortcut;
  if (node.op == Op::Read || node.op == Op::Prev) return leaves_(id);
  // The order in which terms are made steers the solver, so it is not left to the compiler.
  auto first = value(a);
  switch (node.op) {
  case Op::Named:
  case Op::Atom: return first;
  case Op::Not: return negation(first);
  case Op::And: return first.is_false() ? first : both(first, value(b));
  case Op::Or: return first.is_true() ? first : either(first, value(b));
  case Op::Implies: return either(negation(first), value(b));
  case Op::Xor: return compare(Op::NotEqual, first, value(b));
  case Op::If: {
    const auto if_true = value(b);
    return choice(first, if_true, value(c));
  }
  case Op::Held: {
    const auto count = leaves_(id);
    return both(first, compare_counts(Op::GreaterEqual, count, value(b)));
  }
  default: break;
  }
  if (!is_comparison(node.op)) return arithmetic(node);
  return (expressions_[a].type == duration_type ? compare_counts : compare)(node.op, first, value(b));
}

Term Terms::arithmetic(const Node& node) {
  const auto zero = z3_.int_val(0);
  const auto a = value(node.operand[0]);
  const auto b = node.arity > 1 ? value(node.operand[1]) : zero;
  const auto left = constant_in(a);
  const auto right = constant_in(b);
  const bool divides = node.op == Op::Divide || node.op == Op::Modulo;
  if (divides && right == 0) return b;
  if (left && right) return z3_.int_val(fold(node.op, *left, *right));
  switch (node.op) {
  case Op::Negate: return -a;
  case Op::Abs: return z3::ite(a >= 0, a, -a);
  case Op::Add: return sum(a, b);
  case Op::Subtract: return a - b;
  case Op::Multiply: return a * b;
  case Op::Min: return z3::ite(a <= b, a, b);
  case Op::Max: return z3::ite(a >= b, a, b);
  default: break;
  }
  assert(divides);
  const auto result = truncated(node.op, a, b, expressions_[node.operand[0]].range.low < 0);
  return choice(compare(Op::Equal, b, zero), zero, result);
}

Term Terms::failure(const Node& node) {
  const auto [a, b, c] = node.operand;
  auto first = fails(a);
  if (node.arity == 1) return first;
  const auto second = fails(b);
  switch (node.op) {
  case Op::And:
  case Op::Implies:
  case Op::Held: return either(first, both(value(a), second));
  case Op::Or: return either(first, both(negation(value(a)), second));
  case Op::If: {
    const auto third = fails(c);
    return either(first, choice(value(a), second, third));
  }
  case Op::Divide:
  case Op::Modulo: {
    const auto divisor = value(b);
    const auto by_zero = compare(Op::Equal, divisor, z3_.int_val(0));
    return either(either(first, second), by_zero);
  }
  default: return either(first, second);
  }
}

} // namespace trapline

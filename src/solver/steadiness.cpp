#include "solver/steadiness.hpp"

namespace trapline {

Term Steadiness::of(ExprId id) {
  const auto node = expressions_[id];
  if (!drifting_.contains(id) || node.op == Op::Read || node.op == Op::Prev) return z3_.bool_val(true);
  if (const auto known = known_.find(id); known != known_.end()) return known->second;
  return known_.emplace(id, translate(id, node)).first->second;
}

Term Steadiness::keeps_order(Op op, ExprId a, ExprId b) {
  const auto comparison = expressions_[a].type == duration_type ? compare_counts : compare;
  const auto in = [&](Terms& terms) {
    const auto left = terms.value(a);
    return comparison(op, left, terms.value(b));
  };
  const auto at_first = in(first_);
  return compare(Op::Equal, at_first, in(last_));
}

Term Steadiness::keeps_value(ExprId id) {
  const auto at_first = first_.value(id);
  return compare(Op::Equal, at_first, last_.value(id));
}

Term Steadiness::translate(ExprId id, const Node& node) {
  const auto [a, b, c] = node.operand;
  const auto left = of(a);
  const auto right = node.arity > 1 ? of(b) : left;
  auto operands = both(left, right);
  // An operand that settles the result throughout makes the other one irrelevant.
  const auto settled_by = [&](bool truth_of_a, bool truth_of_b) {
    const auto settles = [&](ExprId operand, bool truth) {
      return truth ? first_.value(operand) : negation(first_.value(operand));
    };
    return any_of(z3_, {operands, both(left, settles(a, truth_of_a)), both(right, settles(b, truth_of_b))});
  };
  switch (node.op) {
  case Op::And: return settled_by(false, false);
  case Op::Or: return settled_by(true, true);
  case Op::Implies: return settled_by(false, true);
  case Op::If: {
    const auto otherwise = of(c);
    return both(left, choice(first_.value(a), right, otherwise));
  }
  case Op::Held: {
    const auto limit = first_.value(b);
    const auto ends_over = compare_counts(Op::GreaterEqual, last_leaves_(id), limit);
    return both(operands, any_of(z3_, {negation(first_.value(a)), first_.value(id), negation(ends_over)}));
  }
  case Op::Abs: return all_of(z3_, {operands, compare(Op::Equal, Term(first_.value(a) >= 0), last_.value(a) >= 0)});
  case Op::Min:
  case Op::Max: return both(operands, any_of(z3_, {keeps_order(Op::Less, a, b), keeps_order(Op::Greater, a, b)}));
  case Op::Multiply: return both(operands, any_of(z3_, {keeps_value(a), keeps_value(b)}));
  case Op::Divide: return both(operands, keeps_value(b));
  case Op::Modulo: return all_of(z3_, {operands, keeps_value(a), keeps_value(b)});
  default: break;
  }
  if (!is_comparison(node.op) || expressions_[a].type == bool_type) return operands;
  if (node.op != Op::Equal && node.op != Op::NotEqual) return both(operands, keeps_order(node.op, a, b));
  return all_of(z3_, {operands, keeps_order(Op::Less, a, b), keeps_order(Op::Greater, a, b)});
}

} // namespace trapline

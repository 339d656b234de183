#include "smv/evaluation.hpp"

namespace trapline::smv {

Evaluation Evaluation::branch() {
  return {expressions_,
          storage_,
          operators_,
          {[this](VariableId variable) { return read(variable); }, background_.memory, background_.has_value}};
}

Term Evaluation::read(VariableId variable) const {
  const auto found = assigned_.find(variable);
  return found != assigned_.end() ? found->second : background_.variable(variable);
}

void Evaluation::assign(VariableId variable, Term value) {
  assigned_[variable] = std::move(value);
  values_.clear();
}

Term Evaluation::value_of(ExprId id) {
  if (const auto known = values_.find(id); known != values_.end()) return known->second;
  auto value = translate(id);
  return values_[id] = std::move(value);
}

Term Evaluation::translate(ExprId id) {
  const auto node = expressions_[id];
  auto& o = operators_;
  if (node.op == Op::Constant) return storage_.constant(node.type, node.value);
  if (node.op == Op::Read) return read(static_cast<VariableId>(node.value));
  if (node.op == Op::Prev) return background_.memory(id);
  if (node.op == Op::Equal) {
    const auto left = expressions_[node.operand[0]];
    const auto right = expressions_[node.operand[1]];
    if (left.op == Op::Read && right.op == Op::Constant)
      if (auto term = background_.has_value(static_cast<VariableId>(left.value), right.value)) return *term;
  }
  std::array<Term, 3> operands;
  for (std::size_t i = 0; i < node.arity; ++i) operands[i] = value_of(node.operand[i]);
  const auto& [a, b, c] = operands;
  switch (node.op) {
  case Op::Named:
  case Op::Atom: return a;
  case Op::Not: return Operators::negation(a);
  case Op::And: return o.all_of({a, b});
  case Op::Or: return o.any_of({a, b});
  case Op::Implies: return o.any_of({Operators::negation(a), b});
  case Op::Xor: return o.compare(Op::NotEqual, a, b);
  case Op::If: return o.select({{a, b}}, c);
  case Op::Negate: return o.calculate(Op::Subtract, number(0), a);
  case Op::Abs: return o.calculate(Op::Max, a, o.calculate(Op::Subtract, number(0), a));
  case Op::Held: return o.all_of({a, o.compare(Op::GreaterEqual, background_.memory(id), b)});
  default: return is_comparison(node.op) ? o.compare(node.op, a, b) : o.calculate(node.op, a, b);
  }
}

Term Evaluation::divides_by_zero(ExprId id) {
  const auto node = expressions_[id];
  auto& o = operators_;
  if (!node.traits.may_divide_by_zero || node.op == Op::Prev) return never;
  std::vector<Term> failures;
  for (const auto operand : node.operands()) failures.push_back(divides_by_zero(operand));
  const auto only_if = [&](std::size_t operand, bool first) {
    const auto value = value_of(node.operand[0]);
    failures[operand] = o.all_of({first ? value : Operators::negation(value), failures[operand]});
  };
  if (node.op == Op::And || node.op == Op::Implies || node.op == Op::Held || node.op == Op::If) only_if(1, true);
  if (node.op == Op::Or || node.op == Op::If) only_if(node.arity - 1U, false);
  if (node.op == Op::Divide || node.op == Op::Modulo)
    failures.push_back(o.compare(Op::Equal, value_of(node.operand[1]), number(0)));
  return o.any_of(std::move(failures));
}

} // namespace trapline::smv

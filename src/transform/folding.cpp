#include "transform/folding.hpp"

namespace trapline {
namespace {

Type plain_type(Type type) { return type == bool_type ? bool_type : integer_type; }

std::size_t arity_of(Op op) {
  if (op == Op::If) return 3;
  return op == Op::Not || op == Op::Negate || op == Op::Abs ? 1 : 2;
}

} // namespace

ExprId Folder::registered(ExprId term, std::uint64_t input_bits) {
  // A new term takes memory as well as time.
  constexpr std::size_t cost_of_new = 16;
  if (index_of(term) == input_bits_.size()) {
    input_bits_.add(input_bits);
    replaced_.add({});
    work_ += cost_of_new;
  }
  return term;
}

ExprId Folder::constant(Type type, Value value) {
  return type == bool_type ? truth(value != 0) : registered(terms_.constant(integer_type, value));
}

ExprId Folder::input(Type type, Interval range) {
  const auto term = unknown(type, range);
  input_bits_[term] = std::uint64_t{1} << ((symbols_ - 1) % 64);
  return term;
}

ExprId Folder::unknown(Type type, Interval range) {
  return registered(terms_.read(static_cast<VariableId>(symbols_++), plain_type(type), range));
}

ExprId Folder::make(Op op, ExprId a, ExprId b, ExprId c) {
  ++work_;
  const auto is = [&](ExprId term, Value value) { return (*this)[term].range == Interval::of(value); };
  switch (op) {
  case Op::Not: return (*this)[a].op == Op::Not ? (*this)[a].operand[0] : plain(op, {a});
  case Op::And:
  case Op::Or: return junction(op, a, b);
  case Op::Implies: return junction(Op::Or, make(Op::Not, a), b);
  case Op::Xor: return comparison(Op::NotEqual, a, b);
  case Op::If: return selection(a, b, c);
  default: break;
  }
  if (is_comparison(op)) return comparison(op, a, b);
  if ((op == Op::Add || op == Op::Subtract) && is(b, 0)) return a;
  if (op == Op::Add && is(a, 0)) return b;
  if ((op == Op::Multiply || op == Op::Divide) && is(b, 1)) return a;
  return plain(op, {a, b});
}

ExprId Folder::plain(Op op, std::array<ExprId, 3> operands) {
  const auto used = std::span(operands).first(arity_of(op));
  std::array<Interval, 3> ranges{};
  std::uint64_t input_bits = 0;
  for (std::size_t i = 0; i < used.size(); ++i) {
    ranges[i] = (*this)[used[i]].range;
    input_bits |= input_bits_[used[i]];
  }
  const auto range = result_range(op, ranges);
  if (!range.is_single()) return registered(terms_.make(op, used), input_bits);
  return constant(is_connective(op) || is_comparison(op) ? bool_type : (*this)[used.back()].type, range.low);
}

bool Folder::are_opposite(ExprId a, ExprId b) const {
  const auto& later = (*this)[std::max(a, b)];
  return later.op == Op::Not && later.operand[0] == std::min(a, b);
}

ExprId Folder::junction(Op op, ExprId a, ExprId b) {
  const auto neutral = truth(op == Op::And);
  const auto decisive = truth(op == Op::Or);
  if (a == decisive || b == decisive || are_opposite(a, b)) return decisive;
  if (a == neutral || a == b) return b;
  return b == neutral ? a : plain(op, {a, b});
}

ExprId Folder::selection(ExprId condition, ExprId a, ExprId b) {
  if (condition == true_ || a == b) return a;
  if (condition == false_) return b;
  if (a == true_) return junction(Op::Or, condition, b);
  if (b == false_) return junction(Op::And, condition, a);
  if (a == false_) return junction(Op::And, make(Op::Not, condition), b);
  return b == true_ ? make(Op::Implies, condition, a) : plain(Op::If, {condition, a, b});
}

ExprId Folder::comparison(Op op, ExprId a, ExprId b) {
  if (a == b) return truth(result_range(op, {}).low != 0);
  if ((*this)[a].type == bool_type) {
    if (are_opposite(a, b)) return truth(op == Op::NotEqual);
    if ((*this)[a].op == Op::Constant) std::swap(a, b);
    if ((*this)[b].op == Op::Constant) return b == truth(op == Op::Equal) ? a : make(Op::Not, a);
  }
  // A move or a state is a chain of choices between constants, of which a test needs only a few.
  if (const auto left = (*this)[a]; left.op == Op::If && (*this)[b].op == Op::Constant &&
                                    (*this)[left.operand[1]].op == Op::Constant &&
                                    left.range.contains((*this)[b].value)) {
    const auto if_true = make(op, left.operand[1], b);
    return selection(left.operand[0], if_true, make(op, left.operand[2], b));
  }
  return plain(op, {a, b});
}

std::size_t Folder::first_input(ExprId term) const {
  while ((*this)[term].op != Op::Read)
    term = *std::ranges::find_if((*this)[term].operands(), [&](ExprId operand) { return reads_input(operand); });
  return static_cast<std::size_t>((*this)[term].value);
}

void Folder::replace(Replacements replacements, std::span<ExprId> terms) {
  ++pass_;
  work_ += terms.size();
  std::uint64_t input_bits = 0;
  for (const auto& [old, by] : replacements) {
    replaced_[old] = {pass_, by};
    input_bits |= input_bits_[old];
  }
  if (!std::ranges::all_of(replacements, [&](const auto& each) { return reads_input(each.first); })) input_bits = 0;
  for (auto& term : terms) term = replaced(term, input_bits);
}

/// Unless `input_bits` is 0, a term that has none of them holds nothing to replace.
ExprId Folder::replaced(ExprId term, std::uint64_t input_bits) {
  if (input_bits != 0 && (input_bits_[term] & input_bits) == 0) return term;
  if (replaced_[term].pass == pass_) return replaced_[term].by;
  const auto op = (*this)[term].op;
  const auto arity = (*this)[term].arity;
  if (arity == 0) return term;
  auto [a, b, c] = (*this)[term].operand;
  a = replaced(a, input_bits);
  const bool skips_second = a == truth(op == Op::Or) && (op == Op::And || op == Op::Or || op == Op::If);
  if (arity > 1 && !skips_second) b = replaced(b, input_bits);
  if (arity > 2 && a != true_) c = replaced(c, input_bits);
  const auto result = make(op, a, b, c);
  replaced_[term] = {pass_, result};
  return result;
}

} // namespace trapline

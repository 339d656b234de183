#include "search/promela_expressions.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::string_view symbol_of(Op op) {
  switch (op) {
  case Op::And: return "&&";
  case Op::Or: return "||";
  case Op::Equal: return "==";
  case Op::Less: return "<";
  case Op::LessEqual: return "<=";
  case Op::Greater: return ">";
  case Op::GreaterEqual: return ">=";
  case Op::Add: return "+";
  case Op::Subtract: return "-";
  case Op::Multiply: return "*";
  case Op::Divide: return "/";
  case Op::Modulo: return "%";
  default: return "!=";
  }
}

std::string either(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() ? a + b : fmt::format("({} || {})", a, b);
}

} // namespace

std::string promela_name(const Model& model, VariableId variable) {
  return fmt::format("v{}_{}", index_of(variable), identifier_part(model.variables[variable].name));
}

std::string memory_name(const Node& owner) {
  return fmt::format("{}{}", owner.op == Op::Prev ? "prev" : "held", owner.value);
}

std::string promela_number(Value value) {
  if (value == INT32_MIN) return "(-2147483647 - 1)";
  return value < 0 ? fmt::format("({})", value) : std::to_string(value);
}

std::string comment_text(std::string_view text) {
  auto safe = replace_all(replace_all(printable(text), "*/", "* /"), "/*", "/ *");
  // Without a preprocessor, SPIN looks for quotes and escapes even inside a comment.
  std::ranges::replace_if(safe, [](char c) { return c == '"' || c == '\'' || c == '\\'; }, '`');
  return safe;
}

bool PromelaExpressions::is_wide(ExprId id) const {
  // The lowest 32-bit number counts as wide too: dividing it by -1 traps.
  return !Interval{-INT32_MAX, INT32_MAX}.contains(model_.expressions[id].range);
}

std::string PromelaExpressions::value(ExprId id) const { return write(id, Language::Promela); }

std::string PromelaExpressions::outside(ExprId id, Interval range) const {
  const auto language = is_wide(id) ? Language::C : Language::Promela;
  const auto test = fmt::format("({0} < {1} || {0} > {2})", write(id, language), promela_number(range.low),
                                promela_number(range.high));
  return language == Language::C ? fmt::format("c_expr {{ {} }}", test) : test;
}

std::string PromelaExpressions::write(ExprId id, Language language) const {
  const auto node = model_.expressions[id];
  const bool in_c = language == Language::C;
  if (!in_c && (is_wide(id) || std::ranges::any_of(node.operands(), [&](ExprId part) { return is_wide(part); })))
    return fmt::format("c_expr {{ ((int){}) }}", write(id, Language::C));
  const auto operand = [&](std::size_t i) { return write(node.operand[i], language); };
  const auto stored = [&](const std::string& name) { return in_c ? fmt::format("((long long)now.{})", name) : name; };
  const auto choice = [&](const std::string& test, const std::string& yes, const std::string& no) {
    return fmt::format("({} {} {} : {})", test, in_c ? "?" : "->", yes, no);
  };
  const auto binary = [&] { return fmt::format("({} {} {})", operand(0), symbol_of(node.op), operand(1)); };
  switch (node.op) {
  case Op::Constant: return in_c ? fmt::format("({}LL)", node.value) : promela_number(node.value);
  case Op::Read: return stored(promela_name(model_, static_cast<VariableId>(node.value)));
  case Op::Named:
  case Op::Atom: return operand(0);
  case Op::Not: return fmt::format("(!{})", operand(0));
  case Op::Implies: return fmt::format("((!{}) || {})", operand(0), operand(1));
  case Op::Negate: return fmt::format("(0 - {})", operand(0));
  case Op::If: return choice(operand(0), operand(1), operand(2));
  case Op::Prev: return is_cycle_zero_ ? operand(0) : stored(memory_name(node));
  case Op::Held: return fmt::format("({} && {} >= {})", operand(0), stored(memory_name(node)), operand(1));
  case Op::Abs: {
    const auto a = operand(0);
    return fmt::format("({} * {})", a, choice(a + " < 0", "(-1)", "1"));
  }
  case Op::Min:
  case Op::Max: {
    const auto a = operand(0);
    const auto b = operand(1);
    return choice(a + (node.op == Op::Min ? " < " : " > ") + b, a, b);
  }
  case Op::Divide:
  case Op::Modulo:
    return model_.expressions[node.operand[1]].range.contains(0) ? choice(operand(1) + " == 0", "0", binary())
                                                                 : binary();
  default: return binary();
  }
}

std::string PromelaExpressions::fails(ExprId id) const {
  const auto node = model_.expressions[id];
  if (!node.traits.may_divide_by_zero || (node.op == Op::Prev && !is_cycle_zero_)) return {};
  const auto [a, b, c] = node.operand;
  const auto only_if = [&, test = a](bool truth, ExprId later) {
    const auto failure = fails(later);
    return failure.empty() ? failure : fmt::format("({}{} && {})", truth ? "" : "!", value(test), failure);
  };
  switch (node.op) {
  case Op::And:
  case Op::Implies:
  case Op::Held: return either(fails(a), only_if(true, b));
  case Op::Or: return either(fails(a), only_if(false, b));
  case Op::If: return either(fails(a), either(only_if(true, b), only_if(false, c)));
  default: break;
  }
  std::string result;
  for (const auto operand : node.operands()) result = either(result, fails(operand));
  if ((node.op == Op::Divide || node.op == Op::Modulo) && model_.expressions[b].range.contains(0))
    result = either(result, fmt::format("(!{})", outside(b, Interval::of(0))));
  return result;
}

} // namespace trapline

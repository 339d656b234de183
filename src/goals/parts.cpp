#include "goals/mistakes.hpp"
#include "model/decimals.hpp"
#include "model/printer.hpp"
#include "support/hash.hpp"

namespace trapline {
namespace {

using Rebuild = std::function<Variation(const Variation&)>;

/// `held(e, D)` with another e in this cycle, and the count that the real one has made so far.
ExprId held_for_one_cycle(Expressions& x, const Node& held, ExprId now) {
  const auto least = x[held.operand[1]].range.low;
  if (least < 1) return now;
  return x.both(now, x.make(Op::Prev, {x.make(Op::Held, {held.operand[0], x.cycles(least - 1)})}));
}

void collect(Model& model, ExprId written, const Rebuild& outwards, bool opens_names, std::vector<Part>& parts) {
  auto& x = model.expressions;
  const auto id = x.unwrapped(written);
  const auto node = x[id];
  const auto rounded = rounding_at(x, written);
  // Nobody wrote a conversion between steps, so only what it converts can be got wrong.
  const auto converted = rounded ? std::nullopt : converted_operand(x, node);
  const bool is_closed = id != written && !opens_names;
  if (!converted || is_closed || parts.empty())
    parts.push_back({id, to_text(model, written),
                     [outwards](ExprId replacement) { return outwards({replacement, replacement}); }, rounded});
  if (node.op == Op::Prev || (!node.traits.varies && !converted) || is_closed) return;
  if (rounded) {
    const auto rebuild = [&x, rounded = *rounded, outwards](const Variation& inner) {
      const auto with = [&](ExprId dividend) {
        auto changed = rounded;
        changed.dividend = dividend;
        return expression_of(x, changed);
      };
      return outwards({with(inner.changed), with(inner.for_one_cycle)});
    };
    collect(model, rounded->dividend, rebuild, opens_names, parts);
    return;
  }
  // A decimal's divisor is only a change of step.
  const std::size_t arity = node.op == Op::Divide && node.type.step.is_decimal() ? 1 : node.arity;
  for (std::size_t i = 0; i < arity; ++i) {
    if (converted && i != *converted) continue;
    const auto rebuild = [&x, node, i, outwards](const Variation& inner) {
      const auto with = [&](ExprId operand) {
        auto operands = node.operand;
        operands[i] = operand;
        return x.make(node.op, std::span(operands).first(node.arity));
      };
      const bool needs_timer = node.op == Op::Held && i == 0;
      return outwards({with(inner.changed),
                       needs_timer ? held_for_one_cycle(x, node, inner.for_one_cycle) : with(inner.for_one_cycle)});
    };
    collect(model, node.operand[i], rebuild, opens_names, parts);
  }
}

} // namespace

std::vector<Part> parts_of(Model& model, ExprId expr) {
  // The work grows with the square of the size, so in a huge expression each definition counts as one part, and one
  // that is huge even so counts as a whole.
  constexpr std::size_t most_parts = 600;
  std::vector<Part> parts;
  collect(
      model, rounding_at(model.expressions, expr) ? expr : model.expressions.unwrapped(expr),
      [](const Variation& whole) { return whole; }, model.expressions[expr].size <= most_parts, parts);
  if (parts.size() > most_parts) parts.resize(1);
  return parts;
}

bool is_simple_condition(const Expressions& expressions, ExprId part) {
  const auto node = expressions[part];
  const bool compares_truths = is_comparison(node.op) && expressions[node.operand[0]].type == bool_type;
  return node.type == bool_type && node.traits.varies && !is_connective(node.op) && node.op != Op::If &&
         !compares_truths;
}

std::optional<ExprId> level_after_edge(const Expressions& expressions, ExprId part) {
  const auto node = expressions[part];
  if (node.op != Op::And) return std::nullopt;
  const auto now = expressions[node.operand[0]];
  const auto before = expressions[node.operand[1]];
  const auto remembers = [&](const Node& memory, ExprId value) {
    return memory.op == Op::Prev && memory.operand[0] == value;
  };
  const bool is_edge = (before.op == Op::Not && remembers(expressions[before.operand[0]], node.operand[0])) ||
                       (now.op == Op::Not && remembers(before, now.operand[0]));
  return is_edge ? std::optional(node.operand[0]) : std::nullopt;
}

std::string tag_of(std::string_view text) { return sha256(text).substr(0, 6); }

} // namespace trapline

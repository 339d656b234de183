#include "goals/pieces.hpp"

#include "model/decimals.hpp"
#include "model/ranges.hpp"

#include <numeric>

namespace trapline {
namespace {

using Pieces = std::vector<Piece>;

/// False if the result would not fit.
bool add_multiple(Piece& sum, const Piece& piece, Value factor) {
  const auto add = [&](Value& total, Value value) {
    return !__builtin_mul_overflow(value, factor, &value) && !__builtin_add_overflow(total, value, &total) &&
           total != INT64_MIN;
  };
  bool fits = add(sum.constant, piece.constant);
  for (const auto& [term, own] : piece.factors) fits = fits && add(sum.factors[term], own);
  std::erase_if(sum.factors, [](const auto& entry) { return entry.second == 0; });
  for (const auto condition : piece.conditions)
    if (std::ranges::count(sum.conditions, condition) == 0) sum.conditions.push_back(condition);
  return fits;
}

class Splitter {
public:
  explicit Splitter(Expressions& expressions) : x_(expressions) {}

  Pieces split(ExprId number) {
    constexpr std::size_t most_pieces = 12;
    if (const auto value = x_.constant_value(number)) return {{.constant = *value}};
    auto pieces = rounding_at(x_, number) ? Pieces() : split(x_[number]);
    if (pieces.empty() || pieces.size() > most_pieces) return {{.factors = {{number, 1}}}};
    return pieces;
  }

private:
  /// Empty for what is not linear.
  Pieces split(const Node& node) {
    const auto [a, b, c] = node.operand;
    switch (node.op) {
    case Op::Named: return split(a);
    case Op::Negate: return sums({{}}, split(a), -1);
    case Op::Add: return sums(split(a), split(b), 1);
    case Op::Subtract: return sums(split(a), split(b), -1);
    case Op::If: return either(a, split(b), split(c));
    case Op::Min: return either(x_.make(Op::LessEqual, {a, b}), split(a), split(b));
    case Op::Max: return either(x_.make(Op::GreaterEqual, {a, b}), split(a), split(b));
    case Op::Abs: {
      const auto inner = split(a);
      return either(x_.make(Op::GreaterEqual, {a, x_.constant(integer_type, 0)}), inner, sums({{}}, inner, -1));
    }
    case Op::Multiply:
      if (const auto factor = x_.constant_value(a)) return sums({{}}, split(b), *factor);
      if (const auto factor = x_.constant_value(b)) return sums({{}}, split(a), *factor);
      return {};
    case Op::Divide: return quotients(a, x_.constant_value(b).value_or(0));
    default: return {};
    }
  }

  Pieces sums(const Pieces& left, const Pieces& right, Value factor) {
    Pieces result;
    for (const auto& first : left)
      for (const auto& second : right) {
        auto sum = first;
        if (!add_multiple(sum, second, factor)) return {};
        if (!is_contradictory(sum)) result.push_back(std::move(sum));
      }
    return result;
  }

  Pieces quotients(ExprId dividend, Value divisor) {
    if (divisor == 0) return {};
    auto pieces = split(dividend);
    for (auto& piece : pieces) {
      if (piece.spacing() % divisor != 0 || piece.constant % divisor != 0) return {};
      piece.constant /= divisor;
      for (auto& [term, factor] : piece.factors) factor /= divisor;
    }
    return pieces;
  }

  Pieces either(ExprId condition, const Pieces& yes, const Pieces& no) {
    if (const auto truth = x_.constant_value(condition)) return *truth != 0 ? yes : no;
    auto result = sums({{.conditions = {condition}}}, yes, 1);
    std::ranges::move(sums({{.conditions = {opposite(condition)}}}, no, 1), std::back_inserter(result));
    return result;
  }

  bool is_contradictory(const Piece& piece) {
    return std::ranges::any_of(piece.conditions, [&](ExprId condition) {
      return std::ranges::count(piece.conditions, opposite(condition)) > 0;
    });
  }

  ExprId opposite(ExprId condition) {
    const auto node = x_[condition];
    if (!is_comparison(node.op)) return x_.negation(condition);
    constexpr std::array opposites{Op::NotEqual, Op::Equal, Op::GreaterEqual, Op::Greater, Op::LessEqual, Op::Less};
    return x_.make(opposites[index_of(node.op) - index_of(Op::Equal)], node.operands());
  }

  Expressions& x_;
};

} // namespace

Value Piece::spacing(std::optional<ExprId> held) const {
  Value result = 0;
  for (const auto& [term, factor] : factors)
    if (term != held) result = std::gcd(result, factor);
  return result;
}

std::vector<Piece> pieces_of(Expressions& expressions, ExprId number) { return Splitter(expressions).split(number); }

std::optional<Value> extreme_value(const Expressions& expressions, ExprId condition, VariableId variable,
                                   Interval range, bool highest) {
  constexpr int most_tries = 2000;
  std::vector pending{range};
  for (int tries = 0; !pending.empty() && tries < most_tries; ++tries) {
    const auto values = pending.back();
    pending.pop_back();
    if (!PinnedRanges(expressions, variable, values).can_be_true(condition)) continue;
    if (values.is_single()) return values.low;
    const auto middle = std::midpoint(values.low, values.high);
    const std::array<Interval, 2> halves{{{values.low, middle}, {middle + 1, values.high}}};
    pending.insert(pending.end(), {halves[highest ? 0 : 1], halves[highest ? 1 : 0]});
  }
  return std::nullopt;
}

} // namespace trapline

#include "logic/evaluator.hpp"

#include <cassert>
#include <deque>
#include <map>
#include <numeric>

namespace trapline {
namespace {

constexpr Value never = INT64_MAX;
using Numbers = std::vector<Value>;

template <class Series, class Function>
Series pointwise(Series a, const Series& b, const Function& function) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = function(a[i], b[i]);
  return a;
}

class LassoEvaluator {
public:
  using Truths = std::vector<bool>;

  LassoEvaluator(const Expressions& expressions, const Valuations& valuations, std::size_t length,
                 std::size_t loop_start)
      : expressions_(expressions), valuations_(valuations), everywhere_(length, true), loop_start_(loop_start) {}

  const Truths& of(ExprId id) {
    if (!expressions_[id].traits.temporal) return valuations_(id);
    if (!known_.contains(id)) known_.emplace(id, compute(expressions_[id]));
    return known_.at(id);
  }

private:
  std::size_t after(std::size_t i) const { return i + 1 < everywhere_.size() ? i + 1 : loop_start_; }

  static Truths flipped(Truths truths) {
    truths.flip();
    return truths;
  }

  /// Whether `goal` comes in at most `most` cycles, with `hold` until then.
  Truths reaches(const Truths& hold, const Truths& goal, Value most = never - 1) const {
    Numbers distance(goal.size(), never);
    // The second pass carries distances round the loop.
    for (int pass = 0; pass < 2; ++pass)
      for (auto i = goal.size(); i-- > 0;) {
        if (goal[i])
          distance[i] = 0;
        else if (hold[i] && distance[after(i)] != never)
          distance[i] = distance[after(i)] + 1;
      }
    Truths result;
    for (const auto each : distance) result.push_back(each <= most);
    return result;
  }

  Truths always(const Truths& truths) const { return flipped(reaches(everywhere_, flipped(truths))); }

  Truths compute(const Node& node) {
    const auto [a, b, c] = node.operand;
    switch (node.op) {
    case Op::Not: return flipped(of(a));
    case Op::And: return pointwise(of(a), of(b), std::logical_and{});
    case Op::Or: return pointwise(of(a), of(b), std::logical_or{});
    case Op::Xor: return pointwise(of(a), of(b), std::not_equal_to<bool>{});
    case Op::Implies: return pointwise(flipped(of(a)), of(b), std::logical_or{});
    case Op::Always: return always(of(a));
    case Op::Eventually: return reaches(everywhere_, of(a));
    case Op::Until: return reaches(of(a), of(b));
    case Op::WeakUntil: return pointwise(reaches(of(a), of(b)), always(of(a)), std::logical_or{});
    case Op::Within: return reaches(of(c), of(a), expressions_[b].range.low);
    case Op::Lasts: return flipped(reaches(everywhere_, flipped(of(a)), expressions_[b].range.low - 1));
    default: break;
    }
    assert(node.op == Op::Next);
    const auto& operand = of(a);
    Truths result;
    for (std::size_t i = 0; i < operand.size(); ++i) result.push_back(operand[after(i)]);
    return result;
  }

  const Expressions& expressions_;
  const Valuations& valuations_;
  Truths everywhere_;
  std::size_t loop_start_;
  std::map<ExprId, Truths> known_;
};

/// For each position, the cycle by which a formula is shown there. "And" takes the later of two, "or" the earlier.
class PrefixEvaluator {
public:
  PrefixEvaluator(const Expressions& expressions, const Valuations& valuations, std::size_t length)
      : expressions_(expressions), valuations_(valuations), at_once_(length), not_at_all_(length, never) {
    std::iota(at_once_.begin(), at_once_.end(), 0);
  }

  const Numbers& of(ExprId id, bool truth) {
    if (!known_.contains({id, truth})) known_.emplace(std::pair(id, truth), compute(id, truth));
    return known_.at({id, truth});
  }

private:
  static Numbers both(const Numbers& a, const Numbers& b) { return pointwise(a, b, std::ranges::max); }
  static Numbers either(const Numbers& a, const Numbers& b) { return pointwise(a, b, std::ranges::min); }

  static Numbers until(const Numbers& hold, Numbers goal) {
    for (auto i = goal.size(); i-- > 1;) goal[i - 1] = std::min(goal[i - 1], std::max(hold[i - 1], goal[i]));
    return goal;
  }

  /// The least or the greatest of the `width` numbers from each position on. Past the end there is only `never`.
  template <class Better>
  static Numbers sliding(const Numbers& numbers, Value width, const Better& better) {
    Numbers result(numbers.size());
    std::deque<std::size_t> candidates;
    for (auto i = numbers.size(); i-- > 0;) {
      while (!candidates.empty() && !better(numbers[candidates.front()], numbers[i])) candidates.pop_front();
      candidates.push_front(i);
      const auto end = i + static_cast<std::size_t>(width);
      while (candidates.back() >= end) candidates.pop_back();
      const auto best = numbers[candidates.back()];
      result[i] = end > numbers.size() && better(never, best) ? never : best;
    }
    return result;
  }
  Numbers some_of(const Numbers& numbers, Value width) const {
    return width < 1 ? not_at_all_ : sliding(numbers, width, std::less{});
  }
  Numbers all_of(const Numbers& numbers, Value width) const {
    return width < 1 ? at_once_ : sliding(numbers, width, std::greater{});
  }

  /// `hold` fails before `goal` has come.
  Numbers broken(ExprId hold, ExprId goal) { return until(of(goal, false), both(of(hold, false), of(goal, false))); }

  Numbers compute(ExprId id, bool truth) {
    const auto node = expressions_[id];
    if (!node.traits.temporal) {
      auto result = at_once_;
      const auto& truths = valuations_(id);
      for (std::size_t i = 0; i < result.size(); ++i)
        if (truths[i] != truth) result[i] = never;
      return result;
    }
    const auto [a, b, c] = node.operand;
    switch (node.op) {
    case Op::Not: return of(a, !truth);
    case Op::And: return (truth ? both : either)(of(a, truth), of(b, truth));
    case Op::Or: return (truth ? either : both)(of(a, truth), of(b, truth));
    case Op::Implies: return (truth ? either : both)(of(a, !truth), of(b, truth));
    case Op::Xor: return either(both(of(a, true), of(b, !truth)), both(of(a, false), of(b, truth)));
    default: return temporal(node, truth);
    }
  }

  Numbers temporal(const Node& node, bool truth) {
    const auto [a, b, c] = node.operand;
    const auto bound = expressions_[b].range.low;
    switch (node.op) {
    case Op::Always: return truth ? not_at_all_ : until(at_once_, of(a, false));
    case Op::Eventually: return truth ? until(at_once_, of(a, true)) : not_at_all_;
    case Op::Until:
    case Op::WeakUntil: return truth ? until(of(a, true), of(b, true)) : broken(a, b);
    case Op::Lasts: return truth ? all_of(of(a, true), bound) : some_of(of(a, false), bound);
    case Op::Within:
      return truth ? both(until(of(c, true), of(a, true)), some_of(of(a, true), bound + 1))
                   : either(broken(c, a), all_of(of(a, false), bound + 1));
    default: break;
    }
    assert(node.op == Op::Next);
    auto result = of(a, truth);
    result.push_back(never);
    result.erase(result.begin());
    return result;
  }

  const Expressions& expressions_;
  const Valuations& valuations_;
  Numbers at_once_;
  Numbers not_at_all_;
  std::map<std::pair<ExprId, bool>, Numbers> known_;
};

} // namespace

bool holds_on_lasso(const Expressions& expressions, ExprId formula, const Valuations& valuations, std::size_t length,
                    std::size_t loop_start) {
  assert(loop_start < length);
  return LassoEvaluator(expressions, valuations, length, loop_start).of(formula)[0];
}

std::optional<std::size_t> shown_by(const Expressions& expressions, ExprId formula, bool truth,
                                    const Valuations& valuations, std::size_t length) {
  if (length == 0) return std::nullopt;
  // Most goals are of this form, and there may be thousands.
  if (const auto node = expressions[formula];
      truth && node.op == Op::Eventually && !expressions[node.operand[0]].traits.temporal) {
    const auto& truths = valuations(node.operand[0]);
    const auto first = static_cast<std::size_t>(std::ranges::find(truths, true) - truths.begin());
    return first < length ? std::optional(first) : std::nullopt;
  }
  const auto cycle = PrefixEvaluator(expressions, valuations, length).of(formula, truth)[0];
  return cycle == never ? std::nullopt : std::optional(static_cast<std::size_t>(cycle));
}

} // namespace trapline

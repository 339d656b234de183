#include "transform/views.hpp"

#include "transform/range_tape.hpp"

#include <map>
#include <utility>

namespace trapline {
namespace {

using Signature = std::vector<Value>;

/// Halves the range until every view is constant on each piece, and shows the pieces to `visit` in ascending order.
/// False if that takes too long, or `visit` says so.
bool for_each_piece(const Expressions& expressions, std::span<const View> views, Interval range,
                    const std::function<bool(Interval, const Signature&)>& visit) {
  constexpr std::size_t most_splits = 300'000;
  std::vector<ExprId> roots;
  std::ranges::transform(views, std::back_inserter(roots), &View::expr);
  RangeTape tape(expressions, roots, [](ExprId) { return 0; });
  Signature signature;
  std::size_t splits = 0;
  for (std::vector pending{range}; !pending.empty(); signature.clear()) {
    const auto piece = pending.back();
    pending.pop_back();
    tape.run(std::array{piece});
    for (const auto& [expr, rounding] : views) {
      auto values = tape.result(signature.size());
      if (rounding) values = {(*rounding)(values.low), (*rounding)(values.high)};
      if (!values.is_single()) break;
      signature.push_back(values.low);
    }
    if (signature.size() < views.size()) {
      const auto middle = piece.low + (piece.high - piece.low) / 2;
      pending.insert(pending.end(), {{middle + 1, piece.high}, {piece.low, middle}});
    } else if (!visit(piece, signature)) {
      return false;
    }
    if (++splits > most_splits) return false;
  }
  return true;
}

} // namespace

std::vector<Value> values_told_apart(const Expressions& expressions, std::span<const View> views, Interval range,
                                     Value preferred) {
  std::map<Signature, Interval> first_run_of_class;
  const bool are_few = for_each_piece(expressions, views, range, [&](Interval piece, const Signature& signature) {
    auto& run = first_run_of_class.try_emplace(signature, piece).first->second;
    if (run.high + 1 == piece.low) run.high = piece.high;
    return first_run_of_class.size() <= most_listed_values;
  });
  if (!are_few) return {};
  if (first_run_of_class.size() == 1) return {preferred};
  // A value beside a limit finds more mistakes than one far from it.
  std::vector<Value> values;
  for (const auto& [signature, run] : first_run_of_class) values.push_back(run.low == range.low ? run.high : run.low);
  std::ranges::sort(values);
  return values;
}

std::optional<Stretches> unnoticed_rounding(const Expressions& expressions, std::span<const View> views,
                                            Interval range) {
  constexpr std::size_t most_stretches = 96;
  Stretches rounding;
  std::optional<Signature> last;
  const bool are_few = for_each_piece(expressions, views, range, [&](Interval piece, const Signature& signature) {
    if (std::exchange(last, signature) != signature) rounding.floors.push_back(piece.low);
    return rounding.floors.size() <= most_stretches;
  });
  return are_few && std::ssize(rounding.floors) < range.size() ? std::optional(rounding) : std::nullopt;
}

} // namespace trapline

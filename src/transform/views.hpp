#pragma once

#include "model/expression.hpp"

namespace trapline {

/// Rounds a number down to the start of its stretch.
struct Stretches {
  std::vector<Value> floors; ///< Ascending. Nothing that is rounded lies below the first.

  Value operator()(Value value) const { return *std::prev(std::ranges::upper_bound(floors, value)); }
  bool operator==(const Stretches&) const = default;
};

/// An expression of one number and constants: all that something sees of that number.
struct View {
  ExprId expr{};
  std::optional<Stretches> rounding; ///< If set, only the rounded value is seen.
};

/// One value of `range` for each class that the views tell apart, ascending, and beside a limit. With one class, that
/// is `preferred`. Empty if there are too many.
std::vector<Value> values_told_apart(const Expressions& expressions, std::span<const View> views, Interval range,
                                     Value preferred);

/// The coarsest rounding that none of the views can notice, unless that has many stretches.
std::optional<Stretches> unnoticed_rounding(const Expressions& expressions, std::span<const View> views,
                                            Interval range);

constexpr std::size_t most_listed_values = 1024;

} // namespace trapline

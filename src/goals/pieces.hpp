#pragma once

#include "model/expression.hpp"

#include <map>

namespace trapline {

/// A region in which a number is a sum of multiples of its terms.
struct Piece {
  std::vector<ExprId> conditions;  ///< All hold in the region.
  std::map<ExprId, Value> factors; ///< For each term. None is 0.
  Value constant = 0;

  /// The distance between the values that the terms other than `held` can give. 0 if there are none.
  Value spacing(std::optional<ExprId> held = {}) const;
};

/// Splits a number at each `if`, `min`, `max` and `abs`. A part that would make too many pieces stays one term.
std::vector<Piece> pieces_of(Expressions& expressions, ExprId number);

/// The lowest or highest value of the variable that bounds alone cannot rule out for the condition. Empty if there is
/// none, or if finding it would take long.
std::optional<Value> extreme_value(const Expressions& expressions, ExprId condition, VariableId variable,
                                   Interval range, bool highest);

} // namespace trapline

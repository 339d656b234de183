#pragma once

#include "model/model.hpp"
#include "support/escapes.hpp"

namespace trapline {

/// Names carry a prefix and a number, so no user's name can clash with Promela's, C's or another's.
std::string promela_name(const Model& model, VariableId variable);
std::string memory_name(const Node& owner);
std::string promela_number(Value value);
/// A user's text, made safe inside a comment.
std::string comment_text(std::string_view text);

/// Writes expressions, each on one line and in parentheses. What might overflow Promela's 32 bits is computed in
/// embedded C with 64.
class PromelaExpressions {
public:
  /// In cycle 0, `prev(e)` is `e`.
  PromelaExpressions(const Model& model, bool is_cycle_zero) : model_(model), is_cycle_zero_(is_cycle_zero) {}

  /// A division by zero gives 0. A value outside 32 bits is cut, so check it with `outside` first.
  std::string value(ExprId id) const;
  std::string outside(ExprId id, Interval range) const;
  /// True if evaluating the expression divides by zero. Empty if it cannot.
  std::string fails(ExprId id) const;

private:
  enum class Language { Promela, C };

  std::string write(ExprId id, Language language) const;
  bool is_wide(ExprId id) const;

  const Model& model_;
  bool is_cycle_zero_;
};

} // namespace trapline

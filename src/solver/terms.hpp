#pragma once

#include "model/expression.hpp"

#include <z3++.h>

namespace trapline {

/// Use it for any term that is assigned to. Z3 4.8's own move assignment never frees the old term, and a context that
/// holds chains of those takes quadratic time to close.
struct Term : z3::expr {
  Term(const z3::expr& term) : z3::expr(term) {}
  Term(const Term&) = default;
  Term& operator=(const Term&) = default;
};

// A condition is a term of Z3's sort Bool. Every other value is of sort Int.
// These functions fold constants, so that whatever is known before solving costs the solver nothing.

Term constant_term(z3::context& z3, Type type, Value value);
/// The value of a term that is a constant; 0 or 1 for a condition.
std::optional<Value> constant_in(const z3::expr& term);
Term negation(const z3::expr& condition);
Term both(const z3::expr& a, const z3::expr& b);
Term either(const z3::expr& a, const z3::expr& b);
Term all_of(z3::context& z3, const std::vector<Term>& conditions);
Term any_of(z3::context& z3, const std::vector<Term>& conditions);
Term choice(const z3::expr& condition, const z3::expr& if_true, const z3::expr& if_false);
Term sum(const z3::expr& a, const z3::expr& b);
/// `op` must be a comparison.
Term compare(Op op, const z3::expr& a, const z3::expr& b);
/// True for a condition.
Term is_within(const z3::expr& term, Interval range);

// A count of cycles is a chain of choices, with one link for each cycle in which it may have been reset. These two work
// on the links, so that the solver sees conditions and a few sums, which all timers share.
Term add_to_count(const z3::expr& count, const z3::expr& cycles);
Term compare_counts(Op op, const z3::expr& a, const z3::expr& b);

/// Translates expressions that hold no temporal operator, with the meaning that the interpreter gives them.
class Terms {
public:
  /// Gives the term for a `Read`, the last value of a `Prev`, or the count of cycles behind a `Held`.
  using Leaves = std::function<Term(ExprId)>;

  /// May give the term for any expression, in place of its translation.
  using Shortcuts = std::function<std::optional<Term>(ExprId)>;

  Terms(z3::context& z3, const Expressions& expressions, Leaves leaves, Shortcuts shortcuts = {})
      : z3_(z3), expressions_(expressions), leaves_(std::move(leaves)), shortcuts_(std::move(shortcuts)) {}

  /// A division by zero gives 0.
  Term value(ExprId id);
  /// Whether evaluating it divides by zero. An operand that is skipped cannot, and nor can reading a `prev`.
  Term fails(ExprId id);
  /// Terms are remembered, so this must follow any change in what the leaves give.
  void forget();

private:
  Term translate(ExprId id, const Node& node);
  Term arithmetic(const Node& node);
  Term failure(const Node& node);

  z3::context& z3_;
  const Expressions& expressions_;
  Leaves leaves_;
  Shortcuts shortcuts_;
  std::unordered_map<ExprId, Term> values_;
  std::unordered_map<ExprId, Term> failures_;
};

} // namespace trapline

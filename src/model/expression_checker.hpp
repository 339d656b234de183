#pragma once

#include "model/decimals.hpp"
#include "model/symbols.hpp"

namespace trapline {

/// Where an expression stands.
struct Context {
  std::optional<MachineId> machine;
  /// Names the place, if `subset` may not be read there.
  std::string_view without_subsets;
  bool temporal = false;
  std::span<const Pattern::Parameter> parameters;
};

/// Turns expressions as written into typed ones. Each function reports a mistake and throws AlreadyReported.
class ExpressionChecker {
public:
  explicit ExpressionChecker(Symbols& symbols, Context context = {})
      : symbols_(symbols), model_(symbols.model), expressions_(symbols.model.expressions), context_(context) {}

  /// `hint` picks between types that share a literal.
  ExprId infer(const ast::Expr& expr, std::optional<Type> hint = {});
  /// A number comes back in the steps of the type wanted.
  ExprId check(const ast::Expr& expr, Type wanted);
  ExprId condition(const ast::Expr& expr) { return check(expr, bool_type); }
  Value constant(const ast::Expr& expr, Type wanted);
  void require_constant(ExprId id, const Location& where);
  StepSize step_size(const ast::Expr& expr);
  /// A count or a duration that bounds a temporal operator.
  ExprId bound(const ast::Expr& expr, Type wanted);
  /// Whether the expression is a literal of several types, so that only its use can tell which is meant.
  bool needs_hint(const ast::Expr& expr, int definitions_followed = 0) const;

private:
  ExprId dispatch(const ast::Expr& expr, std::optional<Type> hint);
  void enforce_limits(ExprId id, const Location& where);
  void expect(ExprId id, Type wanted, const ast::Expr& expr);
  /// Anything but a bare `elapsed` or a temporal formula.
  ExprId plain(const ast::Expr& expr, std::optional<Type> hint = {});
  ExprId numeric(const ast::Expr& expr);
  bool is_elapsed(ExprId id) const;

  ExprId number(const ast::Expr& expr);
  ExprId reference(const ast::Expr& expr, std::optional<Type> hint);
  ExprId literal(const ast::Expr& expr, std::optional<Type> hint);
  [[noreturn]] void unknown_name(const ast::Expr& expr, std::optional<Type> hint);
  ExprId elapsed(const ast::Expr& expr);
  ExprId subset(const ast::Expr& expr);

  ExprId operation(const ast::Expr& expr, std::optional<Type> hint);
  ExprId logical(const ast::Expr& expr, Op op);
  ExprId comparison(const ast::Expr& expr, Op op);
  ExprId membership(const ast::Expr& expr);
  ExprId arithmetic(const ast::Expr& expr, Op op);
  ExprId choice(const ast::Expr& expr, std::optional<Type> hint);
  /// Two expressions of one type, either of which may decide it.
  std::pair<ExprId, ExprId> matching(const ast::Expr& left, const ast::Expr& right, std::optional<Type> hint);

  ExprId call(const ast::Expr& expr, std::optional<Type> hint);
  ExprId remembering_call(const ast::Expr& expr, std::optional<Type> hint);
  ExprId temporal_call(const ast::Expr& expr);
  void require_arguments(const ast::Expr& call, std::size_t least, std::size_t most, std::string_view usage);

  StepSize step_of(ExprId id) const;
  template <class Result>
  Result fitting(std::optional<Result> result, const Location& where);
  void refuse_lost_fraction(ExprId id, const Location& where);
  ExprId in_steps(ExprId id, StepSize step, const Location& where);
  /// Brings numbers to one step. Anything else is left alone.
  void align(std::span<ExprId> numbers, const Location& where);
  ExprId decimal_arithmetic(const ast::Expr& expr, Op op, std::array<ExprId, 2> operands);
  ExprId exact_divisor(ExprId divisor, const Location& where);
  ExprId rounding_call(const ast::Expr& expr, Rounding rounding);

  Symbols& symbols_;
  Model& model_;
  Expressions& expressions_;
  Context context_;
};

/// A number with a unit of time other than `cycles`, exactly.
Value nanoseconds_of(const ast::Expr& quantity, Symbols& symbols);

} // namespace trapline

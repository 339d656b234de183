#pragma once

#include "smv/storage.hpp"

namespace trapline::smv {

/// What the variables and memories hold at some point in a cycle, and the values of expressions there.
class Evaluation {
public:
  /// Gives what was not assigned here.
  struct Background {
    std::function<Term(VariableId)> variable;
    std::function<Term(ExprId)> memory; ///< Of a `prev` or a `held`.
    /// A short form, if there is one, of "the variable has this value".
    std::function<std::optional<Term>(VariableId, Value)> has_value;
  };

  Evaluation(const Expressions& expressions, Storage& storage, Operators& operators, Background background)
      : expressions_(expressions), storage_(storage), operators_(operators), background_(std::move(background)) {}

  /// Starts as this one, and has assignments of its own.
  Evaluation branch();

  Term read(VariableId variable) const;
  void assign(VariableId variable, Term value);
  const std::map<VariableId, Term>& assigned() const { return assigned_; }

  Term value_of(ExprId id);
  /// Operands that the language skips do not count.
  Term divides_by_zero(ExprId id);

private:
  Term translate(ExprId id);

  const Expressions& expressions_;
  Storage& storage_;
  Operators& operators_;
  Background background_;
  std::map<VariableId, Term> assigned_;
  std::map<ExprId, Term> values_;
};

} // namespace trapline::smv

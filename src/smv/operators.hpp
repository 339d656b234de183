#pragma once

#include "model/expression.hpp"
#include "smv/module.hpp"

namespace trapline::smv {

/// An SMV expression that can stand as an operand.
///
/// Numbers are words, each just wide enough: NuSMV computes with a range by listing its values, and with a word bit by
/// bit.
struct Term {
  std::string text;
  std::optional<Interval> range; ///< Only of a number. It decides the type of the word.
  bool operator==(const Term&) const = default;
};

inline const Term always{"TRUE"};
inline const Term never{"FALSE"};

int width_of(Interval range);
std::string word_type(Interval range);
Term number(Value value);
/// The text of a number as a word for another range, which must hold its value.
std::string converted(const Term& term, std::optional<Interval> range);

/// Builds terms, folding what is constant.
class Operators {
public:
  /// A condition, and the value if it is the first that is true.
  using Arm = std::pair<Term, Term>;

  explicit Operators(Module& module) : module_(module) {}

  static Term negation(const Term& condition);
  Term all_of(std::vector<Term> conditions) { return join(std::move(conditions), " & ", always, never); }
  Term any_of(std::vector<Term> conditions) { return join(std::move(conditions), " | ", never, always); }
  Term compare(Op op, const Term& a, const Term& b);
  /// Exact. A division by zero gives 0.
  Term calculate(Op op, const Term& a, const Term& b);
  Term select(std::vector<Arm> arms, Term otherwise);
  /// The same number, known to be in this range wherever it is used.
  Term narrowed(const Term& term, Interval range) { return {module_.shared(converted(term, range)), range}; }

private:
  Term join(std::vector<Term> conditions, std::string_view sign, const Term& neutral, const Term& decisive);
  Term infix(const Term& a, std::string_view sign, const Term& b, std::optional<Interval> range);

  Module& module_;
};

} // namespace trapline::smv

#pragma once

#include "model/step_size.hpp"

/// Exact arithmetic on decimal numbers, written as integer arithmetic on their counts of steps.
namespace trapline {

constexpr Type decimal_type(StepSize step) { return {Kind::Integer, {}, step}; }

/// The same number as a count of other steps. Empty if it may fall between two.
std::optional<ExprId> converted(Expressions& expressions, ExprId number, StepSize step);
/// If the node only converts a number to other steps, the position of that operand.
std::optional<std::size_t> converted_operand(const Expressions& expressions, const Node& node);

/// False if a change inside the expression has made a conversion drop a fraction.
bool converts_exactly(const Expressions& expressions, ExprId id);

enum class Rounding { Nearest, Down, Up };
inline constexpr std::array all_roundings{Rounding::Nearest, Rounding::Down, Rounding::Up};
/// The function's name in the language.
std::string_view name_of(Rounding rounding);

/// A quotient of two counts, rounded to a count of steps.
struct Rounded {
  Rounding rounding;
  ExprId dividend;
  ExprId divisor;
  StepSize step;
  std::string arguments; ///< As they are shown.
};

/// Empty if the steps are too far apart.
std::optional<Rounded> rounded_quotient(Expressions& expressions, Rounded numbers);
ExprId expression_of(Expressions& expressions, const Rounded& rounded);
/// The reverse of expression_of, behind any names.
std::optional<Rounded> rounding_at(const Expressions& expressions, ExprId id);

} // namespace trapline

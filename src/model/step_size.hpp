#pragma once

#include "model/expression.hpp"

#include <string_view>

/// Numbers as counts of steps. A whole number counts steps of 1. Results are empty where they would not fit.
namespace trapline {

constexpr StepSize step_of_one{1, 1};

struct Decimal {
  Value count = 0;
  StepSize step;
};

std::optional<StepSize> make_step(Value numerator, Value denominator);
std::optional<StepSize> product(StepSize a, StepSize b);
std::optional<StepSize> quotient(StepSize a, StepSize b);
/// The largest step of which both are multiples.
std::optional<StepSize> common_step(StepSize a, StepSize b);
/// How many digits its multiples need after the point. Empty for a step such as a third.
std::optional<int> places_of(StepSize step);

/// The number as a count of other steps. Empty if it falls between two.
std::optional<Value> count_in(Decimal number, StepSize step);
/// The same for a number from JSON, which may miss a step by `tolerance` steps.
std::optional<Value> count_in(double number, StepSize step, double tolerance = 1e-6);
double to_double(Decimal number);

/// "12", "-0.50" or ".5". The step is that of the last digit.
std::optional<Decimal> parse_decimal(std::string_view text);
/// "12", "-0.50", or "1/3" if digits cannot say it.
std::string number_text(Decimal number);
/// "0..20", "0.0..350.0".
std::string range_text(Interval range, StepSize step);

} // namespace trapline

#include "model/step_size.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace trapline {
namespace {

__extension__ using Wide = __int128;

constexpr int most_places = 9;

std::uint64_t above(StepSize step) { return step.is_decimal() ? step.numerator : 1; }
std::uint64_t below(StepSize step) { return step.denominator; }

std::optional<StepSize> reduced(std::uint64_t numerator, std::uint64_t denominator) {
  const auto common = std::gcd(numerator, denominator);
  if (numerator == 0 || std::max(numerator, denominator) / common > UINT32_MAX) return std::nullopt;
  return StepSize{static_cast<std::uint32_t>(numerator / common), static_cast<std::uint32_t>(denominator / common)};
}

std::uint64_t power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

} // namespace

std::optional<StepSize> make_step(Value numerator, Value denominator) {
  if (numerator <= 0 || denominator <= 0) return std::nullopt;
  return reduced(static_cast<std::uint64_t>(numerator), static_cast<std::uint64_t>(denominator));
}

std::optional<StepSize> product(StepSize a, StepSize b) { return reduced(above(a) * above(b), below(a) * below(b)); }

std::optional<StepSize> quotient(StepSize a, StepSize b) { return reduced(above(a) * below(b), below(a) * above(b)); }

std::optional<StepSize> common_step(StepSize a, StepSize b) {
  return reduced(std::gcd(above(a), above(b)), std::lcm(below(a), below(b)));
}

std::optional<int> places_of(StepSize step) {
  for (int places = 0; places <= most_places; ++places)
    if (power_of_ten(places) % below(step) == 0) return places;
  return std::nullopt;
}

std::optional<Value> count_in(Decimal number, StepSize step) {
  const Wide dividend = Wide{number.count} * above(number.step) * below(step);
  const Wide divisor = Wide{below(number.step)} * above(step);
  const auto count = dividend / divisor;
  if (dividend % divisor != 0 || count <= -largest_magnitude || count >= largest_magnitude) return std::nullopt;
  return static_cast<Value>(count);
}

std::optional<Value> count_in(double number, StepSize step, double tolerance) {
  const auto count = number * static_cast<double>(below(step)) / static_cast<double>(above(step));
  const bool fits =
      std::abs(count) < 1e15 && std::abs(count - std::round(count)) <= (step.is_decimal() ? tolerance : 0);
  return fits ? std::optional(static_cast<Value>(std::round(count))) : std::nullopt;
}

double to_double(Decimal number) {
  return static_cast<double>(Wide{number.count} * above(number.step)) / static_cast<double>(below(number.step));
}

std::optional<Decimal> parse_decimal(std::string_view text) {
  const auto point = std::min(text.find('.'), text.size());
  auto fraction = text.substr(std::min(point + 1, text.size()));
  while (fraction.size() > most_places && fraction.ends_with('0')) fraction.remove_suffix(1);
  const bool is_digits = text.find_first_not_of("+-.0123456789") == std::string_view::npos &&
                         fraction.find_first_of("+-.") == std::string_view::npos;
  const auto count = parse_integer(fmt::format("{}{}", text.substr(0, point), fraction));
  if (!is_digits || !count || *count <= -largest_magnitude || *count == largest_magnitude ||
      fraction.size() > most_places)
    return std::nullopt;
  return Decimal{*count, {1, static_cast<std::uint32_t>(power_of_ten(static_cast<int>(fraction.size())))}};
}

std::string number_text(Decimal number) {
  const auto* const sign = number.count < 0 ? "-" : "";
  Wide numerator = Wide{number.count} * above(number.step) * (number.count < 0 ? -1 : 1);
  auto denominator = below(number.step);
  auto places = places_of(number.step);
  if (!places) {
    const auto common = std::gcd(static_cast<std::uint64_t>(numerator % denominator), denominator);
    numerator /= common;
    denominator /= common;
    places = places_of({1, static_cast<std::uint32_t>(denominator)});
  }
  if (!places) return fmt::format("{}{}/{}", sign, numerator, denominator);
  if (places == 0) return fmt::format("{}{}", sign, numerator);
  return fmt::format("{}{}.{:0{}}", sign, numerator / denominator,
                     numerator % denominator * power_of_ten(*places) / denominator, *places);
}

std::string range_text(Interval range, StepSize step) {
  return fmt::format("{}..{}", number_text({range.low, step}), number_text({range.high, step}));
}

} // namespace trapline

#include "run/conversion.hpp"

#include "model/step_size.hpp"

#include <fmt/format.h>

#include <cmath>

namespace trapline {
namespace {

/// Binary floating point makes 12.3 times 10 a little less than 123.
double snapped(double number) {
  constexpr double noise = 1e-12;
  return std::abs(number - std::round(number)) <= noise * std::max(1.0, std::abs(number)) ? std::round(number) : number;
}

bool is_whole(double number) { return number == std::round(number); }

} // namespace

double Conversion::spacing(const Signal& signal) const {
  return signal.kind == Kind::Integer ? snapped(to_double({1, signal.step}) * scale) : 1;
}

bool Conversion::gives_whole_numbers(const Signal& signal) const {
  return is_whole(spacing(signal)) && is_whole(offset);
}

double Conversion::raw_of(const Signal& signal, Value value) const {
  if (signal.kind == Kind::Bool) return (value != 0) != is_inverted ? 1 : 0;
  if (signal.kind == Kind::Integer) return snapped(to_double({value, signal.step}) * scale + offset);
  return codes.empty() ? static_cast<double>(value) : codes[static_cast<std::size_t>(value)];
}

Reading Conversion::reading_of(const Signal& signal, double raw) const {
  if (!std::isfinite(raw)) return Reading::foreign(fmt::format("\"{}\"", raw));
  if (signal.kind == Kind::Bool) return {(raw != 0) != is_inverted ? 1 : 0};
  if (signal.kind == Kind::Enumeration) {
    const auto position = codes.empty() ? raw : static_cast<double>(std::ranges::find(codes, raw) - codes.begin());
    const bool is_known = position >= 0 && position < static_cast<double>(signal.literals.size()) && is_whole(position);
    return is_known ? Reading{static_cast<Value>(position)} : Reading::foreign(fmt::format("{}", raw));
  }
  const auto step = spacing(signal);
  const auto count = std::round((raw - offset) / step);
  // A system that counts in whole numbers must round a value that falls between two.
  const bool was_rounded = is_whole(raw) && std::abs(step) > 1 && !gives_whole_numbers(signal);
  constexpr double float_error = 0.001;
  if (count >= static_cast<double>(signal.range.low) && count <= static_cast<double>(signal.range.high))
    if (const auto error = std::abs(raw - raw_of(signal, static_cast<Value>(count)));
        error <= float_error * std::abs(step) || (was_rounded && error < 1))
      return {static_cast<Value>(count)};
  return Reading::foreign(fmt::format("{}", snapped((raw - offset) / scale)));
}

} // namespace trapline

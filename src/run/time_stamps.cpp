#include "run/time_stamps.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

#include <regex>

namespace trapline {
namespace {

[[noreturn]] void refuse(const CsvCell& cell) {
  throw InputError(cell.where, fmt::format("'{}' is not a time", cell.text),
                   "write 1250, 1.25 s, 10:00:01.250 or 2027-01-31 10:00:01.250");
}

/// Takes the number off the start of the text.
std::optional<double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

/// Empty where the order of day and month is not clear.
std::optional<std::chrono::year_month_day> date_in(const std::string& text) {
  int first = 0;
  unsigned month = 0;
  int last = 0;
  char mark = 0;
  constexpr int most_days = 31;
  if (std::sscanf(text.c_str(), "%4d%c%2u%*c%4d", &first, &mark, &month, &last) != 4 ||
      (first <= most_days && mark != '.'))
    return std::nullopt;
  if (first <= most_days) std::swap(first, last);
  const auto date = std::chrono::year(first) / std::chrono::month(month) / last;
  return date.ok() ? std::optional(date) : std::nullopt;
}

} // namespace

std::optional<Seconds> time_unit_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, double>, 9> units{{{"ns", 1e-9},
                                                                      {"us", 1e-6},
                                                                      {"µs", 1e-6},
                                                                      {"ms", 1e-3},
                                                                      {"milliseconds", 1e-3},
                                                                      {"s", 1},
                                                                      {"sec", 1},
                                                                      {"seconds", 1},
                                                                      {"min", 60}}};
  for (const auto& [known, seconds] : units)
    if (known == name) return Seconds(seconds);
  return std::nullopt;
}

std::optional<TimeColumn> TimeColumn::in(const CsvRow& header, const std::vector<std::string>& signals,
                                         std::optional<Seconds> unit) {
  const std::regex heading(R"(#?(?:time[ _]?stamp|date[ _/]?time|time|t(?![a-z]))[ _/]*(?:in )?[(\[]?([^)\]]*)[)\]]?)");
  constexpr std::size_t longest = 40;
  for (std::size_t index = 0; index < header.size(); ++index) {
    const auto text = lower_case(header[index].text);
    std::smatch match;
    if (text.size() > longest || std::ranges::count(signals, text, lower_case) > 0 ||
        !std::regex_match(text, match, heading))
      continue;
    const auto own_unit = time_unit_named(match.str(1));
    if (!own_unit && match.length(1) > 0 && !text.ends_with(')') && !text.ends_with(']')) continue;
    TimeColumn column;
    column.index = index;
    column.unit_ = own_unit ? own_unit : unit;
    return column;
  }
  return std::nullopt;
}

Seconds TimeColumn::read(const CsvCell& cell) {
  if (cell.text.find(':') != std::string::npos) return clock_time(cell);
  const auto digits = replace_all(cell.text, ",", ".");
  std::string_view rest = digits;
  const auto number = take_number(rest);
  const auto unit = rest.empty() ? unit_ : time_unit_named(trim(rest));
  if (!number || (!unit && !rest.empty())) refuse(cell);
  if (!unit)
    throw InputError(cell.where, "the unit of this time is not given",
                     "name the column 'time [ms]' or 'time [s]', or use --time-unit");
  return *unit * *number;
}

Seconds TimeColumn::clock_time(const CsvCell& cell) {
  const auto text = replace_all(cell.text, ",", ".");
  const auto start = text.find_last_of(" T-", text.find(':')) + 1;
  auto rest = std::string_view(text).substr(start);
  constexpr double sixty = 60;
  Seconds time{};
  for (bool goes_on = true; goes_on; rest.remove_prefix(goes_on ? 1 : 0)) {
    const auto number = take_number(rest);
    if (!number) refuse(cell);
    time = time * sixty + Seconds(*number);
    goes_on = rest.starts_with(':');
  }
  int hours = 0;
  int minutes = 0;
  if (const auto zone = std::string(trim(rest));
      zone.find_first_of("+-") == 0 && std::sscanf(zone.c_str() + 1, "%2d:%2d", &hours, &minutes) > 0)
    time -= (std::chrono::hours(hours) + std::chrono::minutes(minutes)) * (zone[0] == '+' ? 1 : -1);
  else if (!zone.empty() && zone != "Z")
    refuse(cell);
  const auto day = text.substr(0, start);
  // Counting from 1970 would leave too few digits for microseconds.
  using std::chrono::sys_days;
  constexpr sys_days recently = std::chrono::year(2020) / 1 / 1;
  if (const auto date = date_in(day)) return time + (sys_days(*date) - recently);
  if (unclear_date_.value_or(day) != day)
    throw InputError(cell.where, "the date changes here, and the order of its day and month is not clear",
                     "write dates as 2027-01-31");
  unclear_date_ = day;
  return time;
}

} // namespace trapline

#include "run/time_stamps.hpp"

#include "suite/input_table.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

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

/// Splits "Time [ms]", "time (s)" or "time_ms".
std::pair<std::string, std::optional<Seconds>> unit_in(const std::string& heading) {
  auto text = lower_case(heading);
  if (text.ends_with(')') || text.ends_with(']')) text.pop_back();
  const auto start = text.find_last_of(" _/([") + 1;
  const auto unit = time_unit_named(text.substr(start));
  if (unit) text.resize(start);
  std::erase_if(text, [](char c) { return std::string_view("# _/([").find(c) != std::string_view::npos; });
  return {text, unit};
}

bool is_time_heading(const std::string& heading) {
  const auto [name, unit] = unit_in(heading);
  return std::ranges::count(std::array{"time", "timein", "t", "timestamp", "datetime", "elapsed"}, name) > 0 ||
         (name.empty() && unit);
}

/// They never fall, and they do more than number the rows.
bool could_be_times(std::span<const CsvRow> rows, std::size_t column) {
  std::vector<double> numbers;
  for (const auto& row : rows) {
    const auto digits = column < row.size() ? replace_all(row[column].text, ",", ".") : "";
    std::string_view rest = digits;
    const auto number = take_number(rest);
    if (number && rest.find(':') != std::string_view::npos) return true;
    if (!number || (!numbers.empty() && *number < numbers.back())) return false;
    numbers.push_back(*number);
  }
  const auto changes = std::ranges::adjacent_find(numbers, std::not_equal_to()) != numbers.end();
  return changes && std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) != numbers.end();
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

std::optional<TimeColumn> TimeColumn::in(std::span<const CsvRow> rows, const std::vector<std::size_t>& free,
                                         const TimeOptions& options) {
  if (options.heading == "none") return std::nullopt;
  const auto& header = rows[0];
  std::vector<std::size_t> found;
  if (!options.heading.empty()) found.push_back(required_column(header, options.heading, "time"));
  if (found.empty())
    std::ranges::copy_if(free, std::back_inserter(found),
                         [&](std::size_t index) { return is_time_heading(header[index].text); });
  const auto* const hint =
      "name the column that has the time with --time-column, or write --time-column none if each row is one cycle";
  if (found.size() > 1) throw InputError(header[found[1]].where, "two columns could have the time", hint);
  // Taking each row for a cycle would make a long delay look short.
  for (const auto index : found.empty() ? free : std::vector<std::size_t>())
    if (could_be_times(rows.subspan(1), index))
      throw InputError(header[index].where, "this column could have the time", hint);
  if (found.empty()) return std::nullopt;
  TimeColumn column;
  column.index = found[0];
  const auto own_unit = unit_in(header[found[0]].text).second;
  column.unit_ = own_unit ? own_unit : options.unit;
  return column;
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

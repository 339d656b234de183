#pragma once

#include "support/control.hpp"
#include "support/csv.hpp"

#include <optional>
#include <span>

namespace trapline {

/// "ms", "s" and the like.
std::optional<Seconds> time_unit_named(std::string_view name);

/// What the user says of a recording's times.
struct TimeOptions {
  std::string heading;         ///< Empty to look for one, or "none".
  std::optional<Seconds> unit; ///< For numbers whose unit is given nowhere.
};

/// The column of a recording that says when each row was written. It throws InputError.
class TimeColumn {
public:
  /// Finds a heading such as "Time", "t [ms]" or "elapsed_s" among the `free` columns. `rows` start with the header.
  static std::optional<TimeColumn> in(std::span<const CsvRow> rows, const std::vector<std::size_t>& free,
                                      const TimeOptions& options);

  std::size_t index = 0;

  /// From any fixed moment.
  Seconds read(const CsvCell& cell);

private:
  Seconds clock_time(const CsvCell& cell);

  std::optional<Seconds> unit_;
  std::optional<std::string> unclear_date_;
};

} // namespace trapline

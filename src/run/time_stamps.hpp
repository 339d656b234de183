#pragma once

#include "support/control.hpp"
#include "support/csv.hpp"

#include <optional>

namespace trapline {

/// "ms", "s" and the like.
std::optional<Seconds> time_unit_named(std::string_view name);

/// The column of a recording that says when each row was written. It throws InputError.
class TimeColumn {
public:
  /// Finds a heading such as "Time", "t [ms]" or "timestamp_s". `unit` is for numbers whose unit is given nowhere.
  static std::optional<TimeColumn> in(const CsvRow& header, const std::vector<std::string>& signals,
                                      std::optional<Seconds> unit);

  std::size_t index = 0;

  /// From any fixed moment.
  Seconds read(const CsvCell& cell);

private:
  Seconds clock_time(const CsvCell& cell);

  std::optional<Seconds> unit_;
  std::optional<std::string> unclear_date_;
};

} // namespace trapline

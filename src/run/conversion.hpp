#pragma once

#include "run/system.hpp"

namespace trapline {

/// Between a signal's values and the numbers that a system uses for them.
struct Conversion {
  double scale = 1;
  double offset = 0;
  bool is_inverted = false;
  std::vector<double> codes; ///< For each literal. If empty, they count from 0.

  double raw_of(const Signal& signal, Value value) const;
  Reading reading_of(const Signal& signal, double raw) const;
  /// How far apart the numbers for neighbouring values are.
  double spacing(const Signal& signal) const;
  bool gives_whole_numbers(const Signal& signal) const;
};

} // namespace trapline

#pragma once

#include "search/encoding.hpp"

namespace trapline {

/// How Promela picks the inputs of one cycle. Every way through it takes the same number of steps, as log.c needs.
struct PromelaChoices {
  std::string text; ///< Statements for the start of the cycle's `atomic`.
  /// Embedded C, to stand after the variables. Two that declare the same name are equal, and a program needs only one.
  std::vector<std::string> declarations;
  std::map<std::string, Interval> scratch; ///< Further variables that the text needs. They are 0 before and after it.
};

PromelaChoices write_choices(const Encoding& encoding);

} // namespace trapline

#pragma once

#include "model/interval.hpp"

#include <span>
#include <string>

namespace trapline {

/// A list of numbers in embedded C. It is named after its content, so those of several models can share a program.
struct PromelaNumbers {
  explicit PromelaNumbers(std::span<const Value> numbers);

  std::string name;
  std::string declarations; ///< They define `int NAME_at(int index)`.
};

} // namespace trapline

#pragma once

#include "support/control.hpp"

#include <cstddef>
#include <filesystem>

namespace trapline {

struct SearchSettings {
  unsigned jobs = 1;
  Seconds time_limit{300};                             ///< For all searches of one model.
  std::size_t memory_limit = std::size_t{4096} << 20U; ///< In bytes, for all searches at once.
  /// If set, the work folder is kept, and this is told where it is.
  std::function<void(const std::filesystem::path&)> keep_work;
  /// Try one value for each class of an input, and stop timers where nothing tells them apart. Tests turn it off.
  bool reduce = true;
  /// Slice, leap and abstract even where one plain search would do. Tests turn it on.
  bool treat_as_large = false;
};

} // namespace trapline

#pragma once

#include <cstddef>

namespace trapline {

/// One of `count` disjoint shares of a model's goals. `index` counts from 0.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

} // namespace trapline

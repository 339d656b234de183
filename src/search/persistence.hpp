#pragma once

#include <cstdint>

namespace trapline {

/// How long Z3 tries. Its steps are counted, not timed, so every run gives the same result.
enum class Persistence { Brief, Full };

constexpr std::int64_t steps_for(Persistence persistence, std::int64_t full) {
  constexpr std::int64_t briefness = 10;
  return persistence == Persistence::Brief ? full / briefness : full;
}

} // namespace trapline

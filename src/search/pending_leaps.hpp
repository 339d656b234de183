#pragma once

#include <cstddef>
#include <map>

namespace trapline {

/// The leaps that a breadth-first search has put off until it has got that far. With them, it visits in order of
/// cycles.
template <class Leap>
class PendingLeaps {
public:
  void add(std::size_t length, Leap leap) { leaps_.emplace(length, std::move(leap)); }

  /// Call before each visit. `next_length` gives the length of the visit that is due, or SIZE_MAX if there is none.
  /// `land` takes a length and a leap, and may queue a visit.
  template <class NextLength, class Land>
  void land_due(const NextLength& next_length, const Land& land) {
    for (; !leaps_.empty() && leaps_.begin()->first - 1 <= next_length(); leaps_.erase(leaps_.begin()))
      land(leaps_.begin()->first, leaps_.begin()->second);
  }

private:
  std::multimap<std::size_t, Leap> leaps_;
};

} // namespace trapline

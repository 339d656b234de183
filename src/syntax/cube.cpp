#include "syntax/cube.hpp"

#include <algorithm>

namespace trapline {

bool overlap(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return x == y || x == '-' || y == '-'; });
}

std::optional<std::string> intersection(std::string_view a, std::string_view b) {
  if (!overlap(a, b)) return std::nullopt;
  std::string common(a);
  std::ranges::transform(a, b, common.begin(), [](char x, char y) { return x == '-' ? y : x; });
  return common;
}

bool is_within(std::string_view inner, std::string_view outer) {
  return std::ranges::equal(inner, outer, [](char x, char y) { return x == y || y == '-'; });
}

bool is_covered(std::string cube, std::vector<std::string_view> others) {
  std::erase_if(others, [&](std::string_view other) { return !overlap(cube, other); });
  if (std::ranges::any_of(others, [&](std::string_view other) { return is_within(cube, other); })) return true;
  for (std::size_t bit = 0; bit < cube.size(); ++bit) {
    if (cube[bit] != '-') continue;
    const auto is_needed = [&](char value) {
      return std::ranges::any_of(others, [&](std::string_view other) { return other[bit] == value; });
    };
    const bool low = is_needed('0');
    const bool high = is_needed('1');
    if (!low && !high) continue;
    // If only one value is ever asked for, the half with the other is the harder to cover, and decides alone.
    const auto covers_half = [&](char value) {
      cube[bit] = value;
      return is_covered(cube, others);
    };
    return (!low || covers_half('1')) && (!high || covers_half('0'));
  }
  return false;
}

} // namespace trapline

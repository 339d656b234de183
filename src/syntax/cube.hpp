#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// A cube is a set of bit vectors, written with `0`, `1`, and `-` for a bit that may be either.
namespace trapline {

bool overlap(std::string_view a, std::string_view b);
/// Empty if the two have nothing in common.
std::optional<std::string> intersection(std::string_view a, std::string_view b);
bool is_within(std::string_view inner, std::string_view outer);
/// Whether each vector of the cube is in one of the others.
bool is_covered(std::string cube, std::vector<std::string_view> others);

} // namespace trapline

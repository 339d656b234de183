#pragma once

#include <string>
#include <string_view>

namespace trapline {

/// 64 hexadecimal digits.
std::string sha256(std::string_view bytes);
/// Of the bytes as they are stored. Empty if the file cannot be read.
std::string sha256_of_file(const std::string& path);

} // namespace trapline

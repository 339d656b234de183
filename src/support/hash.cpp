#include "support/hash.hpp"

#include <sha2.h>

#include <array>
#include <cstdint>

namespace trapline {

std::string sha256(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  return SHA256Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), digits.data());
}

std::string sha256_of_file(const std::string& path) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  return SHA256File(path.c_str(), digits.data()) == nullptr ? "" : digits.data();
}

} // namespace trapline

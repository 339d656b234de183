#include "run/system.hpp"

#include "support/hash.hpp"

namespace trapline {

void SystemIdentity::add_file(const std::filesystem::path& path) {
  // Reading a pipe would empty it.
  std::error_code ignored;
  files[path.lexically_normal().string()] = std::filesystem::is_regular_file(path, ignored) ? sha256_of_file(path) : "";
}

void SystemLog::add(std::string_view bytes) {
  constexpr std::size_t longest = 16U << 20U;
  text_.append(bytes);
  if (text_.size() > longest) text_.replace(0, longest / 2, "[the start of this log was dropped]\n");
}

} // namespace trapline

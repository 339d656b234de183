#include "support/files.hpp"

#include "support/errors.hpp"
#include "support/text_blocks.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <random>

namespace trapline {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail_to_write(const fs::path& path, const std::string& reason) {
  throw ToolError(fmt::format("cannot write {}: {}", path.string(), reason));
}

/// `shown` is the name that a failure reports.
void write_to(const fs::path& destination, const char* mode, const fs::path& shown,
              const std::function<void(const TextSink&)>& produce, bool durable) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(destination.c_str(), mode), std::fclose);
  if (!file) fail_to_write(shown, std::strerror(errno));
  produce([&](std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), file.get()) != text.size()) fail_to_write(shown, std::strerror(errno));
  });
  if (std::fflush(file.get()) != 0 || (durable && fsync(fileno(file.get())) != 0))
    fail_to_write(shown, std::strerror(errno));
}

} // namespace

SourceFile read_source(const fs::path& path, std::size_t most_megabytes) {
  return TextBlocks(path).whole(most_megabytes);
}

void replace_file(const fs::path& path, const std::function<void(const TextSink&)>& produce) {
  std::error_code error;
  // Renaming over a device or a pipe, such as /dev/stdout, would destroy it.
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    write_to(path, "we", path, produce, false);
    return;
  }
  const auto target = fs::weakly_canonical(fs::absolute(path), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) fail_to_write(path, error.message());
  const auto draft = target.parent_path() / fmt::format(".trapline-{:08x}.tmp", std::random_device{}());
  try {
    write_to(draft, "wxe", path, produce, true);
    fs::rename(draft, target, error);
    if (error) fail_to_write(path, error.message());
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

void write_file(const fs::path& path, std::string_view content) {
  write_to(path, "we", path, [&](const TextSink& sink) { sink(content); }, false);
}

fs::path make_unique_directory(const fs::path& parent, std::string_view prefix) {
  auto name = (parent / fmt::format("{}-XXXXXX", prefix)).string();
  if (mkdtemp(name.data()) == nullptr)
    throw ToolError(fmt::format("cannot make a work folder in {}: {}", parent.string(), std::strerror(errno)));
  return name;
}

WorkDirectory::WorkDirectory(bool keep) : keep_(keep) {
  std::error_code error;
  const auto parent = fs::temp_directory_path(error);
  if (error) throw ToolError(fmt::format("cannot use the folder for temporary files (TMPDIR): {}", error.message()));
  path_ = make_unique_directory(fs::absolute(parent), "trapline");
}

WorkDirectory::~WorkDirectory() {
  std::error_code ignored;
  if (!keep_) fs::remove_all(path_, ignored);
}

} // namespace trapline

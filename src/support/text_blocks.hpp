#pragma once

#include "support/diagnostics.hpp"

#include <filesystem>
#include <memory>
#include <optional>

struct gzFile_s; // NOLINT(readability-identifier-naming): zlib names it so.

namespace trapline {

/// Reads a UTF-8 file, plain or gzipped. Drops a byte-order mark and turns every kind of line end into "\n". All
/// functions throw InputError.
class TextBlocks {
public:
  explicit TextBlocks(const std::filesystem::path& path);

  SourceFile whole(std::size_t most_megabytes);
  /// The next lines, so that a file of any length takes little memory. They never end between a pair of quotes.
  std::optional<SourceFile> next();
  /// How many lines come before the last block.
  int lines_before() const { return lines_before_; }
  /// An error about a place in the last block, as one about the file.
  InputError in_file(const InputError& error) const;

private:
  bool read_more();
  SourceFile take(std::size_t bytes);

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string unread_;
  int lines_before_ = 0;
  int lines_taken_ = 0;
};

} // namespace trapline

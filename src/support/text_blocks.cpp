#include "support/text_blocks.hpp"

#include "support/text.hpp"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace trapline {
namespace {

void require_utf8(SourceFile& file) {
  namespace utf = boost::locale::utf;
  for (auto next = file.text.cbegin(); next != file.text.cend();) {
    const auto offset = static_cast<std::size_t>(next - file.text.cbegin());
    const auto character = utf::utf_traits<char>::decode(next, file.text.cend());
    if (character != utf::illegal && character != utf::incomplete && character != 0) continue;
    file.text.resize(offset);
    throw InputError(locate(file, offset), "this file is not UTF-8 text", "save it with the encoding UTF-8");
  }
}

} // namespace

TextBlocks::TextBlocks(const std::filesystem::path& path)
    : path_(path.string()), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw InputError(path_, fmt::format("cannot read this file: {}", std::strerror(errno)));
  read_more();
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (unread_.starts_with(byte_order_mark)) unread_.erase(0, byte_order_mark.size());
}

bool TextBlocks::read_more() {
  std::array<char, 1U << 16U> block{};
  const auto count = gzread(file_.get(), block.data(), block.size());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status != Z_OK)
    throw InputError(
        path_, fmt::format("cannot read this file: {}", status == Z_ERRNO ? std::strerror(errno) : "it is damaged"));
  unread_.append(block.data(), static_cast<std::size_t>(count));
  return count > 0;
}

SourceFile TextBlocks::take(std::size_t bytes) {
  auto rest = unread_.substr(bytes);
  unread_.resize(bytes);
  SourceFile block{path_, std::exchange(unread_, std::move(rest))};
  if (block.text.find('\r') != std::string::npos)
    block.text = replace_all(replace_all(block.text, "\r\n", "\n"), "\r", "\n");
  lines_before_ = lines_taken_;
  lines_taken_ += static_cast<int>(std::ranges::count(block.text, '\n'));
  try {
    require_utf8(block);
  } catch (const InputError& error) {
    throw in_file(error);
  }
  return block;
}

SourceFile TextBlocks::whole(std::size_t most_megabytes) {
  while (read_more())
    if (unread_.size() > most_megabytes << 20U)
      throw InputError(path_, fmt::format("this file is larger than the limit of {} MB", most_megabytes));
  return take(unread_.size());
}

std::optional<SourceFile> TextBlocks::next() {
  constexpr std::size_t longest_line = 1U << 20U;
  while (read_more()) {
    // A carriage return at the very end may be half of a line end.
    const auto end = unread_.find_last_of("\r\n", unread_.size() - (unread_.back() == '\r' ? 2 : 1)) + 1;
    const bool is_too_long = unread_.size() > longest_line;
    if (end > 0 && (is_too_long || std::ranges::count(std::string_view(unread_).substr(0, end), '"') % 2 == 0))
      return take(end);
    if (is_too_long) throw InputError(path_, fmt::format("line {} is longer than the limit of 1 MB", lines_taken_ + 1));
  }
  return unread_.empty() ? std::nullopt : std::optional(take(unread_.size()));
}

InputError TextBlocks::in_file(const InputError& error) const {
  auto diagnostics = error.diagnostics();
  for (auto& diagnostic : diagnostics)
    if (diagnostic.line > 0) diagnostic.line += lines_before_;
  return InputError(std::move(diagnostics));
}

} // namespace trapline

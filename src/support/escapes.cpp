#include "support/escapes.hpp"

#include "support/text.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace trapline {
namespace {

/// `escape` gives nothing for a byte that may stay.
template <class Escape>
std::string escaped(std::string_view text, const Escape& escape) {
  std::string result;
  for (const char byte : text) {
    const std::string replacement = escape(byte, static_cast<unsigned char>(byte));
    result += replacement.empty() ? std::string_view(&byte, 1) : replacement;
  }
  return result;
}

bool is_one_of(char byte, std::string_view special) { return special.find(byte) != std::string_view::npos; }

} // namespace

std::string escaped_for_c(std::string_view text) {
  // Question marks could form a trigraph. Without stars, the text is also safe in a comment.
  return escaped(text, [](char byte, unsigned code) {
    return is_control(byte) || code > INT8_MAX || is_one_of(byte, "\"\\?*") ? fmt::format("\\{:03o}", code) : "";
  });
}

std::string escaped_for_json(std::string_view text) {
  return escaped(text, [](char byte, unsigned code) {
    return is_control(byte) || is_one_of(byte, "\"'\\") ? fmt::format("\\u{:04x}", code) : "";
  });
}

std::string escaped_for_xml(std::string_view text) {
  return escaped(printable(text),
                 [](char byte, unsigned code) { return is_one_of(byte, "<>&\"'") ? fmt::format("&#{};", code) : ""; });
}

std::string escaped_for_plc(std::string_view text) {
  return escaped(text, [](char byte, unsigned code) {
    return is_control(byte) || is_one_of(byte, "$'\"*") ? fmt::format("${:02X}", code) : "";
  });
}

std::string valid_utf8(const std::string& bytes) { return boost::locale::conv::utf_to_utf<char>(bytes); }

std::string identifier_part(std::string_view name) {
  constexpr std::size_t longest = 32;
  std::string part(name.substr(0, longest));
  std::ranges::replace_if(part, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0; }, '_');
  return part;
}

std::string Identifiers::add(std::string_view prefix, std::string_view name) {
  const auto plain = std::string(prefix) + identifier_part(name);
  auto identifier = plain;
  for (auto number = taken_.size(); !taken_.insert(identifier).second; ++number)
    identifier = fmt::format("{}_{}", plain, number);
  return identifier;
}

} // namespace trapline

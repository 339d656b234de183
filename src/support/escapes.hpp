#pragma once

#include <set>
#include <string>
#include <string_view>

/// Users' text, made safe to stand between the quotes of another language.
namespace trapline {

std::string escaped_for_c(std::string_view text);
/// Also right for Python.
std::string escaped_for_json(std::string_view text);
std::string escaped_for_xml(std::string_view text);
/// IEC 61131-3 Structured Text.
std::string escaped_for_plc(std::string_view text);

/// Without the bytes that are not UTF-8.
std::string valid_utf8(const std::string& bytes);

/// The start of the name, with `_` for all but ASCII letters and digits.
std::string identifier_part(std::string_view name);

/// Gives out identifiers that differ from each other.
class Identifiers {
public:
  std::string add(std::string_view prefix, std::string_view name);

private:
  std::set<std::string> taken_;
};

} // namespace trapline

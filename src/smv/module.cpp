#include "smv/module.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace trapline::smv {
namespace {

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

} // namespace

std::string Module::new_name(std::string_view prefix, std::string_view wish) {
  constexpr std::size_t most_characters = 80;
  std::string stem(prefix);
  for (const char c : wish.substr(0, most_characters))
    if (is_name_character(c) || !stem.ends_with('_')) stem += is_name_character(c) ? c : '_';
  auto name = stem;
  while (!uses_.try_emplace(name, 1).second) name = fmt::format("{}_{}", stem, ++uses_[stem]);
  return name;
}

const std::string& Module::literal(const std::string& value) {
  const auto [entry, added] = literals_.try_emplace(value);
  if (!added) return entry->second;
  entry->second = new_name("is_", value);
  // The variables that have this value may all be left out.
  constants_ += (constants_.empty() ? "" : ", ") + entry->second;
  return entry->second;
}

void Module::declare(const std::string& name, std::string_view text) {
  const auto [place, added] = places_.try_emplace(name, declarations_.size());
  if (added) declarations_.emplace_back();
  declarations_[place->second] += text;
}

void Module::define(const std::string& name, std::string_view expression) {
  declare(name, fmt::format("DEFINE {} := {};\n", name, expression));
}

const std::string& Module::named(std::string expression) {
  const auto [entry, added] = shared_.try_emplace(std::move(expression));
  if (added) define(entry->second = new_name("__", fmt::format("e{}", shared_.size())), entry->first);
  return entry->second;
}

std::string Module::shared(std::string expression) {
  constexpr std::size_t most_characters = 120;
  if (expression.size() <= most_characters) return expression;
  return named(std::move(expression));
}

void Module::add_line(std::string_view line) { (lines_ += line) += '\n'; }

std::string Module::text() const {
  std::vector<bool> is_used(declarations_.size());
  for (std::vector<std::string_view> unread{lines_, kept_}; !unread.empty();) {
    const auto text = unread.back();
    unread.pop_back();
    for (const auto* end = text.begin(); end != text.end();) {
      const auto* const start = std::find_if(end, text.end(), is_name_character);
      end = std::find_if_not(start, text.end(), is_name_character);
      const auto place = places_.find(std::string(start, end));
      if (place == places_.end() || is_used[place->second]) continue;
      is_used[place->second] = true;
      unread.emplace_back(declarations_[place->second]);
    }
  }
  auto result = constants_.empty() ? "" : fmt::format("CONSTANTS {};\n", constants_);
  for (std::size_t place = 0; place < declarations_.size(); ++place)
    if (is_used[place]) result += declarations_[place];
  return result + "\n" + lines_;
}

} // namespace trapline::smv

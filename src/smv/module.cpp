#include "smv/module.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace trapline::smv {
namespace {

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Calls `visit` with each run of other characters and the word after it.
template <class Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  for (const auto* end = text.begin(); end != text.end();) {
    const auto* const start = std::find_if(end, text.end(), is_name_character);
    const std::string_view gap(end, start);
    end = std::find_if_not(start, text.end(), is_name_character);
    visit(gap, std::string(start, end));
  }
}

} // namespace

std::string Module::new_name(std::string_view prefix, std::string_view wish) {
  constexpr std::size_t most_characters = 80;
  std::string stem(prefix);
  for (const char c : wish.substr(0, most_characters))
    if (is_name_character(c) || !stem.ends_with('_')) stem += is_name_character(c) ? c : '_';
  auto name = stem;
  while (!namesakes_.try_emplace(name, 1).second) name = fmt::format("{}_{}", stem, ++namesakes_[stem]);
  return name;
}

std::string Module::new_constant(std::string_view prefix, std::string_view wish) {
  auto name = new_name(prefix, wish);
  constants_ += fmt::format("CONSTANTS {};\n", name);
  return name;
}

const std::string& Module::literal(const std::string& value) {
  const auto [entry, added] = literals_.try_emplace(value);
  if (added) entry->second = new_constant("is_", value);
  return entry->second;
}

Module::Declaration& Module::declaration_of(const std::string& name) {
  const auto [place, added] = places_.try_emplace(name, declarations_.size());
  if (added) declarations_.push_back({name});
  return declarations_[place->second];
}

void Module::declare(const std::string& name, std::string_view text) { declaration_of(name).text += text; }

Module::Declaration& Module::expression_for(std::string expression) {
  const auto [entry, added] = expression_names_.try_emplace(std::move(expression));
  if (!added) return declaration_of(entry->second);
  entry->second = new_name("__", fmt::format("e{}", expression_names_.size()));
  return declaration_of(entry->second) = {entry->second, entry->first, true};
}

std::string Module::shared(std::string expression) {
  constexpr std::size_t most_characters = 200;
  if (expression.size() <= most_characters) return expression;
  return expression_for(std::move(expression)).name;
}

std::string Module::named(std::string expression) {
  auto& declaration = expression_for(std::move(expression));
  declaration.must_stay = true;
  return declaration.name;
}

void Module::add_line(std::string_view line) { (lines_ += line) += '\n'; }

/// A use that cannot be replaced counts twice.
std::vector<int> Module::count_uses() const {
  std::vector<int> uses(declarations_.size());
  for (std::vector<std::pair<std::string_view, int>> unread{{lines_, 2}, {kept_, 2}}; !unread.empty();) {
    const auto text = unread.back().first;
    const auto weight = unread.back().second;
    unread.pop_back();
    for_each_word(text, [&](std::string_view, const std::string& word) {
      const auto place = places_.find(word);
      if (place == places_.end()) return;
      const auto& declaration = declarations_[place->second];
      if (uses[place->second] == 0) unread.emplace_back(declaration.text, 1);
      uses[place->second] += declaration.is_expression && !declaration.must_stay ? weight : 2;
    });
  }
  return uses;
}

void Module::write(std::string_view text, const std::vector<int>& uses, std::string& result) const {
  for_each_word(text, [&](std::string_view gap, const std::string& word) {
    result += gap;
    if (const auto place = places_.find(word); place != places_.end() && uses[place->second] == 1)
      write(declarations_[place->second].text, uses, result += "\n  ");
    else
      result += word;
  });
}

std::string Module::text() const {
  const auto uses = count_uses();
  std::string result;
  for (std::size_t place = 0; place < declarations_.size(); ++place) {
    const auto& declaration = declarations_[place];
    if (uses[place] < 2) continue;
    write(declaration.is_expression ? fmt::format("DEFINE {} := {};\n", declaration.name, declaration.text)
                                    : declaration.text,
          uses, result);
  }
  return fmt::format("{}\n{}\n{}", result, constants_, lines_);
}

} // namespace trapline::smv

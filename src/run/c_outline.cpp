#include "run/c_outline.hpp"

#include "support/diagnostics.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <set>
#include <span>
#include <sstream>
#include <utility>

namespace trapline {
namespace fs = std::filesystem;
namespace {

using Tokens = std::span<const std::string>;

bool is_in_name(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

struct Lexed {
  std::vector<std::string> tokens;
  std::vector<std::string> includes;
};

/// Where the first `mark` that no backslash escapes ends.
std::size_t end_of(std::string_view text, char mark) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != mark) at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

Lexed lex(std::string_view text) {
  Lexed result;
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(std::min(length, text.size()))) {
    length =
        std::max<std::size_t>(1, static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin()));
    if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (text.starts_with("//") || text[0] == '#') {
      length = end_of(text, '\n');
      const auto line = text.substr(0, length);
      if (const auto open = line.find('"');
          text[0] == '#' && trim(line.substr(1)).starts_with("include") && open != std::string::npos)
        result.includes.emplace_back(line.substr(open + 1, line.find('"', open + 1) - open - 1));
    } else if (text[0] == '"' || text[0] == '\'') {
      length = end_of(text, text[0]);
    } else if (std::isgraph(static_cast<unsigned char>(text[0])) != 0) {
      result.tokens.emplace_back(text.substr(0, length));
    }
  }
  return result;
}

/// At each separator outside brackets. A function's body also ends a part.
std::vector<Tokens> split(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  std::size_t start = 0;
  int depth = 0;
  bool is_body = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto& token = tokens[at];
    // `extern "C" {` only wraps declarations.
    if (depth == 0 && ((token == "{" && at > 0 && tokens[at - 1] == "extern") || token == "}")) {
      start = at + 1;
      continue;
    }
    if (depth == 0 && token == "{") is_body = at > 0 && tokens[at - 1] == ")";
    depth += static_cast<int>(token == "{" || token == "(") - static_cast<int>(token == "}" || token == ")");
    if (depth != 0 || (token != separator && !(token == "}" && is_body))) continue;
    parts.push_back(tokens.subspan(start, at - start));
    start = at + 1;
  }
  if (start < tokens.size()) parts.push_back(tokens.subspan(start));
  return parts;
}

Tokens before(Tokens tokens, std::initializer_list<std::string> marks) {
  return {tokens.begin(), std::ranges::find_first_of(tokens, marks)};
}

/// "const T *a, b : 1".
std::vector<COutline::Variable> variables_in(Tokens declaration) {
  std::vector<COutline::Variable> variables;
  for (const auto part : split(declaration, ",")) {
    COutline::Variable variable{variables.empty() ? "" : variables[0].type};
    for (const auto& token : before(part, {"=", ":", "["})) {
      variable.is_pointer = variable.is_pointer || token == "*";
      variable.is_const = variable.is_const || token == "const";
      if (!is_in_name(token[0]) ||
          std::set<std::string>{"const", "volatile", "extern", "static", "inline", "restrict"}.contains(token))
        continue;
      if (!variable.name.empty()) variable.type += (variable.type.empty() ? "" : " ") + variable.name;
      variable.name = token;
    }
    if (variable.type.empty() || variable.type == "struct")
      variable.type = trim(variable.type + " " + std::exchange(variable.name, {}));
    variables.push_back(std::move(variable));
  }
  return variables;
}

void add_type(Tokens declaration, COutline& outline) {
  const auto head = before(declaration, {"{"});
  const auto close = std::ranges::find(declaration.rbegin(), declaration.rend(), "}").base();
  if (close <= head.end() + 1) return;
  const Tokens body(head.end() + 1, close - 1);
  const bool is_typedef = head[0] == "typedef";
  const auto keyword = std::ranges::find_first_of(head, std::array{"struct", "enum"});
  if (keyword == head.end()) return;
  const auto name = close != declaration.end() ? *close : "";
  std::vector types{keyword + 1 != head.end() ? *keyword + " " + keyword[1] : "unnamed " + name};
  if (is_typedef) types.push_back(name);
  if (!is_typedef && !name.empty()) outline.globals.push_back({types[0], name});
  for (const auto& type : types)
    for (const auto part : split(body, *keyword == "enum" ? "," : ";"))
      if (*keyword == "struct")
        std::ranges::move(variables_in(part), std::back_inserter(outline.structs[type]));
      else if (!part.empty())
        outline.enumerations[type].push_back(part[0]);
}

void add_declaration(Tokens declaration, COutline& outline) {
  const auto head = before(declaration, {"(", "{", "="});
  if (head.empty()) return;
  const auto next = head.size() < declaration.size() ? declaration[head.size()] : "";
  if (next == "{") {
    add_type(declaration, outline);
  } else if (head[0] == "typedef") {
    if (const auto alias = variables_in(head.subspan(1));
        next.empty() && !alias.empty() && outline.structs.contains(alias[0].type))
      outline.structs[alias[0].name] = outline.structs[alias[0].type];
  } else if (next == "(") {
    auto& function = outline.functions.emplace_back(COutline::Function{variables_in(head).at(0)});
    for (const auto parameter : split(before(declaration.subspan(head.size() + 1), {")"}), ","))
      if (const auto variables = variables_in(parameter);
          !variables.empty() && (variables[0].type != "void" || variables[0].is_pointer))
        function.parameters.push_back(variables[0]);
  } else {
    std::ranges::move(variables_in(declaration), std::back_inserter(outline.globals));
  }
}

void add_file(const fs::path& path, bool is_wanted, bool is_included, std::set<fs::path>& seen, COutline& outline) {
  // C need not be UTF-8, and only its ASCII matters here.
  std::ostringstream text;
  if (std::ifstream file(path); file)
    text << file.rdbuf();
  else
    throw InputError(path.string(), std::string("cannot read this file: ") + std::strerror(errno));
  if (!seen.insert(fs::weakly_canonical(path)).second) return;
  const auto [tokens, includes] = lex(replace_all(text.str(), "\r\n", "\n"));
  std::error_code ignored;
  for (const auto& name : includes)
    if (const auto header = path.parent_path() / name; fs::is_regular_file(header, ignored))
      add_file(header, true, is_wanted, seen, outline);
  if (!is_wanted) return;
  if (!is_included) outline.to_include.push_back(path);
  for (const auto declaration : split(tokens, ";")) add_declaration(declaration, outline);
}

} // namespace

COutline outline_of(const std::vector<fs::path>& files, bool reads_sources) {
  COutline outline;
  std::set<fs::path> seen;
  for (const auto& file : files)
    if (file.extension() == ".h" || file.extension() == ".c")
      add_file(file, reads_sources || file.extension() == ".h", false, seen, outline);
  return outline;
}

} // namespace trapline

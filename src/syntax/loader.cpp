#include "syntax/loader.hpp"

#include "support/files.hpp"
#include "support/templates.hpp"
#include "support/text.hpp"
#include "syntax/dot_reader.hpp"
#include "syntax/kiss2_reader.hpp"
#include "syntax/parser.hpp"

#include <fmt/format.h>

#include <set>

namespace trapline::syntax {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_model_megabytes = 8;
constexpr std::size_t most_dot_megabytes = 256;
constexpr int most_import_depth = 64;
constexpr std::string_view pattern_folder = "patterns/";

fs::path without_gz(const fs::path& path) { return path.extension() == ".gz" ? path.stem() : path.filename(); }

std::string extension_of(const fs::path& path) { return lower_case(without_gz(path).extension().string()); }

bool is_dot(const fs::path& path) { return extension_of(path) == ".dot" || extension_of(path) == ".gv"; }

bool is_kiss2(const fs::path& path) { return extension_of(path) == ".kiss2" || extension_of(path) == ".kiss"; }

class Loader {
public:
  Loader(const fs::path& path, const FileReader& read) : folder_(path.parent_path()), read_(read) {
    program_.name = model_stem(path);
    add_file(path.filename(), nullptr, 0);
    diagnostics_.throw_if_any();
  }

  Program take() { return std::move(program_); }

private:
  void add_file(const fs::path& name, const ast::Name* import, int depth) {
    const auto path = folder_ / name;
    std::error_code ignored;
    const auto identity = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    if (!seen_.insert(identity).second) return;
    const auto source = read(path, import);
    if (!source) return;
    program_.files.push_back({name.generic_string(), source});
    if (is_dot(path)) {
      program_.declarations.emplace_back(read_dot(*source));
      return;
    }
    if (is_kiss2(path)) {
      program_.declarations.emplace_back(read_kiss2(*source));
      return;
    }
    if (trim(source->text).starts_with('{'))
      throw InputError(path.string(), "this is JSON, not a model", "give the .sfm, .dot or .kiss2 file");
    auto declarations = parse(*source, diagnostics_);
    check_model_line(*source, declarations, import == nullptr);
    for (auto& declaration : declarations) {
      if (const auto* inner = std::get_if<ast::Import>(&declaration)) {
        if (depth == most_import_depth)
          throw InputError(inner->path.where, fmt::format("imports nest deeper than the limit of {}", depth));
        add_file((name.parent_path() / replace_all(inner->path.text, "\\", "/")).lexically_normal(), &inner->path,
                 depth + 1);
      } else if (!std::holds_alternative<ast::ModelName>(declaration)) {
        program_.declarations.push_back(std::move(declaration));
      }
    }
  }

  std::shared_ptr<const SourceFile> read(const fs::path& path, const ast::Name* import) {
    try {
      return std::make_shared<const SourceFile>(read_(path));
    } catch (const InputError& error) {
      const auto& cause = error.diagnostics().front();
      if (import == nullptr || cause.line > 0) throw;
      diagnostics_.error(import->where, fmt::format("{}: {}", cause.path, cause.message),
                         "the path is relative to the file that imports it");
      return nullptr;
    }
  }

  void check_model_line(const SourceFile& source, const std::vector<ast::Declaration>& declarations, bool is_main) {
    bool named = false;
    for (const auto& declaration : declarations) {
      const auto* const line = std::get_if<ast::ModelName>(&declaration);
      if (line == nullptr) continue;
      if (&declaration != declarations.data())
        diagnostics_.error(line->name.where, "the 'model' line must be the first in its file, and come only once");
      if (is_main) program_.name = line->name.text;
      named = true;
    }
    if (is_main && !named && diagnostics_.empty())
      diagnostics_.error({&source}, "a model starts with its name", "for example: model Press");
  }

  fs::path folder_;
  const FileReader& read_;
  Program program_;
  Diagnostics diagnostics_;
  std::set<fs::path> seen_;
};

} // namespace

SourceFile read_model_file(const fs::path& path) {
  return read_source(path, is_dot(path) ? most_dot_megabytes : most_model_megabytes);
}

Program load(const fs::path& path, const FileReader& read) { return Loader(path, read).take(); }

std::string model_stem(const fs::path& path) { return without_gz(path).stem().string(); }

std::vector<std::string> builtin_pattern_names() {
  std::vector<std::string> names;
  for (const auto& file : embedded_templates())
    if (file.name.starts_with(pattern_folder)) names.push_back(fs::path(file.name).stem().string());
  return names;
}

BuiltinPattern load_builtin_pattern(const std::string& name) {
  const auto path = fmt::format("{}{}.sfm", pattern_folder, name);
  const auto source = std::make_shared<const SourceFile>(SourceFile{path, std::string(template_text(path))});
  Diagnostics diagnostics;
  auto declarations = parse(*source, diagnostics);
  diagnostics.throw_if_any();
  return {source, std::get<ast::Pattern>(std::move(declarations.at(0)))};
}

} // namespace trapline::syntax

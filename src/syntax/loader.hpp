#pragma once

#include "syntax/ast.hpp"

#include <filesystem>
#include <functional>
#include <memory>

namespace trapline::syntax {

struct LoadedFile {
  std::string name; ///< Relative to the main file's folder, so the same wherever the model is kept.
  std::shared_ptr<const SourceFile> source;
};

/// A model's declarations, each import replaced by what it declares.
struct Program {
  std::string name;
  std::vector<LoadedFile> files; ///< The main file first.
  std::vector<ast::Declaration> declarations;
};

/// Throws InputError for a file that it cannot give.
using FileReader = std::function<SourceFile(const std::filesystem::path&)>;

/// Reads from disk, within the size limit for the kind of file.
SourceFile read_model_file(const std::filesystem::path& path);

/// Reads a .sfm, .dot or .kiss2 file and all that it imports. Throws InputError.
Program load(const std::filesystem::path& path, const FileReader& read = read_model_file);

/// "esm" for "dir/esm.dot.gz".
std::string model_stem(const std::filesystem::path& path);

/// The names of the patterns in templates/patterns.
std::vector<std::string> builtin_pattern_names();

struct BuiltinPattern {
  std::shared_ptr<const SourceFile> source;
  ast::Pattern pattern;
};
BuiltinPattern load_builtin_pattern(const std::string& name);

} // namespace trapline::syntax

#include "pipeline/load.hpp"

#include "model/checker.hpp"
#include "suite/suite_file.hpp"

#include <mutex>

namespace trapline {
namespace {

Model load_alone(const std::filesystem::path& path, const syntax::FileReader& read) {
  // cgraph's parser and ANTLR's caches are global. The checker parses too, for the built-in patterns.
  static std::mutex parsers;
  const std::scoped_lock lock(parsers);
  return check_program(syntax::load(path, read));
}

} // namespace

Model load_model(const std::filesystem::path& path) {
  return is_suite_path(path) ? model_in(read_suite(path), path) : load_alone(path, syntax::read_model_file);
}

Model model_in(const Suite& suite, const std::filesystem::path& path) {
  const auto& sources = suite.sources;
  if (sources.empty())
    throw InputError(path.string(), "this suite does not hold its model", "give the model's own file");
  return load_alone(sources[0].name, [&](const std::filesystem::path& name) {
    const auto found = std::ranges::find(sources, name.generic_string(), &syntax::LoadedFile::name);
    if (found == sources.end()) throw InputError(name.string(), "the suite does not hold this file");
    return *found->source;
  });
}

} // namespace trapline

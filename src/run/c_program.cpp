#include "run/c_program.hpp"

#include "support/escapes.hpp"
#include "support/parallel.hpp"
#include "support/templates.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <sstream>
#include <thread>

namespace trapline {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

/// The compiler's messages then point into the map.
std::string placed(const CMap& map, int line, const std::string& code) {
  return fmt::format("#line {} \"{}\"\n{}\n", std::max(line, 1), escaped_for_c(map.path), code);
}

std::string statement(const CMap& map, const CodeText& code) { return placed(map, code.line, code.text + ";"); }

std::string input_code(const Signal& signal, const CMap::Wire& wire, std::size_t index) {
  const auto value =
      fmt::format("({}trapline_in[{}])", wire.conversion.gives_whole_numbers(signal) ? "(long long)" : "", index);
  const auto& text = wire.code.text;
  return (text.find('$') == std::string::npos ? fmt::format("{} = {}", text, value) : replace_all(text, "$", value)) +
         ";";
}

std::string binding_for(const Suite& suite, const CMap& map) {
  std::string text;
  for (const auto& [name, line] : map.includes)
    text +=
        placed(map, line, fmt::format(fmt::runtime(name.starts_with('<') ? "#include {}" : "#include \"{}\""), name));
  text += placed(map, map.declarations.line, map.declarations.text) + "void trapline_codes(double *trapline_code) {\n";
  for (const auto* wires : {&map.inputs, &map.outputs})
    for (const auto& wire : *wires)
      for (const auto& code : wire.codes)
        text += placed(map, wire.code.line, fmt::format("*trapline_code++ = ({});", code));
  text += "}\nvoid trapline_reset(void) {\n" + statement(map, map.reset);
  text += "}\nvoid trapline_step(const double *trapline_in, double *trapline_out) {\n";
  for (std::size_t i = 0; i < map.inputs.size(); ++i)
    text += placed(map, map.inputs[i].code.line, input_code(suite.inputs[i], map.inputs[i], i));
  text += statement(map, map.step);
  for (std::size_t i = 0; i < map.outputs.size(); ++i)
    text += placed(map, map.outputs[i].code.line, fmt::format("trapline_out[{}] = ({});", i, map.outputs[i].code.text));
  return text + "}\n";
}

fs::path find_compiler(const std::string& named) {
  for (const auto& name : named.empty() ? Words{"gcc", "cc", "clang"} : Words{named})
    if (const auto found = find_program(name)) return *found;
  throw ToolError(fmt::format(
      "the C compiler '{}' is not on PATH\n  hint: name another with --cc, or run: sudo apt-get install gcc libc6-dev",
      named.empty() ? "gcc" : named));
}

std::string compile(const fs::path& compiler, const Words& arguments, const Control& control) {
  const auto result = run_process({compiler, arguments}, Deadline::max(), control);
  if (result.status && result.status->succeeded()) return result.output;
  constexpr std::size_t most_shown = 4000;
  throw ToolError(
      fmt::format("the C code does not compile:\n{}\n  hint: flags for the compiler, such as -I and -D, go after --",
                  trim(result.errors + result.output).substr(0, most_shown)));
}

/// The prerequisites in a rule for make.
Words files_in_rule(const std::string& rule) {
  Words files(1);
  for (auto at = rule.find(": ") + 2; at < rule.size(); ++at) {
    const bool is_escape = (rule[at] == '\\' || rule[at] == '$') && at + 1 < rule.size();
    const char byte = is_escape ? rule[++at] : rule[at];
    if (byte == '\n' || (byte == ' ' && !is_escape))
      files.emplace_back();
    else
      files.back() += byte;
  }
  std::erase(files, "");
  return files;
}

/// A source that the map includes, to reach its static names, is compiled only there.
bool is_included(const CMap& map, const fs::path& file) {
  return std::ranges::any_of(map.includes, [&](const CodeText& include) {
    std::error_code ignored;
    return fs::equivalent(fs::path(map.path).parent_path() / include.text, file, ignored) ||
           fs::equivalent(file.parent_path() / include.text, file, ignored);
  });
}

} // namespace

CProgram::CProgram(const Suite& suite, CMap bound_by, const CSources& sources, bool keep_work, const Control& control)
    : map(std::move(bound_by)), folder(keep_work), compiler(find_compiler(sources.compiler)) {
  control.progress("compiling");
  std::vector units{folder.path() / "binding.c", folder.path() / "harness.c"};
  write_file(units[0], binding_for(suite, map));
  write_file(units[1], template_text("c/harness.c"));
  const auto quoted_includes = [](const fs::path& file) {
    return "-iquote" + (file.has_parent_path() ? file.parent_path().string() : ".");
  };
  Words flags{sources.measures_coverage ? "-O0" : "-O1", "-Dmain=trapline_replaces_main", quoted_includes(map.path)};
  Words link{"-o", executable()};
  for (const auto& given : sources.files) {
    // A name that starts with a dash must not be taken for a flag.
    const auto file = given.string().starts_with('-') ? "." / given : given;
    flags.push_back(quoted_includes(file));
    if (file.extension() == ".o" || file.extension() == ".a" || file.extension() == ".so")
      link.push_back(file);
    else if (file.extension() != ".h" && !is_included(map, file))
      units.push_back(file);
  }
  flags.insert(flags.end(), sources.flags.begin(), sources.flags.end());
  if (sources.measures_coverage) flags.emplace_back("--coverage");

  const auto made_from = [&](std::size_t unit, std::string_view ending) {
    return folder.path() / fmt::format("{}.{}", unit, ending);
  };
  parallel_for(units.size(), std::max(1U, std::thread::hardware_concurrency()), [&](std::size_t unit) {
    auto arguments = flags;
    // A slip in the map must be an error, and a warning that the user's flags ask for must not.
    if (unit == 0)
      arguments.insert(arguments.end(), {"-Wno-error", "-Wno-long-long", "-Werror=implicit-function-declaration",
                                         "-Werror=incompatible-pointer-types", "-Werror=int-conversion"});
    if (unit == 1) arguments.emplace_back("-w");
    arguments.insert(arguments.end(),
                     {"-MMD", "-MF", made_from(unit, "d"), "-c", units[unit], "-o", made_from(unit, "o")});
    compile(compiler, arguments, control);
  });
  const auto version = compile(compiler, {"--version"}, control);
  identity = {"c", std::string(trim(
                       fmt::format("{} {}", version.substr(0, version.find('\n')), fmt::join(sources.flags, " "))))};
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    link.insert(link.begin(), made_from(unit, "o"));
    constexpr std::size_t most_megabytes = 16;
    for (const auto& file : files_in_rule(read_source(made_from(unit, "d"), most_megabytes).text))
      if (fs::path(file).parent_path() != folder.path()) identity.add_file(file);
  }
  for (const auto& file : sources.files) identity.add_file(file);
  link.insert(link.end(), flags.begin(), flags.end());
  link.insert(link.end(), {"-lm", "-Wl,--trace"});
  // The linker lists its inputs, among them the libraries that the flags name.
  std::istringstream linked(compile(compiler, link, control));
  for (std::string file; std::getline(linked, file);)
    if (std::error_code ignored; !file.starts_with("/usr/") && !file.starts_with("/lib") &&
                                 fs::path(file).parent_path() != folder.path() && fs::is_regular_file(file, ignored))
      identity.add_file(file);
}

} // namespace trapline

#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace trapline::smv {

/// The text of an SMV module. It makes all names, and leaves out the declarations that nothing needs.
class Module {
public:
  /// A new name that NuSMV accepts, whatever `wish` is. `prefix` keeps it apart from NuSMV's own words.
  std::string new_name(std::string_view prefix, std::string_view wish);
  /// The symbolic constant for a value of an enumeration.
  const std::string& literal(const std::string& value);

  /// Adds to what is written if the name is used. Names are written in the order of their first declarations, which
  /// NuSMV takes as the order of its BDD variables.
  void declare(const std::string& name, std::string_view text);
  void define(const std::string& name, std::string_view expression);
  /// A name for the expression, the same each time.
  const std::string& named(std::string expression);
  /// A short expression itself, or a name for a long one.
  std::string shared(std::string expression);

  /// Written in any case, after the declarations.
  void add_line(std::string_view line);
  void keep(const std::string& name) { kept_ += name + " "; }

  std::string text() const;

private:
  std::unordered_map<std::string, std::size_t> uses_;
  std::unordered_map<std::string, std::string> literals_;
  std::unordered_map<std::string, std::string> shared_;
  std::unordered_map<std::string, std::size_t> places_;
  std::vector<std::string> declarations_;
  std::string constants_;
  std::string lines_;
  std::string kept_;
};

} // namespace trapline::smv

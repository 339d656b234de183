#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace trapline::smv {

/// The text of an SMV module. It makes all names, and leaves out the declarations that nothing needs.
///
/// NuSMV goes through every DEFINE again for each counterexample, so the text has as few as it can.
class Module {
public:
  /// A new name that NuSMV accepts, whatever `wish` is. `prefix` keeps it apart from NuSMV's own words.
  std::string new_name(std::string_view prefix, std::string_view wish);
  std::string new_constant(std::string_view prefix, std::string_view wish);
  /// The symbolic constant for a value of an enumeration.
  const std::string& literal(const std::string& value);

  /// Adds to what is written if the name is used. Names are written in the order of their first declarations, which
  /// NuSMV takes as the order of its BDD variables.
  void declare(const std::string& name, std::string_view text);
  /// A short expression itself, or a name for a long one. A name that one declaration uses once is replaced again.
  std::string shared(std::string expression);
  /// A name for the expression that stays.
  std::string named(std::string expression);

  /// Written in any case, after the declarations.
  void add_line(std::string_view line);
  void keep(const std::string& name) { kept_ += name + " "; }

  std::string text() const;

private:
  struct Declaration {
    std::string name;
    std::string text;
    bool is_expression = false;
    bool must_stay = false;
  };

  Declaration& declaration_of(const std::string& name);
  Declaration& expression_for(std::string expression);
  std::vector<int> count_uses() const;
  void write(std::string_view text, const std::vector<int>& uses, std::string& result) const;

  std::unordered_map<std::string, std::size_t> namesakes_;
  std::unordered_map<std::string, std::string> literals_;
  std::unordered_map<std::string, std::string> expression_names_;
  std::unordered_map<std::string, std::size_t> places_;
  std::vector<Declaration> declarations_;
  std::string constants_;
  std::string lines_;
  std::string kept_;
};

} // namespace trapline::smv

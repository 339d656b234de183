#include "run/first_maps.hpp"

#include "model/step_size.hpp"
#include "run/c_outline.hpp"
#include "support/escapes.hpp"
#include "support/templates.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace trapline {
namespace fs = std::filesystem;
namespace {

using Texts = std::vector<std::string>;

std::string in_quotes(std::string_view text) { return fmt::format("\"{}\"", escaped_for_json(text)); }
std::string key(const std::string& name) {
  return !name.empty() && identifier_part(name) == name ? name : in_quotes(name);
}

/// `code` is given the position of each literal.
std::string values_of(const Signal& signal, const std::function<std::string(std::size_t)>& code) {
  Texts entries;
  for (const auto& literal : signal.literals)
    entries.push_back(fmt::format("{} = {}", key(literal), code(entries.size())));
  return fmt::format(", values = {{ {} }}", fmt::join(entries, ", "));
}

std::string numbered_values(const Signal& signal) {
  return signal.kind == Kind::Enumeration
             ? values_of(signal, [](std::size_t position) { return std::to_string(position); })
             : "";
}

/// Makes whole numbers of a decimal.
std::string scale_of(const Signal& signal) {
  return signal.step.denominator == 1 ? ""
                                      : fmt::format(", scale = {}", std::pow(10, places_of(signal.step).value_or(0)));
}

std::string plain(std::string_view name) {
  auto letters = lower_case(name);
  std::erase_if(letters, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0; });
  return letters;
}

/// The lower, the better: the same name, or the name after a prefix such as `g_` or `get_`. Empty for no match.
std::optional<std::size_t> distance(const std::string& c_name, const std::string& word) {
  for (std::size_t start = 0; start < c_name.size() && !plain(word).empty(); ++start)
    if ((start == 0 || c_name[start - 1] == '_' ||
         (std::islower(c_name[start - 1]) != 0 && std::isupper(c_name[start]) != 0)) &&
        plain(c_name.substr(start)) == plain(word))
      return start;
  return std::nullopt;
}

class CMapGuesser {
public:
  CMapGuesser(const Suite& suite, COutline outline) : suite_(suite), outline_(std::move(outline)) {}

  FirstMap guess(const fs::path& folder) {
    const auto step = call({"step", "cycle", "tick", "update", "scan", "execute", "run", "loop"}, true);
    const auto reset = call({"init", "reset", "setup"}, false);
    for (const auto& global : outline_.globals) offer(global, global.name, Side::Either);
    for (const auto& [result, parameters] : outline_.functions) {
      if (parameters.empty() && result.type != "void") places_.push_back({result, result.name + "()", Side::Output});
      if (parameters.size() == 1 && !parameters[0].is_pointer)
        places_.push_back({{parameters[0].type, result.name}, result.name + "($)", Side::Input});
    }
    Texts includes;
    for (const auto& file : outline_.to_include) includes.push_back(in_quotes(fs::proximate(file, folder).string()));
    const auto inputs = wires(suite_.inputs, Side::Input);
    const auto outputs = wires(suite_.outputs, Side::Output);
    return {fmt::format(fmt::runtime(template_text("maps/c.toml")), fmt::arg("includes", fmt::join(includes, ", ")),
                        fmt::arg("declarations", declarations_), fmt::arg("reset", in_quotes(reset)),
                        fmt::arg("step", in_quotes(step)), fmt::arg("inputs", inputs), fmt::arg("outputs", outputs)),
            gaps_};
  }

private:
  enum class Side { Input, Output, Either };
  struct Place {
    COutline::Variable variable;
    std::string code;
    Side side;
  };

  void offer(const COutline::Variable& variable, const std::string& code, Side side) {
    const auto fields = outline_.structs.find(variable.type);
    if (fields == outline_.structs.end()) places_.push_back({variable, code, side});
    if (fields != outline_.structs.end())
      for (const auto& field : fields->second) places_.push_back({field, code + "." + field.name, side});
  }

  /// One variable serves every parameter of a struct type.
  std::string variable_for(const COutline::Variable& parameter) {
    const bool is_struct = outline_.structs.contains(parameter.type);
    const auto [entry, added] = variables_.try_emplace(parameter.type + (is_struct ? "" : " " + parameter.name));
    if (added) {
      entry->second = names_.add("my_", parameter.name.empty() ? parameter.type : parameter.name);
      declarations_ += fmt::format("static {} {};\n", parameter.type, entry->second);
      const bool is_for_outputs = plain(parameter.type + parameter.name).find("out") != std::string::npos;
      const auto if_written = is_for_outputs ? Side::Output : Side::Either;
      offer(parameter, entry->second, parameter.is_const || !parameter.is_pointer ? Side::Input : if_written);
    }
    return (parameter.is_pointer ? "&" : "") + entry->second;
  }

  std::string call(std::initializer_list<std::string> verbs, bool keeps_result) {
    const auto* const function = function_for(verbs, keeps_result ? "step" : "reset");
    if (function == nullptr) return {};
    const auto& [result, parameters] = *function;
    Texts arguments;
    for (const auto& parameter : parameters) arguments.push_back(variable_for(parameter));
    const bool has_result = keeps_result && result.type != "void" && !result.is_pointer;
    if (has_result) {
      declarations_ += fmt::format("static {} my_result;\n", result.type);
      offer({result.type, suite_.outputs.size() == 1 ? suite_.outputs[0].name : ""}, "my_result", Side::Output);
    }
    return fmt::format("{}{}({})", has_result ? "my_result = " : "", result.name, fmt::join(arguments, ", "));
  }

  /// Of several, only one that has the model's name is a safe guess.
  const COutline::Function* function_for(std::initializer_list<std::string> verbs, const std::string& purpose) {
    for (const auto& verb : verbs) {
      std::map<std::string, const COutline::Function*> matches;
      for (const auto& function : outline_.functions)
        if (const auto& name = function.result.name; distance(name, verb) || plain(name).starts_with(verb))
          matches.emplace(name, &function);
      if (matches.empty()) continue;
      if (matches.size() > 1)
        std::erase_if(matches, [&](const auto& match) {
          return plain(match.first).find(plain(suite_.model_name)) == std::string::npos;
        });
      if (matches.size() == 1) return matches.begin()->second;
      gaps_.push_back(purpose);
      return nullptr;
    }
    if (purpose == "step") gaps_.push_back(purpose);
    return nullptr;
  }

  /// A guess between two could test the wrong one, and pass.
  std::optional<Place> place_of(const Signal& signal, Side side) const {
    std::map<std::pair<bool, bool>, std::map<std::string, Place>> matches;
    for (const auto& place : places_)
      if (const auto how_far = distance(place.variable.name, signal.name);
          how_far && (place.side == side || place.side == Side::Either))
        matches[{*how_far > 0, *how_far == 0 && place.side != side}].emplace(place.code, place);
    if (matches.empty() || matches.begin()->second.size() > 1) return std::nullopt;
    return matches.begin()->second.begin()->second;
  }

  std::string conversion_of(const Signal& signal, const std::string& type) {
    if (signal.kind != Kind::Enumeration) return type == "float" || type == "double" ? "" : scale_of(signal);
    return values_of(signal, [&](std::size_t position) {
      std::map<std::pair<bool, std::size_t>, std::string> constants;
      for (const auto& [own_type, names] : outline_.enumerations)
        for (const auto& name : names)
          if (const auto how_far = distance(name, signal.literals[position]))
            constants.emplace(std::pair(own_type != type, *how_far), name);
      if (constants.empty()) gaps_.push_back(fmt::format("{}'s value {}", signal.name, signal.literals[position]));
      return in_quotes(constants.empty() ? "" : constants.begin()->second);
    });
  }

  std::string wires(const std::vector<Signal>& signals, Side side) {
    std::string text;
    for (const auto& signal : signals) {
      const auto match = place_of(signal, side);
      if (!match) gaps_.push_back(signal.name);
      const auto place = match.value_or(Place());
      const auto conversion = conversion_of(signal, place.variable.type);
      text += fmt::format(fmt::runtime(conversion.empty() ? "{} = {}\n" : "{} = {{ c = {}{} }}\n"), key(signal.name),
                          in_quotes(place.code), conversion);
    }
    return text;
  }

  const Suite& suite_;
  COutline outline_;
  std::vector<Place> places_;
  std::map<std::string, std::string> variables_;
  Identifiers names_;
  std::string declarations_;
  Texts gaps_;
};

std::string modbus_wires(const std::vector<Signal>& signals, std::string_view bits, std::string_view registers) {
  std::string text;
  int next_bit = 0;
  int next_register = 0;
  for (const auto& signal : signals) {
    if (signal.kind == Kind::Bool) {
      text += fmt::format("{} = {{ {} = {} }}\n", key(signal.name), bits, next_bit++);
      continue;
    }
    const auto factor = to_double({1, signal.step}) * std::pow(10, places_of(signal.step).value_or(0));
    const auto fits = [&](double least, double most) {
      return static_cast<double>(signal.values().low) * factor >= least &&
             static_cast<double>(signal.values().high) * factor <= most;
    };
    const std::string_view if_signed = fits(INT16_MIN, INT16_MAX) ? "int16" : "int32";
    const auto type = fits(0, UINT16_MAX) ? "uint16" : if_signed;
    text += fmt::format("{} = {{ {} = {}, type = \"{}\"{}{} }}\n", key(signal.name), registers, next_register, type,
                        scale_of(signal), numbered_values(signal));
    next_register += type == "int32" ? 2 : 1;
  }
  return text;
}

} // namespace

FirstMap first_c_map(const Suite& suite, const std::vector<fs::path>& files, const fs::path& folder) {
  auto by_headers = CMapGuesser(suite, outline_of(files, false)).guess(folder);
  if (by_headers.gaps.empty()) return by_headers;
  auto by_sources = CMapGuesser(suite, outline_of(files, true)).guess(folder);
  return by_sources.gaps.size() < by_headers.gaps.size() ? by_sources : by_headers;
}

FirstMap first_modbus_map(const Suite& suite) {
  return {fmt::format(fmt::runtime(template_text("maps/modbus.toml")),
                      fmt::arg("inputs", modbus_wires(suite.inputs, "coil", "holding")),
                      fmt::arg("outputs", modbus_wires(suite.outputs, "discrete", "input"))),
          {"the host", "the reset", "your rig's addresses"}};
}

FirstMap first_column_map(const Suite& suite) {
  const auto wires = [](const std::vector<Signal>& signals) {
    std::string text;
    for (const auto& signal : signals)
      text +=
          fmt::format("{} = {{ column = {}{} }}\n", key(signal.name), in_quotes(signal.name), numbered_values(signal));
    return text;
  };
  return {fmt::format(fmt::runtime(template_text("maps/columns.toml")), fmt::arg("inputs", wires(suite.inputs)),
                      fmt::arg("outputs", wires(suite.outputs))),
          {"your recording's headings"}};
}

} // namespace trapline

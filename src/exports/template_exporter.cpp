#include "exports/exporters.hpp"
#include "support/csv.hpp"
#include "support/errors.hpp"
#include "support/escapes.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <kainjow/mustache.hpp>

#include <array>

namespace trapline {
namespace fs = std::filesystem;
namespace {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using Escape = std::function<std::string(const std::string&)>;

/// A negative number is safe everywhere, and must stay a number in a spreadsheet.
std::string escaped_for_csv(const std::string& text) {
  const auto digits = text.substr(text.starts_with('-') ? 1 : 0);
  return !digits.empty() && digits.find_first_not_of("0123456789.") == std::string::npos ? text : csv_text_cell(text);
}

/// By the ending before ".mustache".
Escape escape_for(const fs::path& path) {
  const auto ending = lower_case((path.extension() == ".mustache" ? path.stem() : path).extension().string()) + " ";
  const std::array<std::pair<std::string_view, Escape>, 5> escapes{
      {{".c .h .cc .cpp .hpp .can ", escaped_for_c},
       {".py .json .js .yaml .yml .toml ", escaped_for_json},
       {".st .scl ", escaped_for_plc},
       {".csv ", escaped_for_csv},
       {".txt ", printable}}};
  for (const auto& [endings, escape] : escapes)
    if (ending.size() > 1 && endings.find(ending) != std::string_view::npos) return escape;
  return escaped_for_xml;
}

/// Each item also knows its place.
template <class Items, class Describe>
Data list_of(const Items& items, const Describe& describe) {
  Data list(Data::type::list);
  for (std::size_t index = 0; index < items.size(); ++index) {
    Object item = describe(items[index], index);
    item.emplace("index", std::to_string(index));
    item.emplace("last", Data(index + 1 == items.size()));
    list.push_back(item);
  }
  return list;
}

Object describe(const Signal& signal) {
  return {{"name", signal.name},
          {"identifier", identifier_part(signal.name)},
          {"is_bool", signal.kind == Kind::Bool},
          {"is_number", signal.kind == Kind::Integer},
          {"is_enumeration", signal.kind == Kind::Enumeration}};
}

Data describe(const std::vector<Signal>& signals, const std::vector<Value>& values) {
  return list_of(signals, [&](const Signal& signal, std::size_t i) {
    auto object = describe(signal);
    const bool is_checked = values[i] != unspecified;
    const auto text = is_checked ? signal.text_of(values[i]) : "";
    object.emplace("value", text);
    object.emplace("number", is_checked && signal.kind != Kind::Integer ? std::to_string(values[i]) : text);
    object.emplace("is_checked", Data(is_checked));
    return object;
  });
}

Data describe(const Suite& suite) {
  const auto signals = [](const Signal& signal, std::size_t) { return describe(signal); };
  const auto goals = suite.goals_by_test();
  const auto test_of = [&](const Test& test, std::size_t index) {
    std::size_t cycle = 1;
    const auto step_of = [&](const Step& step, std::size_t) {
      return Object{{"cycle", std::to_string(std::exchange(cycle, cycle + step.cycles))},
                    {"cycles", std::to_string(step.cycles)},
                    {"in", describe(suite.inputs, step.inputs)},
                    {"out", describe(suite.outputs, step.outputs)}};
    };
    const auto goal_of = [](const GoalRecord* goal, std::size_t) {
      return Object{{"id", goal->id},
                    {"kind", goal->kind},
                    {"purpose", goal->purpose},
                    {"requirement", goal->requirement},
                    {"cycle", std::to_string(goal->cycle)}};
    };
    return Object{{"id", test.id},
                  {"cycles", std::to_string(test.cycles())},
                  {"steps", list_of(test.steps, step_of)},
                  {"goals", list_of(goals[index], goal_of)}};
  };
  const auto requirement_of = [](const RequirementRecord& each, std::size_t) {
    return Object{{"id", each.id},     {"sil", each.sil ? std::to_string(*each.sil) : ""},
                  {"text", each.text}, {"reading", each.reading},
                  {"ltl", each.ltl},   {"verdict", each.verdict}};
  };
  return Object{{"model", suite.model_name},
                {"sha256", suite.model_sha256},
                {"cycle_ms", suite.cycle_ms ? fmt::format("{}", *suite.cycle_ms) : ""},
                {"inputs", list_of(suite.inputs, signals)},
                {"outputs", list_of(suite.outputs, signals)},
                {"requirements", list_of(suite.requirements, requirement_of)},
                {"tests", list_of(suite.tests, test_of)}};
}

/// Mustache would write nothing for a name that is misspelt or out of place, and a test could then check nothing.
class StrictContext : public kainjow::mustache::context<std::string> {
public:
  StrictContext(const Data& data, const SourceFile& file) : context(&data), file_(file) {}

  const Data* get(const std::string& name) const override { return required(context::get(name), name); }
  const Data* get_partial(const std::string& name) const override { return required(nullptr, name); }

private:
  const Data* required(const Data* found, const std::string& name) const {
    if (found != nullptr) return found;
    const auto at = file_.text.find(name + "}");
    throw InputError(locate(file_, at != std::string::npos ? at : file_.text.find(name)),
                     fmt::format("there is no '{}' here", name),
                     "the names that a template can use are listed under Templates in docs/exports.md");
  }

  const SourceFile& file_;
};

} // namespace

void write_by_template(const Suite& suite, const fs::path& path, const TextSink& sink) {
  constexpr std::size_t most_megabytes = 8;
  constexpr std::size_t most_values = 1'000'000;
  const auto file = read_source(path, most_megabytes);
  kainjow::mustache::mustache form(file.text);
  if (!form.is_valid()) throw InputError(file.path, "this is not a Mustache template: " + form.error_message());
  std::size_t steps = 0;
  for (const auto& test : suite.tests) steps += test.steps.size();
  if (steps * (suite.inputs.size() + suite.outputs.size()) > most_values)
    throw UsageError(fmt::format("the steps of this suite have more than {} values, which is the limit for a template",
                                 grouped(most_values)));
  form.set_custom_escape(escape_for(path));
  const auto data = describe(suite);
  StrictContext context(data, file);
  sink(form.render(context));
}

} // namespace trapline

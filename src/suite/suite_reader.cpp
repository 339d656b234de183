#include "model/step_size.hpp"
#include "suite/suite_file.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline {
namespace fs = std::filesystem;
namespace {

// Sorted objects: the ordered kind takes quadratic time on an object with many members.
using Document = nlohmann::json;

constexpr std::size_t most_megabytes = 1024;
constexpr int most_nesting = 32;

/// Other programs write 3 as 3.0.
bool is_whole(const Document& json, double least) {
  const auto number = json.is_number() ? json.get<double>() : 0.5;
  return number >= least && number <= INT32_MAX && number == std::floor(number);
}

std::optional<Decimal> decimal_in(const Document& json) {
  const auto number = json.get<double>();
  for (StepSize step = step_of_one; places_of(step); step.denominator *= 10) {
    if (const auto count = count_in(number, step); count && to_double({*count, step}) == number)
      return Decimal{*count, step};
    if (step.denominator > UINT32_MAX / 10) break;
  }
  return std::nullopt;
}

/// Signals as the suite declares them, or, in a suite written by hand, as its steps use them.
class SignalTable {
public:
  explicit SignalTable(std::vector<Signal>& signals) : signals_(signals) {}

  void declare(const Document& declared) {
    const auto type = declared.at("type").get<std::string>();
    Signal signal{declared.at("name"), type == "bool" ? Kind::Bool : Kind::Integer, any_truth};
    if (type == "integer") signal.range = {declared.at("min"), declared.at("max")};
    if (type == "decimal") read_decimal_range(declared, signal);
    if (type == "enumeration") signal.kind = Kind::Enumeration;
    const auto index = add(std::move(signal));
    for (const auto& literal : declared.value("values", Document::array())) position_of(index, literal);
    is_declared_ = true;
  }

  bool is_declared() const { return is_declared_; }

  /// Without declarations, a signal's step is the finest that its values need, so all must be seen before any is read.
  void note_steps(const Document& object) {
    for (const auto& [name, json] : object.items())
      if (const auto number = json.is_number_float() ? decimal_in(json) : std::nullopt;
          number && number->step.denominator > steps_[name].denominator)
        steps_[name] = number->step;
  }

  /// Throws std::invalid_argument.
  std::vector<Value> read(const Document& object) {
    std::vector<Value> values;
    for (const auto& [name, json] : object.get_ref<const Document::object_t&>()) {
      const auto kind = json.is_string() ? Kind::Enumeration : Kind::Integer;
      const auto known = numbers_.find(name);
      if (known == numbers_.end() && is_declared_)
        throw std::invalid_argument(fmt::format("'{}' is not a declared signal", name));
      const auto index = known != numbers_.end()
                             ? known->second
                             : add({name, json.is_boolean() ? Kind::Bool : kind, storable_range, {}, steps_[name]});
      values.resize(signals_.size(), unspecified);
      values[index] = value_of(index, json);
    }
    return values;
  }

private:
  static void read_decimal_range(const Document& declared, Signal& signal) {
    const auto written = decimal_in(declared.at("step"));
    const auto step = written ? make_step(written->count, written->step.denominator) : std::nullopt;
    if (!step)
      throw std::invalid_argument(
          fmt::format("{} cannot be the step of '{}'", declared.at("step").dump(), signal.name));
    signal.step = *step;
    signal.range = {number_of(signal, declared.at("min")), number_of(signal, declared.at("max"))};
  }

  static Value number_of(const Signal& signal, const Document& json) {
    const auto count =
        signal.kind == Kind::Integer && json.is_number() ? count_in(json.get<double>(), signal.step) : std::nullopt;
    if (!count || !storable_range.contains(*count))
      throw std::invalid_argument(fmt::format("{} is not a value of '{}'", json.dump(), signal.name));
    return *count;
  }

  std::size_t add(Signal signal) {
    numbers_[signal.name] = signals_.size();
    signals_.push_back(std::move(signal));
    positions_.emplace_back();
    return signals_.size() - 1;
  }

  Value position_of(std::size_t index, const std::string& literal) {
    const auto [entry, added] = positions_[index].try_emplace(literal, std::ssize(signals_[index].literals));
    if (added) signals_[index].literals.push_back(literal);
    return entry->second;
  }

  Value value_of(std::size_t index, const Document& json) {
    const auto& signal = signals_[index];
    if (signal.kind == Kind::Bool && json.is_boolean()) return json.get<bool>() ? 1 : 0;
    if (signal.kind == Kind::Enumeration && json.is_string()) return position_of(index, json);
    return number_of(signal, json);
  }

  std::vector<Signal>& signals_;
  std::unordered_map<std::string, std::size_t> numbers_;
  std::vector<std::unordered_map<std::string, Value>> positions_;
  std::unordered_map<std::string, StepSize> steps_;
  bool is_declared_ = false;
};

class SuiteReader {
public:
  explicit SuiteReader(const fs::path& path) : path_(path.string()), document_(parse(path)) {}

  Suite read() {
    if (!document_.is_object() || document_["format"] != "trapline-suite")
      throw InputError(path_, "this is not a Trapline suite", "'trapline generate MODEL -o DIR' writes DIR/suite.json");
    if (document_["version"] != 1)
      throw InputError(path_, fmt::format("this suite has format version {}, and this Trapline reads version 1",
                                          document_["version"].dump()));
    try {
      read_sections();
    } catch (const Document::exception& error) {
      throw InputError(path_, fmt::format("in {}: {}", place_, without_code(error)));
    } catch (const std::invalid_argument& error) {
      throw InputError(path_, fmt::format("in {}: {}", place_, error.what()));
    }
    return std::move(suite_);
  }

private:
  static std::string without_code(const Document::exception& error) {
    const std::string text = error.what();
    return text.substr(text.find(']') + 2);
  }

  static Document parse(const fs::path& path) {
    const auto file = read_source(path, most_megabytes);
    try {
      return Document::parse(file.text);
    } catch (const Document::parse_error& error) {
      const auto message = without_code(error);
      if (!is_suite_path(path) && !trim(file.text).starts_with('{'))
        throw InputError(file.path, "this is not a suite",
                         "if it is a model, first run 'trapline generate MODEL -o DIR', which writes DIR/suite.json");
      throw InputError(locate(file, std::max<std::size_t>(error.byte, 1) - 1),
                       "this is not valid JSON: " + message.substr(message.find(": ") + 2),
                       "'trapline generate MODEL -o DIR' writes DIR/suite.json");
    } catch (const Document::exception& error) {
      throw InputError(file.path, without_code(error));
    }
  }

  /// Each item is freed once it is read, which halves the memory for a large suite.
  template <class Read>
  void for_each_in(const char* section, const Read& read_item) {
    place_ = fmt::format("\"{}\"", section);
    if (!document_.contains(section)) return;
    for (auto& item : document_[section].get_ref<Document::array_t&>()) {
      require_shallow(item, 0);
      read_item(item);
      item = nullptr;
    }
  }

  static void require_shallow(const Document& json, int depth) {
    if (depth > most_nesting)
      throw std::invalid_argument(fmt::format("it nests deeper than the limit of {} levels", most_nesting));
    if (json.is_structured())
      for (const auto& inner : json) require_shallow(inner, depth + 1);
  }

  void read_sections() {
    place_ = "\"model\"";
    if (const auto& model = document_["model"]; !model.is_null()) {
      suite_.model_name = model.value("name", "");
      suite_.model_sha256 = model.value("sha256", "");
      if (model.contains("cycle_ms") && !model["cycle_ms"].is_null()) suite_.cycle_ms = model["cycle_ms"].get<double>();
    }
    if (document_.contains("shard")) read_shard(document_["shard"]);
    for_each_in("inputs", [&](const Document& item) { inputs_.declare(item); });
    for_each_in("outputs", [&](const Document& item) { outputs_.declare(item); });
    for_each_in("requirements", [&](const Document& item) {
      suite_.requirements.push_back({item.at("id"),
                                     item.contains("sil") ? std::optional(item["sil"].get<int>()) : std::nullopt,
                                     item.value("text", ""), item.value("reading", ""), item.value("ltl", ""),
                                     item.value("verdict", ""), item.value("outputs", std::vector<std::string>{})});
    });
    note_steps("in", inputs_);
    note_steps("out", outputs_);
    for_each_in("tests", [&](const Document& item) { read_test(item); });
    for (auto& test : suite_.tests) complete(test);
    for_each_in("goals", [&](const Document& item) { read_goal(item); });
    for_each_in("sources", [&](const Document& item) {
      suite_.sources.push_back(
          {item.at("name"), std::make_shared<const SourceFile>(SourceFile{item.at("name"), item.at("text")})});
    });
  }

  void read_shard(const Document& item) {
    place_ = "\"shard\"";
    if (!is_whole(item.at("number"), 1) || !is_whole(item.at("count"), item["number"]))
      throw std::invalid_argument(R"("number" must be a whole number from 1 to "count")");
    auto& shard =
        suite_.shard.emplace(ShardRecord{item["number"], item["count"], item.at("goals"), item.at("unknown_checks")});
    for (const auto& [name, value] : item.at("options").get_ref<const Document::object_t&>())
      shard.options.emplace_back(name, value);
  }

  /// What is out of shape is left for read_test to report.
  void note_steps(const char* side, SignalTable& signals) {
    if (signals.is_declared() || !document_.contains("tests")) return;
    for (const auto& test : document_["tests"])
      if (test.contains("steps"))
        for (const auto& step : test["steps"])
          if (step.contains(side)) signals.note_steps(step[side]);
  }

  void read_test(const Document& item) {
    place_ = fmt::format("test {}", suite_.tests.size() + 1);
    auto& test = suite_.tests.emplace_back(Test{item.at("id")});
    if (!test_numbers_.try_emplace(test.id, suite_.tests.size() - 1).second)
      throw std::invalid_argument(fmt::format("two tests have the id '{}'", test.id));
    for (const auto& step : item.at("steps").get_ref<const Document::array_t&>()) {
      place_ = fmt::format("step {} of test '{}'", test.steps.size() + 1, test.id);
      const auto cycles = step.value("cycles", Document(1));
      if (!is_whole(cycles, 1)) throw std::invalid_argument("\"cycles\" must be a whole number from 1 up");
      test.steps.push_back({inputs_.read(step.at("in")), outputs_.read(step.at("out")), cycles.get<std::size_t>()});
    }
  }

  void complete(Test& test) {
    for (std::size_t index = 0; index < test.steps.size(); ++index) {
      auto& step = test.steps[index];
      step.inputs.resize(suite_.inputs.size(), unspecified);
      step.outputs.resize(suite_.outputs.size(), unspecified);
      const auto missing = std::ranges::find(step.inputs, unspecified);
      if (missing == step.inputs.end()) continue;
      place_ = fmt::format("step {} of test '{}'", index + 1, test.id);
      throw std::invalid_argument(fmt::format(
          "input '{}' has no value", suite_.inputs[static_cast<std::size_t>(missing - step.inputs.begin())].name));
    }
  }

  void read_goal(const Document& item) {
    GoalRecord goal{item.at("id"), item.value("kind", ""), item.value("purpose", ""), item.value("requirement", "")};
    // A goal whose test was deleted is no longer covered.
    if (const auto test = test_numbers_.find(item.value("test", ""));
        item.at("status") == "covered" && test != test_numbers_.end()) {
      goal.status = GoalStatus::Covered;
      goal.test = test->second;
      goal.cycle = item.at("cycle");
    }
    if (item.at("status") == "unreachable") goal.status = GoalStatus::Unreachable;
    goal.explanation = item.value(goal.status == GoalStatus::Unreachable ? "proof" : "reason", "");
    goal.is_unobservable = item.value("unobservable", false);
    suite_.goals.push_back(std::move(goal));
  }

  std::string path_;
  Document document_;
  Suite suite_;
  SignalTable inputs_{suite_.inputs};
  SignalTable outputs_{suite_.outputs};
  std::unordered_map<std::string, std::size_t> test_numbers_;
  std::string place_;
};

} // namespace

fs::path suite_file_at(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) ? path / "suite.json" : path;
}

Suite read_suite(const fs::path& path) { return SuiteReader(suite_file_at(path)).read(); }

bool is_suite_path(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) || lower_case(path.extension().string()) == ".json";
}

} // namespace trapline

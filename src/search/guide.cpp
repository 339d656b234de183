#include "search/guide.hpp"

#include "search/timers.hpp"

namespace trapline {
namespace {

/// As guide.c numbers them.
enum class WordKind : Word { Plain, Edge, Timer, Ramp, Stored };

struct StateWord {
  WordKind kind = WordKind::Plain;
  std::vector<Value> marks;
};

/// The numbers that the model names.
std::set<Value> numbers_in(const Model& model) {
  std::vector<ExprId> roots;
  for (const auto& condition : model.evaluated()) roots.push_back(condition.expr);
  std::set<Value> numbers;
  for (const auto id : model.expressions.reachable(roots))
    if (const auto node = model.expressions[id];
        node.type == integer_type && !node.traits.varies && storable_range.contains(node.range))
      numbers.insert(node.range.low);
  return numbers;
}

class WordSorter {
public:
  WordSorter(const Encoding& encoding, const std::set<Value>& numbers)
      : encoding_(encoding), model_(encoding.model), numbers_(numbers) {}

  std::vector<StateWord> words() const {
    std::vector<StateWord> words;
    for (const auto id : encoding_.kept) {
      const auto& variable = model_.variables[id];
      const bool is_copy = variable.role == Role::FixedInput || is_assigned_a_wide_input(id);
      words.push_back(
          number(variable.type, variable.range, is_copy ? WordKind::Stored : WordKind::Ramp, WordKind::Plain));
    }
    for (const auto id : encoding_.memories) {
      const auto node = model_.expressions[id];
      const bool ramps = std::ranges::any_of(
          encoding_.choices, [&](const auto& choice) { return choice.slew && choice.slew->memory == id; });
      words.push_back(number(node.type, node.range, ramps ? WordKind::Ramp : WordKind::Stored, WordKind::Edge));
    }
    words.resize(encoding_.state_width());
    constexpr Value shortest = 8;
    for (auto& timer : timers_of(encoding_))
      words[timer.word] = timer.cap < shortest ? StateWord{} : StateWord{WordKind::Timer, std::move(timer.marks)};
    return words;
  }

private:
  static constexpr Value few = 24;

  StateWord number(Type type, Interval range, WordKind if_wide, WordKind otherwise) const {
    if (type != integer_type || range.size() <= few) return {otherwise};
    return {if_wide, {numbers_.lower_bound(range.low), numbers_.upper_bound(range.high)}};
  }

  bool is_assigned_a_wide_input(VariableId target) const {
    const auto is_wide_input = [&](VariableId id) {
      return model_.variables[id].role <= Role::FixedInput && model_.variables[id].range.size() > few;
    };
    bool found = false;
    for (const auto& machine : model_.machines)
      if (!machine.is_table)
        for_each_action(machine, [&](const Action& action) {
          found = found || (action.target == target && action.value &&
                            std::ranges::any_of(variables_read(model_.expressions, *action.value), is_wide_input));
        });
    return found;
  }

  const Encoding& encoding_;
  const Model& model_;
  const std::set<Value>& numbers_;
};

class TableWriter {
public:
  explicit TableWriter(const Encoding& encoding)
      : encoding_(encoding), model_(encoding.model), numbers_(numbers_in(model_)) {
    constexpr std::size_t header_size = 6;
    tables.resize(header_size);
    std::vector<Value> words;
    for (const auto& [kind, marks] : WordSorter(encoding, numbers_).words()) {
      words.insert(words.end(), {static_cast<Value>(kind), put(marks), std::ssize(marks)});
      has_stored_values_ = has_stored_values_ || kind == WordKind::Stored;
    }
    for (const auto& choice : encoding.joint_choices()) add_group(choice);
    for (const auto& choice : encoding.lone_choices()) add_group(choice);
    const auto offsets = near({numbers_.lower_bound(0), numbers_.end()}, {-INT32_MAX, INT32_MAX}, {1, -1});
    const std::array<Value, header_size> header{
        0, put(words), put(groups_), group_count_, put(offsets), std::ssize(offsets)};
    std::ranges::copy(header, tables.begin());
  }

  std::vector<Word> tables;

private:
  /// Returns where they start.
  Value put(const std::vector<Value>& values) {
    const auto start = std::ssize(tables);
    tables.insert(tables.end(), values.begin(), values.end());
    return start;
  }

  /// Each number and 0, with each sign, and their neighbours.
  static std::vector<Value> near(std::set<Value> numbers, Interval range, std::initializer_list<Value> signs) {
    numbers.insert(0);
    std::set<Value> points;
    for (const auto number : numbers)
      for (const auto sign : signs) points.insert({sign * number - 1, sign * number, sign * number + 1});
    return {points.lower_bound(range.low), points.upper_bound(range.high)};
  }

  Value place_of(VariableId input) const { return std::ranges::find(model_.inputs, input) - model_.inputs.begin(); }

  void add_group(const JointChoice& choice) {
    std::vector<Value> places;
    for (const auto input : choice.inputs) places.push_back(place_of(input));
    std::vector<Value> values;
    for (const auto& row : choice.rows) values.insert(values.end(), row.begin(), row.end());
    std::vector<Value> context;
    for (const auto id : choice.context)
      context.push_back(std::ranges::find(encoding_.kept, id) - encoding_.kept.begin());
    std::vector<Value> spans;
    for (const auto& [setting, span] : choice.spans) {
      spans.insert(spans.end(), {static_cast<Value>(span.first), static_cast<Value>(span.count)});
      spans.insert(spans.end(), setting.begin(), setting.end());
    }
    groups_.insert(groups_.end(), {put(places), std::ssize(places), put(values), std::ssize(choice.rows), 0, 0, 0, 0, 0,
                                   0, put(context), std::ssize(context), put(spans), std::ssize(choice.spans)});
    ++group_count_;
  }

  void add_group(const InputChoice& choice) {
    const auto& input = model_.variables[choice.input];
    auto values = choice.values;
    constexpr std::size_t most_classes = 64;
    const bool is_wide = input.type == integer_type && (values.empty() || values.size() > most_classes);
    if (is_wide) {
      auto numbers = numbers_;
      numbers.insert({input.range.low, input.range.high, input.initial, 256, 65536});
      values = near(std::move(numbers), input.range, {1});
    }
    for (auto value = input.range.low; !is_wide && choice.values.empty() && value <= input.range.high; ++value)
      values.push_back(value);
    const auto up = choice.slew ? std::max<Value>(choice.slew->change.high, 1) : 0;
    const auto down = choice.slew ? std::max<Value>(-choice.slew->change.low, 1) : 0;
    groups_.insert(groups_.end(),
                   {put({place_of(choice.input)}), 1, put(values), std::ssize(values),
                    input.role == Role::FixedInput ? 1 : 0, is_wide && has_stored_values_ && !choice.slew ? 1 : 0,
                    input.range.low, input.range.high, up, down, 0, 0, 0, 0});
    ++group_count_;
  }

  const Encoding& encoding_;
  const Model& model_;
  std::set<Value> numbers_;
  std::vector<Value> groups_;
  Value group_count_ = 0;
  bool has_stored_values_ = false;
};

} // namespace

std::vector<Word> guide_tables(const Encoding& encoding) { return TableWriter(encoding).tables; }

} // namespace trapline

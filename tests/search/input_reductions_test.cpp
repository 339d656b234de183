// The inputs that a search tries in a state, against the interpreter's cycles for all inputs.
#include "helpers/brute_force.hpp"
#include "helpers/catch.hpp"
#include "helpers/dice.hpp"
#include "helpers/models.hpp"
#include "helpers/random_model.hpp"
#include "helpers/random_wide_model.hpp"
#include "pipeline/goal_set.hpp"
#include "search/encoding.hpp"

#include <fmt/format.h>

namespace trapline::testing {
namespace {

using Values = std::vector<Value>;
using Rows = std::vector<Values>;
using Tally = std::map<std::string, int>;

class Reductions {
public:
  Reductions(const Model& model, std::vector<ExprId> probes)
      : model_(model), encoding_(model, std::move(probes)), joints_(choose_jointly(encoding_)),
        interpreter_(model, encoding_.probes), all_(all_inputs(model)) {}

  /// Compares at some states of a random run over the whole ranges of the inputs.
  void compare(Dice& dice, int states, Tally& tally) const {
    if (interpreter_.initial_error()) return;
    count(tally);
    auto now = interpreter_.initial();
    std::set<std::vector<Word>> compared;
    for (int cycle = 0; cycle < 10 * states && std::ssize(compared) < states; ++cycle) {
      auto inputs = all_[dice.below(all_.size())];
      for (std::size_t i = 0; now.started && i < inputs.size(); ++i)
        if (is_fixed(i)) inputs[i] = now.values[model_.inputs[i]];
      if (compared.insert(encoding_.state_of(now)).second) compare_at(now, inputs, tally);
      if (interpreter_.step(now, inputs).error) now = interpreter_.initial();
    }
  }

private:
  bool is_fixed(std::size_t input) const { return model_.variables[model_.inputs[input]].role == Role::FixedInput; }
  std::size_t place_of(VariableId input) const {
    return static_cast<std::size_t>(std::ranges::find(model_.inputs, input) - model_.inputs.begin());
  }

  /// The fixed inputs have their values in `setting`.
  void compare_at(const Snapshot& now, const Values& setting, Tally& tally) const {
    auto all = all_;
    for (std::size_t i = 0; i < setting.size(); ++i)
      if (is_fixed(i)) std::erase_if(all, [&](const Values& row) { return row[i] != setting[i]; });
    const auto stored = as_stored(now);
    const auto expected = outcomes(now, all);
    // The extra parentheses keep thousands of rows out of a failure's message.
    CHECK((outcomes(stored, tried(stored, setting)) == expected));
    if (expected.contains({})) ++tally["errors"];
    if (stored.values != now.values) ++tally["rounded variables"];
    if (stored.memories != now.memories) ++tally["rounded memories"];
  }

  Snapshot as_stored(Snapshot snapshot) const {
    for (const auto& [cell, rounding] : encoding_.roundings) {
      auto& value = cell.first == Op::Read ? snapshot.values[static_cast<VariableId>(cell.second)]
                                           : snapshot.memories[static_cast<std::size_t>(cell.second)];
      value = rounding(value);
    }
    return snapshot;
  }

  Rows tried(const Snapshot& now, const Values& setting) const {
    Rows rows{setting};
    std::set<VariableId> chosen;
    const auto branch = [&](const std::vector<VariableId>& inputs, std::span<const Values> options) {
      chosen.insert(inputs.begin(), inputs.end());
      for (auto row : std::exchange(rows, {}))
        for (const auto& option : options) {
          for (std::size_t i = 0; i < inputs.size(); ++i) row[place_of(inputs[i])] = option[i];
          rows.push_back(row);
        }
    };
    for (const auto& joint : joints_) {
      Values context;
      for (const auto id : joint.context)
        context.push_back(model_.variables[id].role == Role::FixedInput ? setting[place_of(id)] : now.values[id]);
      const auto span = joint.spans.at(context);
      branch(joint.inputs, std::span(joint.rows).subspan(span.first, span.count));
    }
    for (const auto& choice : encoding_.choices) {
      if (chosen.contains(choice.input) || is_fixed(place_of(choice.input))) continue;
      Rows options;
      const auto range = model_.variables[choice.input].range;
      for (auto value = range.low; value <= range.high; ++value)
        if (choice.values.empty() || std::ranges::binary_search(choice.values, value)) options.push_back({value});
      branch({choice.input}, options);
    }
    return rows;
  }

  /// Each is a label and the next state, or empty for an error.
  std::set<std::vector<Word>> outcomes(const Snapshot& now, const Rows& rows) const {
    std::set<std::vector<Word>> found;
    Snapshot next;
    for (const auto& inputs : rows) {
      next = now;
      const auto step = interpreter_.step(next, inputs);
      if (step.error) found.emplace();
      if (!step.succeeded()) continue;
      auto outcome = encoding_.label_of(next);
      const auto state = encoding_.state_of(next);
      outcome.insert(outcome.end(), state.begin(), state.end());
      found.insert(std::move(outcome));
    }
    return found;
  }

  void count(Tally& tally) const {
    for (const auto& joint : joints_) {
      const auto is_wide = [&](VariableId id) { return encoding_.choices[place_of(id)].count(model_) > 16; };
      const auto is_state = [&](VariableId id) { return model_.variables[id].role == Role::State; };
      ++tally[model_.notes.empty() ? "without notes" : "with notes"];
      if (std::ranges::count_if(joint.inputs, is_wide) > 1) ++tally["related numbers"];
      if (joint.inputs.size() > 5) ++tally["many switches"];
      if (std::ranges::count_if(joint.context, is_state) > 1) ++tally["several machines"];
    }
  }

  const Model& model_;
  Encoding encoding_;
  std::vector<JointChoice> joints_;
  Interpreter interpreter_;
  Rows all_;
};

void compare(const std::string& text, unsigned seed, bool takes_notes, Tally& tally) {
  INFO("seed " << seed << ":\nmodel Test\n" << text);
  auto model = model_from(text);
  MistakeBook book(model);
  if (takes_notes) add_observed_goals(book, {GoalKind::Conditions, GoalKind::History, GoalKind::Mutants}, 4);
  auto probes = book.finish();
  for (const auto& condition : model.watched) probes.push_back(condition.expr);
  probes.push_back(model.in_subset(Subset::Failsafe));
  Dice dice(seed);
  Reductions(model, probes).compare(dice, 8, tally);
}

void require_all(const std::vector<std::string>& cases, Tally& tally) {
  for (const auto& each : cases) {
    CAPTURE(each);
    CHECK(tally[each] > 0);
  }
}

} // namespace

TEST_CASE("With wide inputs, the inputs tried do all that any inputs do", "[inputs]") {
  Tally tally;
  for (unsigned seed = 0; seed < 90; ++seed) compare(random_wide_model(seed), seed, seed % 5 == 0, tally);
  require_all({"without notes", "with notes", "related numbers", "many switches", "several machines", "errors",
               "rounded variables", "rounded memories"},
              tally);
}

TEST_CASE("With any operator, the inputs tried do all that any inputs do", "[inputs]") {
  Tally tally;
  for (unsigned seed = 0; seed < 400; ++seed) compare(random_model(seed), seed, seed % 4 == 0, tally);
  require_all({"without notes", "with notes", "several machines", "errors"}, tally);
}

TEST_CASE("A chain of interlocks needs a row for each link, not for each combination", "[inputs]") {
  std::vector<std::string> links(30);
  for (std::size_t i = 0; i < links.size(); ++i) links[i] = fmt::format("ok{}", i);
  const auto model = model_from(fmt::format(R"(input {} : bool
    machine M {{ initial state Off state On  Off -> On when {}  On -> Off when not ok0 }})",
                                            fmt::join(links, ", "), fmt::join(links, " and ")));
  CHECK(Encoding(model, {}).branching() <= 31);
}

TEST_CASE("Two 16-bit numbers that are compared with each other are tried beside their limit", "[inputs]") {
  const auto model = model_from(R"(input x, y : 0..65535
    machine M { initial state Low state High  Low -> High when x > y + 100 })");
  const Encoding encoding(model, {});
  REQUIRE(encoding.joint_choices().size() == 1);
  const auto& joint = encoding.joint_choices()[0];
  const auto span = joint.spans.at({0});
  std::set<Value> differences;
  for (const auto& row : std::span(joint.rows).subspan(span.first, span.count)) differences.insert(row[0] - row[1]);
  CHECK(differences == std::set<Value>{100, 101});
}

} // namespace trapline::testing

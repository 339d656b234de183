#include "search/joint_choices.hpp"

#include "search/input_effects.hpp"
#include "search/number_classes.hpp"

#include <numeric>

namespace trapline {
namespace {

using Values = std::vector<Value>;
using Inputs = std::vector<VariableId>;

// The limits count steps, not time, so that every run gives the same result.
constexpr std::size_t most_work_for_one = 16'000'000;
constexpr std::size_t most_work = 3 * most_work_for_one;
constexpr std::size_t most_rows_in_state = 8192;
constexpr std::size_t most_values_in_table = 400'000;

/// Every way to take one value from each list.
std::vector<Values> combinations(const std::vector<Values>& lists) {
  std::vector<Values> rows(1);
  for (const auto& list : lists)
    for (const auto& row : std::exchange(rows, {}))
      for (const auto value : list) rows.emplace_back(row).push_back(value);
  return rows;
}

Values values_in(Interval range) {
  Values values(static_cast<std::size_t>(range.size()));
  std::iota(values.begin(), values.end(), range.low);
  return values;
}

const InputChoice& choice_for(const Encoding& encoding, VariableId input) {
  return *std::ranges::find(encoding.choices, input, &InputChoice::input);
}

/// Lists the rows of some inputs for each context that a run might reach. It gives the inputs values one after another,
/// and goes on only where that leaves terms that it has not had before.
class Tabulator {
public:
  /// The first `machine_count` variables of the context are states of machines that read the inputs.
  Tabulator(const Encoding& encoding, const InputUses& uses, const Inputs& inputs, std::vector<VariableId> context,
            std::size_t machine_count)
      : encoding_(encoding), model_(encoding.model), machine_count_(machine_count),
        cycle_(encoding, uses, inputs, folder_), numbers_(folder_), table_{inputs, {}, std::move(context)},
        lists_(inputs.size()), row_(inputs.size()) {
    constexpr Value few = 16;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      if (choice_for(encoding, inputs[i]).count(model_) > few) wide_.insert(cycle_.input_terms()[i]);
  }

  std::optional<JointChoice> run() {
    std::vector<Values> starts;
    std::vector<Values> settings;
    for (const auto id : table_.context) {
      if (starts.size() < machine_count_)
        starts.push_back({model_.variables[id].initial});
      else
        settings.push_back(values_in(model_.variables[id].range));
    }
    reach(starts);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t next = 0; next < pending_.size(); ++next) {
      for (const auto& setting : combinations(settings)) {
        auto values = pending_[next];
        values.insert(values.end(), setting.begin(), setting.end());
        if (!add_context(values)) return std::nullopt;
      }
    }
    return std::move(table_);
  }

  std::size_t work() const { return folder_.work(); }
  /// The wide inputs of which, in some context, every value counts.
  const std::set<VariableId>& unclassed() const { return unclassed_; }

private:
  /// The refusal, the next states, and the other effects that read an input.
  using Terms = std::vector<ExprId>;
  enum class TermsId : std::uint32_t {};

  void reach(const std::vector<Values>& states) {
    for (auto& each : combinations(states))
      if (reached_.insert(each).second) pending_.push_back(std::move(each));
  }

  bool add_context(const Values& values) {
    const auto [refused, states, others] = cycle_.run(table_.context, values, machine_count_);
    Terms terms{refused};
    terms.insert(terms.end(), states.begin(), states.end());
    std::set<ExprId> distinct;
    std::ranges::copy_if(others, std::back_inserter(terms),
                         [&](ExprId term) { return folder_.reads_input(term) && distinct.insert(term).second; });
    const auto [known, added] = spans_.try_emplace(terms);
    if (added) {
      first_row_ = table_.rows.size();
      visited_ = RowTable<TermsId>(terms.size());
      find_cases(terms);
      if (!visit(terms)) return false;
      if (table_.rows.size() == first_row_) add_row();
      known->second = {first_row_, table_.rows.size() - first_row_};
    }
    table_.spans[values] = known->second;
    return work() < most_work_for_one && table_.spans.size() < most_values_in_table / 8;
  }

  void find_cases(const Terms& terms) {
    cases_.assign(row_.size(), nullptr);
    if (wide_.empty()) return;
    for (const auto* const cases : numbers_.of(terms, wide_, most_rows_in_state / 2))
      for (const auto input : cases->inputs) cases_[folder_.first_input(input)] = cases;
  }

  /// Null if there are too many.
  const Cases* cases_for(std::size_t input) {
    if (cases_[input] != nullptr) return cases_[input];
    const auto id = table_.inputs[input];
    const auto term = cycle_.input_terms()[input];
    if (wide_.contains(term)) unclassed_.insert(id);
    auto& list = lists_[input];
    if (!list.rows.empty()) return &list;
    const auto& choice = choice_for(encoding_, id);
    if (choice.count(model_) > static_cast<Value>(most_rows_in_state)) return nullptr;
    list.inputs = {term};
    for (const auto value : choice.values.empty() ? values_in(model_.variables[id].range) : choice.values)
      list.rows.push_back({value});
    // The first value stands for all that do the same, and a run is easier to read if inputs rest.
    if (const auto resting = std::ranges::find(list.rows, Values{model_.variables[id].initial});
        resting != list.rows.end())
      std::rotate(list.rows.begin(), resting, resting + 1);
    return &list;
  }

  bool is_new(const Terms& terms) {
    words_.clear();
    for (const auto term : terms) words_.push_back(static_cast<Word>(term));
    const auto known = visited_.size();
    return index_of(visited_.intern(words_)) == known;
  }

  /// False if a limit was hit.
  bool visit(const Terms& terms) {
    if (terms[0] == folder_.truth(true) || !is_new(terms)) return true;
    const auto open = std::ranges::find_if(terms, [&](ExprId term) { return folder_.reads_input(term); });
    if (open == terms.end()) {
      add_row();
      add_successors(std::span(terms).subspan(1, machine_count_));
      return table_.rows.size() - first_row_ <= most_rows_in_state &&
             table_.rows.size() * row_.size() <= most_values_in_table;
    }
    const auto* const cases = cases_for(folder_.first_input(*open));
    if (cases == nullptr) return false;
    std::vector<std::pair<ExprId, ExprId>> replacements(cases->inputs.size());
    for (const auto& values : cases->rows) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto input = cases->inputs[i];
        replacements[i] = {input, folder_.constant(folder_[input].type, values[i])};
        row_[folder_.first_input(input)] = values[i];
      }
      auto rest = terms;
      folder_.replace(replacements, rest);
      if (work() > most_work_for_one || !visit(rest)) return false;
    }
    for (const auto input : cases->inputs) row_[folder_.first_input(input)].reset();
    return true;
  }

  /// An input that has no value yet makes no difference to the model. It may to a mutant, so with notes it varies.
  void add_row() {
    auto& row = table_.rows.emplace_back();
    for (std::size_t i = 0; i < row_.size(); ++i) {
      const auto& input = model_.variables[table_.inputs[i]];
      const auto random = mix_hash(mix_hash(mix_hash(1, table_.rows.size()), i), 1) >> 16U;
      const auto varied = input.range.low + static_cast<Value>(random) % input.range.size();
      row.push_back(row_[i].value_or(model_.notes.empty() ? input.initial : varied));
    }
  }

  void add_successors(std::span<const ExprId> states) {
    if (!successors_.emplace(states.begin(), states.end()).second) return;
    std::vector<Values> possible;
    for (const auto state : states) {
      std::set<Value> values;
      add_possible(state, values);
      possible.emplace_back(values.begin(), values.end());
    }
    reach(possible);
  }

  void add_possible(ExprId state, std::set<Value>& values) const {
    for (; folder_[state].op == Op::If; state = folder_[state].operand[2])
      add_possible(folder_[state].operand[1], values);
    for (const auto value : values_in(folder_[state].range)) values.insert(value);
  }

  const Encoding& encoding_;
  const Model& model_;
  std::size_t machine_count_;
  Folder folder_;
  EffectFinder cycle_;
  NumberClasses numbers_;
  JointChoice table_;
  std::set<ExprId> wide_;
  std::set<VariableId> unclassed_;
  std::vector<Cases> lists_; ///< By input, the values that it has whatever the context.
  std::set<Values> reached_;
  std::vector<Values> pending_;
  std::set<Terms> successors_;
  std::map<Terms, JointChoice::Span> spans_;

  // Of the context in hand:
  std::vector<const Cases*> cases_;
  std::vector<std::optional<Value>> row_;
  RowTable<TermsId> visited_;
  std::vector<Word> words_;
  std::size_t first_row_ = 0;
};

/// Decides which inputs to choose together, and on which context. Any way of doing that is sound.
class Grouper {
public:
  explicit Grouper(const Encoding& encoding) : encoding_(encoding), model_(encoding.model), uses_(encoding) {}

  std::vector<JointChoice> run() {
    Inputs inputs;
    for (const auto& choice : encoding_.choices)
      if (model_.variables[choice.input].role == Role::Input && !choice.slew && choice.count(model_) > 1)
        inputs.push_back(choice.input);
    for (auto& together : uses_.read_together(inputs)) {
      const auto machines = uses_.readers_of(together).machines;
      // Each event of a table has a row of its own.
      if (together.size() == 1 &&
          std::ranges::any_of(machines, [&](MachineId id) { return model_.machines[id].is_event_table(); }))
        continue;
      const bool is_small = states_of(machines).size() == machines.size();
      if (is_small && add(together)) continue;
      const auto size = together.size();
      if (is_small) std::erase_if(together, [&](VariableId input) { return is_remembered(input); });
      for (const auto& alike : uses_.read_alike(together))
        if (!is_small || alike.size() < size) add(alike);
    }
    return std::move(choices_);
  }

private:
  bool is_remembered(VariableId input) const {
    const auto& x = model_.expressions;
    return std::ranges::any_of(encoding_.memories, [&](ExprId owner) {
      return slot_of(x[x.unwrapped(x[owner].operand[0])]) == slot_of(input) &&
             !encoding_.roundings.contains(slot_of(x[owner]));
    });
  }

  /// The state variables of as many of the machines as a table can afford. A pair may be large, because a machine and
  /// its mutant reach few of their combinations.
  std::vector<VariableId> states_of(const std::set<MachineId>& machines) const {
    const Value most_combinations = machines.size() <= 2 ? 1 << 22 : 1024;
    std::vector<VariableId> states;
    Value combinations = 1;
    for (const auto id : machines) {
      const auto count = std::ssize(model_.machines[id].states);
      if (combinations * count > most_combinations) continue;
      combinations *= count;
      states.push_back(model_.machines[id].state);
    }
    return states;
  }

  /// The small variables that stand in one guard or root with the inputs.
  std::vector<VariableId> selectors_of(const Inputs& inputs, const Readers& readers) const {
    constexpr Value most_combinations = 256;
    std::vector<ExprId> conditions;
    for (const auto id : readers.machines)
      std::ranges::transform(model_.machines[id].transitions, std::back_inserter(conditions), &Transition::guard);
    std::ranges::transform(readers.roots, std::back_inserter(conditions), &Readers::Root::expr);
    std::vector<VariableId> selectors;
    Value combinations = 1;
    for (const auto condition : conditions) {
      const auto read = variables_read(model_.expressions, condition);
      if (std::ranges::find_first_of(read, inputs) == read.end()) continue;
      for (const auto id : read) {
        const auto& variable = model_.variables[id];
        const bool is_state = variable.role == Role::State && readers.machines.contains(variable.machine);
        if (!encoding_.keeps(id) || is_state || std::ranges::count(selectors, id) > 0 ||
            combinations * variable.range.size() > most_combinations)
          continue;
        combinations *= variable.range.size();
        selectors.push_back(id);
      }
    }
    return selectors;
  }

  /// False if a limit was hit.
  bool add(Inputs inputs) {
    constexpr std::size_t few_rows = 128;
    if (inputs.empty() || work_ > most_work) return false;
    const auto readers = uses_.readers_of(inputs);
    auto context = states_of(readers.machines);
    const auto machine_count = context.size();
    std::set<VariableId> unclassed;
    const auto tabulate = [&] {
      Tabulator tabulator(encoding_, uses_, inputs, context, machine_count);
      auto table = tabulator.run();
      work_ += tabulator.work();
      unclassed = tabulator.unclassed();
      return table;
    };
    auto best = tabulate();
    if (!best && std::erase_if(inputs, [&](VariableId input) { return unclassed.contains(input); }) > 0)
      return add(inputs);
    const bool are_all_narrow =
        std::ranges::all_of(inputs, [&](VariableId input) { return !choice_for(encoding_, input).values.empty(); });
    if (!best || (best->most_rows() > few_rows && are_all_narrow)) {
      std::ranges::copy(selectors_of(inputs, readers), std::back_inserter(context));
      auto finer = context.size() > machine_count ? tabulate() : std::nullopt;
      if (finer && (!best || 2 * finer->most_rows() <= best->most_rows())) best = std::move(finer);
    }
    if (!best) return false;
    double all = 1;
    for (const auto input : inputs) all *= static_cast<double>(choice_for(encoding_, input).count(model_));
    const auto is_fewer = [&](const auto& entry) { return static_cast<double>(entry.second.count) < all; };
    if (std::ranges::any_of(best->spans, is_fewer)) choices_.push_back(std::move(*best));
    return true;
  }

  const Encoding& encoding_;
  const Model& model_;
  InputUses uses_;
  std::vector<JointChoice> choices_;
  std::size_t work_ = 0;
};

} // namespace

std::size_t JointChoice::most_rows() const {
  std::size_t most = 0;
  for (const auto& [values, span] : spans) most = std::max(most, span.count);
  return most;
}

std::vector<JointChoice> choose_jointly(const Encoding& encoding) { return Grouper(encoding).run(); }

} // namespace trapline

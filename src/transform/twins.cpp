#include "transform/mutation.hpp"
#include "transform/notes.hpp"
#include "transform/slice.hpp"

#include <map>
#include <numeric>
#include <set>

namespace trapline {
namespace {

/// The variables whose values a mutation can change, derived outputs included.
std::set<VariableId> influenced_by(const Model& model, const Mutation& mutation) {
  std::vector<VariableId> changed;
  for (const auto& change : mutation.states) changed.push_back(model.machines[change.machine].state);
  if (mutation.variable) changed.push_back(mutation.variable->variable);
  const auto influenced = Dependencies(model).influenced_by(changed);
  return {influenced.begin(), influenced.end()};
}

/// What the mutant needs a copy of. It shares the other machines with the model, which halves a large search. The
/// copies run last, so a machine is copied too if a copy must read it before it has run.
std::set<VariableId> to_be_copied(const Model& mutant, std::set<VariableId> copied) {
  for (std::size_t known = 0; std::exchange(known, copied.size()) != copied.size();) {
    std::set<VariableId> read_early;
    for (const auto& machine : mutant.machines) {
      auto written = written_by(machine);
      written.push_back(machine.elapsed);
      if (std::ranges::none_of(written, [&](VariableId id) { return copied.contains(id) || read_early.contains(id); }))
        continue;
      copied.insert(written.begin(), written.end());
      for (const auto id : variables_read(mutant.expressions, evaluated_by(machine))) read_early.insert(id);
    }
  }
  return copied;
}

class TwinBuilder {
public:
  /// `also` must hold on a run as well.
  TwinBuilder(const Model& model, const Mutation& mutation, std::optional<ExprId> also = {})
      : mutant_(mutated(model, mutation)), twins_(model), influenced_(influenced_by(model, mutation)), also_(also) {
    // The mutant's expressions are the model's and more, under the same ids.
    twins_.expressions = mutant_.expressions;
    twins_.watched.clear();
    twins_.requirements.clear();
    drop_unread_notes(twins_, std::array{also.value_or(twins_.expressions.truth(true))});
  }

  Twins build() {
    const auto copied = to_be_copied(mutant_, influenced_);
    for (const auto id : copied) add_shadow_variable(id);
    auto machines =
        mutant_.machines | std::views::filter([&](const Machine& machine) { return copied.contains(machine.state); });
    for (const auto& machine : machines) declare_shadow_machine(machine);
    for (const auto& machine : machines) fill_shadow_machine(machine);
    auto& x = twins_.expressions;
    auto differ = x.truth(false);
    for (const auto output : mutant_.outputs) {
      if (!influenced_.contains(output)) continue;
      const auto& definition = twins_.variables[output].definition;
      const auto& changed = mutant_.variables[output].definition;
      if (definition && changed) {
        differ = x.either(differ, x.make(Op::NotEqual, {*definition, shadow(*changed)}));
        continue;
      }
      // A mutant that leaves an output open may give a value that the test refuses.
      const auto is_checked = track_specified(output);
      const auto is_open = x.negation(track_specified(shadows_.at(output)));
      differ = x.either(
          differ,
          x.both(is_checked,
                 x.either(is_open, x.make(Op::NotEqual, {twins_.read(output), twins_.read(shadows_.at(output))}))));
    }
    twins_.assumptions.push_back(
        {x.negation(x.make(Op::Prev, {x.both(running(), differ)})), {mutant_.files[0].source.get()}});
    const auto formula =
        x.both(also_.value_or(x.truth(true)), x.make(Op::Eventually, {x.both(differ, x.negation(twins_.idling()))}));
    std::vector<std::size_t> assumptions(twins_.assumptions.size());
    std::iota(assumptions.begin(), assumptions.end(), 0);
    Slice slice(twins_, Dependencies(twins_).cone(variables_read(x, formula), assumptions), Slice::Inputs::AllInOrder);
    const auto differs = slice.translate(formula);
    return {std::move(slice.model), differs};
  }

private:
  VariableId add_variable(Variable variable) {
    variable.role = Role::Var;
    return twins_.variables.add(std::move(variable));
  }

  /// False in cycle 0 only. Its machine is the first of the mutant's.
  ExprId running() {
    if (!running_) {
      running_ = add_variable({.name = "running", .range = any_truth});
      const auto clock = twins_.add_machine("clock", {"Ticking"}, StateId{});
      const auto yes = twins_.expressions.truth(true);
      twins_.machines[clock].add_transition({.guard = yes, .actions = {{*running_, yes}}}, std::array{StateId{}});
    }
    return twins_.read(*running_);
  }

  void add_shadow_variable(VariableId id) {
    auto variable = mutant_.variables[id];
    const auto is_running = running();
    if (variable.role <= Role::FixedInput && variable.initial != twins_.variables[id].initial)
      replacements_[id] = twins_.expressions.make(
          Op::If, {is_running, twins_.read(id), twins_.expressions.constant(variable.type, variable.initial)});
    if (variable.role != Role::Var && variable.role != Role::StoredOutput) return;
    variable.name = "mutant " + variable.name;
    replacements_[id] = twins_.read(shadows_[id] = add_variable(std::move(variable)));
  }

  void declare_shadow_machine(const Machine& machine) {
    const auto state = mutant_.variables[machine.state];
    const auto id = twins_.add_machine("mutant " + machine.name, mutant_.enumerations[state.type.enumeration].literals,
                                       static_cast<StateId>(state.initial));
    const auto& copy = twins_.machines[id];
    shadows_[machine.state] = copy.state;
    twins_.variables[copy.state].type = state.type;
    replacements_[machine.state] = twins_.read(copy.state);
    replacements_[machine.elapsed] = twins_.read(copy.elapsed);
  }

  void fill_shadow_machine(const Machine& machine) {
    auto& copy = twins_.machines[twins_.variables[shadows_.at(machine.state)].machine];
    copy.states = machine.states;
    copy.transitions = machine.transitions;
    copy.moves = machine.moves;
    for (auto& state : copy.states) state.subset = Subset::Normal;
    for (auto& transition : copy.transitions) transition.guard = shadow(transition.guard);
    for_each_action(copy, [&](Action& action) {
      action.target = shadows_.at(action.target);
      if (action.value) action.value = shadow(*action.value);
    });
  }

  ExprId shadow(ExprId expr) {
    auto& x = twins_.expressions;
    return x.rewrite(expr, [&](ExprId id) -> std::optional<ExprId> {
      const auto found =
          x[id].op == Op::Read ? replacements_.find(static_cast<VariableId>(x[id].value)) : replacements_.end();
      return found == replacements_.end() ? std::nullopt : std::optional(found->second);
    });
  }

  /// Nothing may read an output that is assigned `any`, so a flag takes that over. Returns "it is specified".
  ExprId track_specified(VariableId output) {
    auto& x = twins_.expressions;
    bool is_ever_open = false;
    for (const auto& machine : twins_.machines)
      for_each_action(machine, [&](const Action& action) {
        is_ever_open = is_ever_open || (action.target == output && !action.value);
      });
    if (!is_ever_open) return x.truth(true);
    const auto flag =
        add_variable({.name = twins_.variables[output].name + " is specified", .range = any_truth, .initial = 1});
    const auto rewrite = [&](std::vector<Action>& actions) {
      std::vector<Action> result;
      for (auto action : actions) {
        if (action.target == output) {
          const auto& variable = twins_.variables[output];
          // A dropped assignment, which make_total writes as a choice, leaves the flag alone.
          const auto value = x[action.value.value_or(x.truth(true))];
          const bool may_be_dropped = value.op == Op::If && value.operand[2] == twins_.read(output);
          result.push_back({flag, may_be_dropped ? x.either(value.operand[0], twins_.read(flag))
                                                 : x.truth(action.value.has_value())});
          action.value = action.value.value_or(x.constant(variable.type, variable.range.low));
        }
        result.push_back(action);
      }
      actions = std::move(result);
    };
    for (auto& machine : twins_.machines) {
      for (auto& state : machine.states) rewrite(state.entry);
      for (auto& transition : machine.transitions) rewrite(transition.actions);
    }
    return twins_.read(flag);
  }

  Model mutant_;
  Model twins_;
  std::set<VariableId> influenced_;
  std::optional<ExprId> also_;
  std::optional<VariableId> running_;
  std::map<VariableId, VariableId> shadows_;
  std::map<VariableId, ExprId> replacements_;
};

/// The mutation while `awake` holds, and the model otherwise.
Mutation gated(Model& model, Mutation mutation, ExprId awake) {
  auto& x = model.expressions;
  const auto choose = [&](std::optional<ExprId>& changed, std::optional<ExprId> original) {
    if (changed && original && changed != original) changed = x.make(Op::If, {awake, *changed, *original});
  };
  for (auto& change : mutation.states) {
    const auto& machine = model.machines[change.machine];
    const auto& state = machine.states[change.state];
    const auto changed_count = change.rules.size();
    change.rules.insert(change.rules.end(), state.moves.begin(), state.moves.end());
    for (std::size_t i = 0; i < change.rules.size(); ++i) {
      auto& rule = change.rules[i];
      if (const auto* const move = std::get_if<MoveId>(&rule))
        rule = machine.transitions[machine.moves[*move].transition];
      auto& guard = std::get<Transition>(rule).guard;
      guard = x.both(i < changed_count ? awake : x.negation(awake), guard);
    }
    for (std::size_t i = 0; i < change.entry.size(); ++i) choose(change.entry[i].value, state.entry[i].value);
  }
  if (auto& change = mutation.variable) choose(change->definition, model.variables[change->variable].definition);
  return mutation;
}

} // namespace

Twins make_twins(const Model& model, const Mutation& mutation, const Occasion& occasion) {
  auto host = model;
  auto& x = host.expressions;
  const auto awake =
      host.read(host.inputs.emplace_back(host.variables.add({.name = "mutant awake", .range = any_truth})));
  const auto slept = x.negation(x.make(Op::Prev, {awake}));
  host.assumptions.push_back({x.either(awake, slept), {host.files[0].source.get()}});
  const auto waking = x.both(occasion.last, x.both(awake, slept));
  const auto formula = x.rewrite(occasion.formula,
                                 [&](ExprId id) { return id == occasion.last ? std::optional(waking) : std::nullopt; });
  const auto late_mutation = gated(host, mutation, awake);
  return TwinBuilder(host, late_mutation, formula).build();
}

Twins make_twins(const Model& model, const Mutation& mutation) { return TwinBuilder(model, mutation).build(); }

} // namespace trapline

#include "transform/laboratory.hpp"

namespace trapline {
namespace {

/// Only what makes the outputs.
Model stripped(Model model) {
  for (auto* conditions : {&model.assumptions, &model.watched, &model.risky_conditions, &model.failsafe_conditions})
    conditions->clear();
  model.notes.clear();
  for (auto& machine : model.machines) {
    machine.is_table = false;
    for (auto& state : machine.states) state.notes.clear();
  }
  for (auto& variable : model.variables)
    if (variable.definition) variable.range = {-largest_magnitude, largest_magnitude};
  return model;
}

} // namespace

Laboratory::Laboratory(const Model& model)
    : caps_(timer_caps(model, {})), model_(stripped(model)), interpreter_(model_),
      memories_(model_.expressions.memories_in(model_.roots())), longest_duration_(model_.longest_duration()),
      is_counter_(model_.expressions.memory_count()) {
  for (const auto& node : model_.expressions.nodes()) {
    if (node.type == duration_type && node.op != Op::Read) durations_.insert({node.range.low, node.range.high});
    if (node.op == Op::Held) is_counter_[static_cast<std::size_t>(node.value)] = true;
  }
  for (const auto id : model_.variables.ids())
    if (const auto role = model_.variables[id].role;
        role == Role::Var || role == Role::StoredOutput || role == Role::State)
      lasting_.push_back(id);
}

MutantId Laboratory::add(const Mutation& mutation) {
  const auto& x = model_.expressions;
  Mutant mutant{.variable = mutation.variable, .memories = x.memories_in(mutation.expressions())};
  std::erase_if(mutant.memories, [&](ExprId own) {
    return std::ranges::any_of(memories_, [&](ExprId known) { return x[known].value == x[own].value; });
  });
  mutant.has_own_past = !mutant.memories.empty();
  for (const auto& [machine_id, id, rules, entry] : mutation.states) {
    auto& machine = model_.machines[machine_id];
    State state{.entry = entry};
    for (const auto& rule : rules) {
      const auto* const added = std::get_if<Transition>(&rule);
      state.moves.push_back(added != nullptr ? machine.moves.add({machine.transitions.add(*added), id})
                                             : std::get<MoveId>(rule));
      // Time that is carried over outlives the caps.
      mutant.has_own_past = mutant.has_own_past || (added != nullptr && added->keeps_time);
    }
    mutant.patches.push_back({machine_id, id, std::move(state)});
  }
  return mutants_.add(std::move(mutant));
}

void Laboratory::swap_in(Mutant& mutant) {
  for (auto& [machine, id, state] : mutant.patches) std::swap(model_.machines[machine].states[id], state);
  if (auto& change = mutant.variable) {
    std::swap(model_.variables[change->variable].initial, change->initial);
    std::swap(model_.variables[change->variable].definition, change->definition);
  }
}

Snapshot Laboratory::initial(MutantId mutant) {
  Snapshot snapshot;
  swap_in(mutants_[mutant]);
  interpreter_.start(snapshot, mutants_[mutant].memories);
  swap_in(mutants_[mutant]);
  return snapshot;
}

void Laboratory::step(MutantId mutant, Snapshot& snapshot, std::span<const Value> inputs) {
  swap_in(mutants_[mutant]);
  interpreter_.step(snapshot, inputs, mutants_[mutant].memories);
  ++steps_taken_;
  swap_in(mutants_[mutant]);
}

std::size_t Laboratory::idle_cycles(const Snapshot& before, const Snapshot& after) const {
  if (std::ranges::any_of(lasting_, [&](VariableId id) { return before.values[id] != after.values[id]; })) return 0;
  Value room = INT64_MAX;
  const auto note_timer = [&](Value was, Value is) {
    if (is == was) return;
    const auto limit = durations_.lower_bound(was);
    if (is != was + 1)
      room = 0;
    else if (limit != durations_.end())
      room = std::min(room, *limit - is - 1);
  };
  for (const auto& machine : model_.machines) note_timer(before.values[machine.elapsed], after.values[machine.elapsed]);
  for (std::size_t i = 0; i < std::min(is_counter_.size(), after.memories.size()); ++i) {
    if (!is_counter_[i] && before.memories[i] != after.memories[i]) return 0;
    note_timer(before.memories[i], after.memories[i]);
  }
  return static_cast<std::size_t>(std::max<Value>(room, 0));
}

void Laboratory::leap(const Snapshot& before, Snapshot& after, std::size_t cycles) const {
  const auto advance = [&](Value was, Value& is) { is += is == was ? 0 : static_cast<Value>(cycles); };
  for (const auto& machine : model_.machines) advance(before.values[machine.elapsed], after.values[machine.elapsed]);
  for (std::size_t i = 0; i < after.memories.size(); ++i) advance(before.memories[i], after.memories[i]);
}

std::size_t Laboratory::hold(MutantId mutant, Snapshot& model, Snapshot& departed, std::span<const Value> inputs,
                             std::size_t cycles) {
  std::array<Snapshot, 2> before;
  for (std::size_t done = 1; done <= cycles; ++done) {
    if (done < cycles) before = {model, departed};
    step(model, inputs);
    step(mutant, departed, inputs);
    if (outputs_differ(model, departed)) return done;
    if (done == cycles) break;
    const auto idle = std::min({cycles - done - 1, idle_cycles(before[0], model), idle_cycles(before[1], departed)});
    leap(before[0], model, idle);
    leap(before[1], departed, idle);
    done += idle;
  }
  return cycles;
}

void Laboratory::hold(std::optional<MutantId> mutant, Snapshot& snapshot, std::span<const Value> inputs,
                      std::size_t cycles) {
  for (Snapshot before; cycles > 0;) {
    if (--cycles > 0) before = snapshot;
    if (mutant)
      step(*mutant, snapshot, inputs);
    else
      step(snapshot, inputs);
    if (cycles == 0) return;
    const auto idle = std::min(cycles - 1, idle_cycles(before, snapshot));
    leap(before, snapshot, idle);
    cycles -= idle;
  }
}

bool Laboratory::outputs_differ(const Snapshot& model, const Snapshot& mutant) const {
  return std::ranges::any_of(model_.outputs, [&](VariableId output) {
    return model.values[output] != mutant.values[output] && model.values[output] != unspecified;
  });
}

std::vector<Value> Laboratory::outline(const Snapshot& snapshot) const {
  std::vector<Value> result;
  result.reserve(lasting_.size() + model_.machines.size() + memories_.size());
  for (const auto id : lasting_) result.push_back(snapshot.values[id]);
  return result;
}

std::vector<Value> Laboratory::essence(const Snapshot& snapshot) const {
  auto result = outline(snapshot);
  // A mutant's time limit may be a cycle longer than any of the model's.
  for (const auto id : model_.machines.ids()) {
    const auto& machine = model_.machines[id];
    const auto cap = caps_[id][static_cast<StateId>(snapshot.values[machine.state])];
    result.push_back(cap == 0 ? 0 : std::min(snapshot.values[machine.elapsed], cap + 1));
  }
  for (const auto id : memories_) {
    const auto& node = model_.expressions.nodes()[id];
    const auto value = snapshot.memories[static_cast<std::size_t>(node.value)];
    result.push_back(node.op == Op::Held ? std::min(value, longest_duration_ + 1) : value);
  }
  return result;
}

std::vector<Value> Laboratory::essence(MutantId mutant, const Snapshot& snapshot) const {
  auto result = essence(snapshot);
  for (const auto id : mutants_[mutant].memories)
    result.push_back(
        std::min(snapshot.memories[static_cast<std::size_t>(model_.expressions[id].value)], longest_duration_ + 1));
  return result;
}

} // namespace trapline

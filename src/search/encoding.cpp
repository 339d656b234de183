#include "search/encoding.hpp"

#include <cassert>

namespace trapline {
namespace {

double combinations_of(const Model& model, std::span<const InputChoice> choices) {
  double product = 1;
  for (const auto& choice : choices) product *= static_cast<double>(choice.count(model));
  return product;
}

} // namespace

Encoding::Encoding(const Model& encoded, std::vector<ExprId> wanted_probes, bool reduce)
    : model(encoded), probes(std::move(wanted_probes)), reduce_(reduce) {
  std::ranges::sort(probes);
  probes.erase(std::ranges::unique(probes).begin(), probes.end());
  const auto& x = model.expressions;
  std::vector<ExprId> own;
  for (const auto& condition : model.evaluated()) own.push_back(condition.expr);
  for (const auto owner : x.memories_in(own)) checked_memories.insert(x[owner].value);
  const auto roots = model.roots(probes);
  memories = x.memories_in(roots);

  std::set<VariableId> read;
  for (const auto id : x.reachable(roots)) {
    const auto node = x[id];
    if (node.op == Op::Read) read.insert(static_cast<VariableId>(node.value));
    if (node.op == Op::Held) held_caps[node.value] = std::max(held_caps[node.value], x[node.operand[1]].range.high);
  }

  auto classes = classify_values(model, probes);
  choices = std::move(classes.choices);
  if (reduce) roundings = std::move(classes.roundings);
  caps = timer_caps(model, probes);
  if (!reduce) {
    for (auto& choice : choices) choice = {choice.input};
    for (const auto machine : model.machines.ids())
      caps[machine] = TimerCaps(caps[machine].size(), read.contains(model.machines[machine].elapsed)
                                                          ? std::max(model.longest_duration(), largest_cap(machine)) + 3
                                                          : 0);
  }

  for (const auto id : model.variables.ids()) {
    const auto role = model.variables[id].role;
    has_fixed_inputs = has_fixed_inputs || role == Role::FixedInput;
    if (role == Role::FixedInput || role == Role::State ||
        (read.contains(id) && role != Role::Input && role < Role::Move))
      kept.push_back(id);
  }
}

std::size_t Encoding::probe_index(ExprId probe) const {
  const auto found = std::ranges::lower_bound(probes, probe);
  assert(found != probes.end() && *found == probe);
  return static_cast<std::size_t>(found - probes.begin());
}

double Encoding::state_bound() const {
  double bound = 1;
  for (const auto id : kept) {
    const auto& variable = model.variables[id];
    bound *= static_cast<double>(variable.role == Role::Elapsed ? largest_cap(variable.machine) + 1
                                                                : value_count(slot_of(id), variable.range));
  }
  for (const auto id : memories) {
    const auto node = model.expressions[id];
    bound *= static_cast<double>(node.op == Op::Held ? held_cap(node) + 1 : value_count(slot_of(node), node.range));
  }
  return bound + 1;
}

Value Encoding::value_count(Slot slot, Interval range) const {
  const auto rounding = roundings.find(slot);
  return rounding == roundings.end() ? range.size() : std::ssize(rounding->second.floors);
}

Value Encoding::rounded(Slot slot, Value value) const {
  const auto rounding = roundings.find(slot);
  return rounding == roundings.end() ? value : rounding->second(value);
}

const std::vector<JointChoice>& Encoding::joint_choices() const {
  std::call_once(joints_->once, [this] {
    // Inputs that are alike to the model may not be to a mutant, so a planner of tests gains from having them all.
    constexpr double few_with_notes = 256;
    constexpr double few = 32;
    constexpr double quickly_searched = 20'000;
    const auto all = combinations_of(model, choices);
    const bool is_worth_it =
        all > few_with_notes || (model.notes.empty() && all > few && all * state_bound() > quickly_searched);
    if (reduce_ && is_worth_it) joints_->choices = choose_jointly(*this);
  });
  return joints_->choices;
}

std::vector<InputChoice> Encoding::lone_choices() const {
  std::set<VariableId> joined;
  for (const auto& joint : joint_choices()) joined.insert(joint.inputs.begin(), joint.inputs.end());
  auto lone = choices;
  std::erase_if(lone, [&](const InputChoice& choice) { return joined.contains(choice.input); });
  return lone;
}

double Encoding::branching() const {
  auto product = combinations_of(model, lone_choices());
  for (const auto& joint : joint_choices()) product *= static_cast<double>(joint.most_rows());
  return product;
}

std::size_t Encoding::label_position(VariableId variable) const {
  if (model.variables[variable].role == Role::Note)
    return 2 * model.machines.size() +
           static_cast<std::size_t>(std::ranges::lower_bound(model.notes, variable) - model.notes.begin());
  return 2 * index_of(model.variables[variable].machine) + (model.variables[variable].role == Role::Move ? 1 : 0);
}

bool Encoding::changes_no_state(Row label) const {
  return std::ranges::all_of(model.machines, [&](const Machine& machine) {
    const auto taken = label[label_position(machine.move)];
    const auto move = static_cast<MoveId>(taken - 1);
    return taken == 0 || machine.destination(move) == machine.moves[move].source;
  });
}

std::vector<Word> Encoding::state_of(const Snapshot& snapshot) const {
  std::vector<Word> state;
  state.reserve(state_width());
  for (const auto id : kept) {
    const auto& variable = model.variables[id];
    auto value = rounded(slot_of(id), snapshot.values[id]);
    if (variable.role == Role::FixedInput && !snapshot.started) value = 0;
    // SPIN counts the coming cycle in advance.
    if (variable.role == Role::Elapsed)
      value = std::min(
          value + 1,
          caps[variable.machine][static_cast<StateId>(snapshot.values[model.machines[variable.machine].state])]);
    state.push_back(static_cast<Word>(value));
  }
  for (const auto id : memories) {
    const auto node = model.expressions[id];
    const auto value = snapshot.memories[static_cast<std::size_t>(node.value)];
    state.push_back(
        static_cast<Word>(node.op == Op::Held ? std::min(value, held_cap(node)) : rounded(slot_of(node), value)));
  }
  if (has_fixed_inputs) state.push_back(snapshot.started ? 1 : 0);
  return state;
}

std::vector<Word> Encoding::label_of(const Snapshot& snapshot) const {
  std::vector<Word> label(label_width());
  for (const auto& machine : model.machines)
    for (const auto variable : {machine.state, machine.move})
      label[label_position(variable)] = static_cast<Word>(snapshot.values[variable]);
  for (std::size_t i = 0; i < model.notes.size(); ++i)
    label[2 * model.machines.size() + i] = static_cast<Word>(snapshot.values[model.notes[i]]);
  for (std::size_t probe = 0; probe < probes.size(); ++probe)
    if (snapshot.probes[probe]) label[first_probe_word() + probe / probes_per_word] |= 1 << (probe % probes_per_word);
  return label;
}

} // namespace trapline

#include "goals/mistakes.hpp"

#include "model/printer.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

constexpr std::size_t bits_per_note = 31;

/// What the actions so far have assigned, in terms of the values before the first of them.
class Assignments {
public:
  explicit Assignments(Expressions& expressions) : x_(expressions) {}

  void set(VariableId variable, ExprId value) { values_[variable] = value; }
  void run(std::span<const Action> actions) {
    for (const auto& action : actions)
      if (action.value) set(action.target, before(*action.value));
  }
  /// False once an expression could not be put in those terms.
  bool is_exact() const { return is_exact_; }

  ExprId before(ExprId expr) {
    constexpr std::uint32_t most_size = 2000;
    const auto result = x_.rewrite(expr, [&](ExprId id) -> std::optional<ExprId> {
      const auto node = x_[id];
      if (node.op == Op::Prev) return id;
      if (node.op == Op::Held) {
        is_exact_ = is_exact_ &&
                    std::ranges::none_of(variables_read(x_, id), [&](VariableId v) { return values_.contains(v); });
        return id;
      }
      const auto found = node.op == Op::Read ? values_.find(static_cast<VariableId>(node.value)) : values_.end();
      return found == values_.end() ? std::nullopt : std::optional(found->second);
    });
    const bool fits = x_[result].size < most_size && !x_[result].traits.too_wide;
    is_exact_ = is_exact_ && fits;
    return fits ? result : expr;
  }

private:
  Expressions& x_;
  std::map<VariableId, ExprId> values_;
  bool is_exact_ = true;
};

} // namespace

MistakeBook::MistakeBook(Model& subject, bool take_notes)
    : model(subject), take_notes_(take_notes), move_ids_(model.machines.size()) {
  for (const auto& machine : model.machines) {
    for_each_action(machine, [&](const Action& action) {
      if (!action.value) left_open_.insert(action.target);
    });
  }
}

ObservedGoal& MistakeBook::add_goal(GoalKind kind, const std::string& id, std::string purpose, MistakeId mistake,
                                    std::optional<ExprId> situation) {
  auto full_id = fmt::format("{}/{}", name_of(kind), id);
  if (const int use = ++id_uses_[full_id]; use > 1) full_id += fmt::format("~{}", use);
  return goals.emplace_back(ObservedGoal{std::move(full_id), kind, std::move(purpose), mistake, situation});
}

const std::string& MistakeBook::id_of(MachineId machine, MoveId move) {
  if (move_ids_[machine].empty()) move_ids_[machine] = move_ids(model, model.machines[machine]);
  return move_ids_[machine][index_of(move)];
}

std::string MistakeBook::text_of(MachineId machine, MoveId move) const {
  const auto& owner = model.machines[machine];
  const auto& label = owner.transitions[owner.moves[move].transition].label;
  if (label.empty()) return fmt::format("{}: {}", owner.name, move_text(model, owner, move));
  return fmt::format("{}: {} (from {})", owner.name, label, model.state_name(owner, owner.moves[move].source));
}

std::string MistakeBook::text_of(MachineId machine, const std::vector<MoveId>& moves) const {
  const auto& owner = model.machines[machine];
  const auto& label = owner.transitions[owner.moves[moves[0]].transition].label;
  if (moves.size() == 1) return text_of(machine, moves[0]);
  return label.empty() ? text_of(machine, moves[0]) + " (from all its sources)"
                       : fmt::format("{}: {}", owner.name, label);
}

std::vector<MoveId> MistakeBook::moves_of(MachineId machine, TransitionId transition) const {
  const auto& moves = model.machines[machine].moves;
  std::vector<MoveId> result;
  for (auto move = std::ranges::lower_bound(moves, transition, {}, &Move::transition);
       move != moves.end() && move->transition == transition; ++move)
    result.push_back(static_cast<MoveId>(move - moves.begin()));
  return result;
}

Cue MistakeBook::note(MachineId machine, StateId state, ExprId condition) {
  if (!take_notes_) return condition;
  auto& notes = notes_[{machine, state}];
  const auto [entry, added] = notes.positions.try_emplace(condition, notes.conditions.size());
  if (added) notes.conditions.push_back(condition);
  if (entry->second / bits_per_note == notes.words.size())
    notes.words.push_back(model.notes.emplace_back(
        model.variables.add({"note", Role::Note, integer_type, {0, INT32_MAX}, 0, {}, machine})));
  return NoteBit{notes.words[entry->second / bits_per_note], static_cast<int>(entry->second % bits_per_note)};
}

std::vector<ExprId> MistakeBook::finish() {
  auto& x = model.expressions;
  std::vector<ExprId> probes;
  std::set<VariableId> needed;
  for (const auto& goal : goals) {
    for (const auto& cue : mistakes[goal.mistake].cues) {
      if (const auto* const probe = std::get_if<ExprId>(&cue)) probes.push_back(*probe);
      if (const auto* const bit = std::get_if<NoteBit>(&cue)) needed.insert(bit->note);
    }
    if (goal.situation) std::ranges::copy(variables_read(x, *goal.situation), std::inserter(needed, needed.end()));
  }
  std::erase_if(model.notes, [&](VariableId note) { return !needed.contains(note); });
  for (const auto& [place, notes] : notes_) {
    for (std::size_t word = 0; word < notes.words.size(); ++word) {
      if (!needed.contains(notes.words[word])) continue;
      std::vector<ExprId> bits;
      for (std::size_t bit = 0; bit < bits_per_note && word * bits_per_note + bit < notes.conditions.size(); ++bit)
        bits.push_back(x.make(Op::If, {notes.conditions[word * bits_per_note + bit],
                                       x.constant(integer_type, Value{1} << bit), x.constant(integer_type, 0)}));
      model.machines[place.first].states[place.second].notes.push_back({notes.words[word], x.join(Op::Add, bits)});
    }
  }
  return probes;
}

std::optional<Occasion> MistakeBook::occasion_of(const ObservedGoal& goal) {
  if (!goal.situation || goal.needs_steady_inputs) return std::nullopt;
  return Occasion{*goal.situation, cued(goal.mistake)};
}

ExprId MistakeBook::cued(MistakeId mistake) {
  auto& x = model.expressions;
  auto result = x.truth(false);
  const auto number = [&](Value value) { return x.constant(integer_type, value); };
  for (const auto& cue : mistakes[mistake].cues) {
    if (const auto* const move = std::get_if<Sighting>(&cue))
      result = x.either(result, model.has_value(move->variable, move->value));
    else if (const auto* const note = std::get_if<NoteBit>(&cue))
      result = x.either(
          result,
          x.make(Op::Equal,
                 {x.make(Op::Modulo,
                         {x.make(Op::Divide, {model.read(note->note), number(Value{1} << note->bit)}), number(2)}),
                  number(1)}));
    else
      result = x.either(result, std::get<ExprId>(cue));
  }
  return is_connective(x[result].op) ? x.make(Op::Atom, {result}) : result;
}

MistakeId MistakeBook::with_guard(MachineId machine, const std::vector<MoveId>& moves, const Variation& guard) {
  if (const auto known = guard_mistakes_.find({machine, moves, guard.changed}); known != guard_mistakes_.end())
    return known->second;
  auto& x = model.expressions;
  const auto& owner = model.machines[machine];
  Mistake mistake{.cues_are_exact = guard.changed == guard.for_one_cycle};
  for (const auto move : moves) {
    const auto original = std::exchange(mistake.mutation.change(model, machine, move).guard, guard.changed);
    // A state's moves are numbered in order of priority.
    const auto reached =
        x.either(model.has_value(owner.move, 0),
                 x.make(Op::GreaterEqual, {model.read(owner.move), x.constant(integer_type, move_value(move))}));
    mistake.cues.push_back(note(machine, owner.moves[move].source,
                                x.both(reached, x.make(Op::NotEqual, {original, guard.for_one_cycle}))));
  }
  return guard_mistakes_[{machine, moves, guard.changed}] = mistakes.add(std::move(mistake));
}

MistakeId MistakeBook::with_effect(MachineId machine, const std::vector<MoveId>& moves,
                                   const std::function<void(Transition&)>& change, std::optional<ExprId> only_if) {
  Mistake mistake;
  for (const auto move : moves) {
    change(mistake.mutation.change(model, machine, move));
    const auto& owner = model.machines[machine];
    mistake.cues.push_back(only_if
                               ? note(machine, owner.moves[move].source,
                                      model.expressions.both(model.has_value(owner.move, move_value(move)), *only_if))
                               : Sighting{owner.move, move_value(move)});
  }
  return mistakes.add(std::move(mistake));
}

MistakeId MistakeBook::with_priority(MachineId machine, MoveId later, MoveId earlier) {
  auto& x = model.expressions;
  const auto& owner = model.machines[machine];
  const auto source = owner.moves[earlier].source;
  const auto later_guard = owner.transitions[owner.moves[later].transition].guard;
  // Only the earlier one gives way, so the moves between the two keep their places.
  Mistake mistake{
      .cues = {note(machine, source, x.both(model.has_value(owner.move, move_value(earlier)), later_guard))}};
  auto& guard = mistake.mutation.change(model, machine, earlier).guard;
  guard = x.both(guard, x.negation(later_guard));
  return mistakes.add(std::move(mistake));
}

MistakeId MistakeBook::with_extra_transition(MachineId machine, StateId state, const Transition& transition,
                                             bool first) {
  auto& x = model.expressions;
  Mistake mistake{.cues = {note(machine, state,
                                x.both(first ? x.truth(true) : model.has_value(model.machines[machine].move, 0),
                                       transition.guard))}};
  auto& rules = mistake.mutation.change(model, machine, state).rules;
  rules.insert(first ? rules.begin() : rules.end(), transition);
  return mistakes.add(std::move(mistake));
}

/// The action is the transition's, or with `entered`, that state's.
MistakeId MistakeBook::with_action(MachineId machine, const std::vector<MoveId>& moves, std::optional<StateId> entered,
                                   std::size_t index, const Variation& value) {
  auto& x = model.expressions;
  const auto& owner = model.machines[machine];
  Mistake mistake{.cues_are_exact = value.changed == value.for_one_cycle};
  if (entered) {
    mistake.mutation.change(model, machine, *entered).entry[index].value = value.changed;
    if (static_cast<Value>(*entered) == model.variables[owner.state].initial) mistake.cues_are_exact = false;
  }
  for (const auto move : moves) {
    if (!entered) mistake.mutation.change(model, machine, move).actions[index].value = value.changed;
    const auto& own_actions = owner.transitions[owner.moves[move].transition].actions;
    const auto& actions = entered ? owner.states[*entered].entry : own_actions;
    Assignments earlier(x);
    if (entered) {
      earlier.run(own_actions);
      earlier.set(owner.state, x.constant(model.variables[owner.state].type, static_cast<Value>(*entered)));
      earlier.set(owner.elapsed, x.cycles(0));
    }
    earlier.run(std::span(actions).first(index));
    const auto differs = x.make(Op::NotEqual, {earlier.before(actions[index].value.value_or(value.changed)),
                                               earlier.before(value.for_one_cycle)});
    if (earlier.is_exact() && !left_open_.contains(actions[index].target))
      mistake.cues.push_back(
          note(machine, owner.moves[move].source, x.both(model.has_value(owner.move, move_value(move)), differs)));
    else
      mistake.cues.emplace_back(Sighting{owner.move, move_value(move)});
  }
  return mistakes.add(std::move(mistake));
}

void MistakeBook::add_action_sites(MachineId machine, const std::vector<MoveId>& moves, std::optional<StateId> entered,
                                   std::vector<Site>& sites) {
  const auto& owner = model.machines[machine];
  const auto& actions =
      entered ? owner.states[*entered].entry : owner.transitions[owner.moves[moves[0]].transition].actions;
  for (std::size_t index = 0; index < actions.size(); ++index) {
    const auto value = actions[index].value;
    if (!value) continue;
    const auto target = model.variables[actions[index].target].name;
    const auto state = entered ? model.state_name(owner, *entered) : "";
    sites.push_back({.id = fmt::format("{}/{}", entered ? owner.name + "/" + state : id_of(machine, moves[0]), target),
                     .text = fmt::format("'{} := {}' {}", target, to_text(model, *value),
                                         entered ? fmt::format("on entering {}.{}", owner.name, state)
                                                 : "in " + text_of(machine, moves)),
                     .expr = *value,
                     .assigned = actions[index].target,
                     .vary = [=, this](const Variation& variation) {
                       return with_action(machine, moves, entered, index, variation);
                     }});
  }
}

std::vector<Site> MistakeBook::sites(bool guard_for_each_source) {
  std::vector<Site> result;
  for (const auto machine : model.machines.ids()) {
    const auto& owner = model.machines[machine];
    if (owner.is_table) continue;
    Indexed<StateId, std::vector<MoveId>> arrivals(owner.states.size());
    for (const auto transition : owner.transitions.ids()) {
      const auto moves = moves_of(machine, transition);
      for (const auto move : moves) {
        if (const auto target = owner.transitions[transition].target) arrivals[*target].push_back(move);
        if (!guard_for_each_source && move != moves[0]) continue;
        const auto varied = guard_for_each_source ? std::vector{move} : moves;
        result.push_back(
            {.id = id_of(machine, move),
             .text = text_of(machine, varied),
             .expr = owner.transitions[transition].guard,
             .guarded_move = std::pair(machine, move),
             .vary = [=, this](const Variation& variation) { return with_guard(machine, varied, variation); }});
      }
      add_action_sites(machine, moves, std::nullopt, result);
    }
    for (const auto state : owner.states.ids()) add_action_sites(machine, arrivals[state], state, result);
  }
  for (const auto output : model.outputs) {
    const auto variable = model.variables[output];
    if (!variable.definition) continue;
    const auto vary = [this, output, initial = variable.initial,
                       original = *variable.definition](const Variation& variation) {
      return mistakes.add({{.variable = Mutation::VariableChange{output, initial, variation.changed}},
                           {model.expressions.make(Op::NotEqual, {original, variation.for_one_cycle})},
                           variation.changed == variation.for_one_cycle});
    };
    result.push_back(
        {.id = variable.name, .text = "output " + variable.name, .expr = *variable.definition, .vary = vary});
  }
  return result;
}

} // namespace trapline

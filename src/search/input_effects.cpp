#include "search/input_effects.hpp"

namespace trapline {

EffectFinder::EffectFinder(const Encoding& encoding, const InputUses& uses, std::span<const VariableId> inputs,
                           Folder& folder)
    : encoding_(encoding), model_(encoding.model), uses_(uses), readers_(uses.readers_of(inputs)), folder_(folder) {
  for (const auto input : inputs)
    symbols_[{slot_of(input), 0}] =
        input_terms_.emplace_back(folder_.input(model_.variables[input].type, model_.variables[input].range));
  find_what_is_read();
}

void EffectFinder::find_what_is_read() {
  std::vector<ExprId> evaluated;
  std::ranges::transform(readers_.roots, std::back_inserter(evaluated), &Readers::Root::expr);
  const auto add = [&](const Action& action) {
    if (action.value) evaluated.push_back(*action.value);
  };
  for (const auto id : readers_.machines) {
    const auto& machine = model_.machines[id];
    std::ranges::transform(machine.transitions, std::back_inserter(evaluated), &Transition::guard);
    for_each_action(machine, add);
    for (const auto& state : machine.states) std::ranges::for_each(state.notes, add);
  }
  for (const auto id : model_.expressions.reachable(evaluated))
    if (const auto node = model_.expressions[id]; node.op == Op::Read)
      is_read_.insert(static_cast<VariableId>(node.value));
}

Effects EffectFinder::run(std::span<const VariableId> context, std::span<const Value> values,
                          std::size_t machine_count) {
  effects_ = {folder_.truth(false)};
  written_.clear();
  bits_.clear();
  move_to(0);
  for (std::size_t i = 0; i < context.size(); ++i)
    write(context[i], folder_.constant(model_.variables[context[i]].type, values[i]));
  assume();
  for (const auto machine : readers_.machines) {
    move_to(index_of(machine));
    run(model_.machines[machine]);
  }
  move_to(model_.machines.size());
  observe();
  for (const auto state : context.first(machine_count)) effects_.states.push_back(read(state));
  // An assumption that cannot be evaluated is an error, not a refusal, and so their order matters.
  if (std::ranges::any_of(model_.assumptions, [&](const Condition& assumption) {
        return model_.expressions[assumption.expr].traits.may_divide_by_zero;
      }))
    effects_.refused = folder_.truth(false);
  return std::move(effects_);
}

void EffectFinder::move_to(std::size_t place) {
  place_ = place;
  ++version_;
}

void EffectFinder::write(VariableId variable, ExprId term) {
  written_[variable] = {term, place_};
  ++version_;
}

ExprId EffectFinder::read(VariableId variable) {
  if (const auto found = assigned_.find(variable); found != assigned_.end()) return found->second;
  std::size_t unknown_since = 0;
  for (const auto writer : uses_.writers_of(variable))
    if (index_of(writer) < place_ && !readers_.machines.contains(writer)) unknown_since = index_of(writer) + 1;
  if (const auto found = written_.find(variable); found != written_.end() && found->second.place >= unknown_since)
    return found->second.term;
  if (unknown_since == 0 && model_.variables[variable].role == Role::Note) return folder_.number(0);
  const auto [symbol, added] = symbols_.try_emplace({slot_of(variable), unknown_since});
  if (added) symbol->second = unknown_value(variable);
  return symbol->second;
}

/// A limit that is only ever set to a few constants is one of those, however wide its type.
ExprId EffectFinder::unknown_value(VariableId variable) {
  constexpr std::size_t few = 16;
  const auto& declared = model_.variables[variable];
  const auto& settings = uses_.settings_of(variable);
  if (declared.type != integer_type || settings.empty() || settings.size() > few ||
      encoding_.roundings.contains(slot_of(variable)))
    return folder_.unknown(declared.type, declared.range);
  auto term = folder_.number(declared.initial);
  for (const auto setting : settings) {
    if (setting == declared.initial || !declared.range.contains(setting)) continue;
    const auto is_chosen = folder_.unknown(bool_type, any_truth);
    term = folder_.make(Op::If, is_chosen, folder_.number(setting), term);
  }
  return term;
}

ExprId EffectFinder::memory(const Node& owner) {
  const auto [symbol, added] = symbols_.try_emplace({slot_of(owner), 0});
  if (added)
    symbol->second =
        owner.op == Op::Prev ? folder_.unknown(owner.type, owner.range) : folder_.unknown(integer_type, {0, INT32_MAX});
  return symbol->second;
}

ExprId EffectFinder::value(ExprId id) {
  auto& known = values_[id];
  if (known.version != version_) known = {version_, translate(id)};
  return known.term;
}

ExprId EffectFinder::translate(ExprId id) {
  const auto& node = model_.expressions.nodes()[id];
  if (node.range.is_single()) return folder_.constant(node.type, node.range.low);
  if (node.op == Op::Read) return read(static_cast<VariableId>(node.value));
  if (node.op == Op::Prev) return memory(node);
  if (const auto bit = bit_of_note(node)) return *bit;
  const auto a = value(node.operand[0]);
  if (node.op == Op::Named || node.op == Op::Atom) return a;
  if ((node.op == Op::And || node.op == Op::Or) && a == folder_.truth(node.op == Op::Or)) return a;
  const auto b = node.arity > 1 ? value(node.operand[1]) : a;
  if (node.op == Op::Held) return both(a, folder_.make(Op::GreaterEqual, memory(node), b));
  return folder_.make(node.op, a, b, node.arity > 2 ? value(node.operand[2]) : a);
}

ExprId EffectFinder::fails(ExprId id) {
  const auto& node = model_.expressions.nodes()[id];
  auto result = folder_.truth(false);
  if (!node.traits.may_divide_by_zero || node.op == Op::Prev) return result;
  auto& known = failures_[id];
  if (known.version == version_) return known.term;
  for (std::size_t i = 0; i < node.arity; ++i) {
    auto failure = fails(node.operand[i]);
    const bool needs_true =
        i == 1 && (node.op == Op::And || node.op == Op::Implies || node.op == Op::Held || node.op == Op::If);
    const bool needs_false = i == 2 || (i == 1 && node.op == Op::Or);
    if (needs_true) failure = both(value(node.operand[0]), failure);
    if (needs_false) failure = both(folder_.make(Op::Not, value(node.operand[0])), failure);
    result = folder_.make(Op::Or, result, failure);
  }
  if (node.op == Op::Divide || node.op == Op::Modulo) {
    const auto divisor = value(node.operand[1]);
    result = folder_.make(Op::Or, result, folder_.make(Op::Equal, divisor, folder_.number(0)));
  }
  known = {version_, result};
  return result;
}

/// Whether `when` holds must follow from the other effects.
void EffectFinder::note_effect(ExprId when, ExprId term) {
  if (folder_.reads_input(term))
    effects_.others.push_back(folder_.make(Op::If, when, term, folder_.constant(folder_[term].type, 0)));
}

void EffectFinder::note_stored(ExprId when, ExprId term, Slot slot) {
  const auto rounding = encoding_.roundings.find(slot);
  if (rounding == encoding_.roundings.end()) {
    note_effect(when, term);
    return;
  }
  for (const auto floor : rounding->second.floors | std::views::drop(1))
    note_effect(when, folder_.make(Op::GreaterEqual, term, folder_.number(floor)));
}

/// A note is a sum with a term `if c then 2^n else 0` for each of its bits, which are easier to tell apart one by one.
void EffectFinder::take_note(VariableId note, ExprId word, ExprId when) {
  const auto& x = model_.expressions;
  for (std::vector pending{word}; !pending.empty();) {
    const auto part = pending.back();
    const auto node = x[part];
    pending.pop_back();
    if (node.op == Op::Add)
      pending.insert(pending.end(), {node.operand[1], node.operand[0]});
    else if (node.op == Op::If && x[node.operand[1]].op == Op::Constant && x.constant_value(node.operand[2]) == 0)
      effects_.others.push_back(bits_[{note, x[node.operand[1]].value}] = both(when, value(node.operand[0])));
    else
      note_effect(when, value(part));
  }
  if (is_read_.contains(note)) write(note, folder_.make(Op::If, when, value(word), folder_.number(0)));
}

/// `note / 2^n mod 2` depends on none of the note's other bits.
std::optional<ExprId> EffectFinder::bit_of_note(const Node& node) {
  const auto& x = model_.expressions;
  if (node.op != Op::Modulo || x.constant_value(node.operand[1]) != 2) return std::nullopt;
  const auto quotient = x[node.operand[0]];
  if (quotient.op != Op::Divide || x[quotient.operand[0]].op != Op::Read) return std::nullopt;
  const auto bit = bits_.find(
      {static_cast<VariableId>(x[quotient.operand[0]].value), x.constant_value(quotient.operand[1]).value_or(0)});
  if (bit == bits_.end()) return std::nullopt;
  return folder_.make(Op::If, bit->second, folder_.number(1), folder_.number(0));
}

void EffectFinder::assume() {
  for (const auto& [use, expr, output] : readers_.roots) {
    if (use != Readers::Use::Assumption) break;
    const auto holds = value(expr);
    note_effect(folder_.truth(true), holds);
    note_effect(folder_.truth(true), fails(expr));
    effects_.refused = folder_.make(Op::Or, effects_.refused, folder_.make(Op::Not, holds));
  }
}

void EffectFinder::run(const Machine& machine) {
  struct Candidate {
    MoveId move;
    ExprId is_enabled;
    ExprId is_taken;
  };
  std::vector<Candidate> candidates;
  std::vector<std::pair<StateId, ExprId>> sources;
  const auto current = read(machine.state);
  for (auto number = folder_[current].range.low; number <= folder_[current].range.high; ++number) {
    const auto state = static_cast<StateId>(number);
    const auto is_here = sources.emplace_back(state, folder_.make(Op::Equal, current, folder_.number(number))).second;
    auto is_reached = is_here;
    for (const auto move : machine.states[state].moves) {
      if (is_reached == folder_.truth(false)) break;
      const auto guard = machine.transitions[machine.moves[move].transition].guard;
      note_effect(is_reached, fails(guard));
      const auto holds = value(guard);
      candidates.push_back({move, both(is_here, holds), both(is_reached, holds)});
      is_reached = both(is_reached, folder_.make(Op::Not, holds));
    }
    if (machine.is_table && !machine.states[state].moves.empty())
      effects_.refused = folder_.make(Op::Or, effects_.refused, is_reached);
  }
  auto chosen = folder_.number(0);
  for (const auto& candidate : std::views::reverse(candidates))
    chosen = folder_.make(Op::If, candidate.is_enabled, folder_.number(move_value(candidate.move)), chosen);
  note_effect(folder_.truth(true), chosen);
  write(machine.move, chosen);
  for (const auto& [state, is_here] : sources)
    for (const auto& note : machine.states[state].notes)
      if (note.value) take_note(note.target, *note.value, is_here);
  Values merged;
  for (const auto& [move, is_enabled, is_taken] : candidates)
    if (is_taken != folder_.truth(false))
      take(machine, machine.transitions[machine.moves[move].transition], is_taken, merged);
  for (const auto& [variable, term] : merged) write(variable, term);
}

/// `merged` holds what each variable is after the transitions considered so far.
void EffectFinder::take(const Machine& machine, const Transition& transition, ExprId when, Values& merged) {
  const auto run_actions = [&](const std::vector<Action>& actions) {
    for (const auto& action : actions)
      if (action.value) assign(action.target, *action.value, when);
  };
  run_actions(transition.actions);
  if (transition.target) {
    assigned_[machine.state] = folder_.number(static_cast<Value>(*transition.target));
    if (!transition.keeps_time) assigned_[machine.elapsed] = folder_.number(0);
    ++version_;
    if (!transition.skips_entry) run_actions(machine.states[*transition.target].entry);
  }
  ++version_;
  for (const auto& [variable, term] : std::exchange(assigned_, {})) {
    const auto [entry, added] = merged.try_emplace(variable);
    entry->second = folder_.make(Op::If, when, term, added ? read(variable) : entry->second);
  }
}

void EffectFinder::assign(VariableId target, ExprId expr, ExprId when) {
  if (!model_.expressions.nodes()[expr].traits.varies && !is_read_.contains(target)) return;
  note_effect(when, fails(expr));
  auto term = value(expr);
  if (const auto range = model_.variables[target].range; !range.contains(folder_[term].range)) {
    const auto low = folder_.number(range.low);
    const auto high = folder_.number(range.high);
    const auto is_low = folder_.make(Op::Less, term, low);
    note_effect(when, folder_.make(Op::Or, is_low, folder_.make(Op::Greater, term, high)));
    // What follows a range error does not count, but it must not overflow.
    term = folder_.make(Op::Min, folder_.make(Op::Max, term, low), high);
  }
  if (!encoding_.keeps(target)) return;
  note_stored(when, term, slot_of(target));
  if (!is_read_.contains(target)) return;
  assigned_[target] = term;
  ++version_;
}

void EffectFinder::observe() {
  const auto always = folder_.truth(true);
  for (const auto& [use, expr, output] : readers_.roots) {
    if (use == Readers::Use::Checked) note_effect(always, fails(expr));
    if (use == Readers::Use::Probe) note_effect(always, value(expr));
    if (use == Readers::Use::Output) assign(output, expr, always);
    if (use != Readers::Use::Memory) continue;
    const auto owner = model_.expressions[expr];
    note_effect(always, fails(owner.operand[0]));
    note_stored(always, value(owner.operand[0]), slot_of(owner));
  }
  assigned_.clear();
}

} // namespace trapline

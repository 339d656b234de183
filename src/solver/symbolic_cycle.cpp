#include "solver/steadiness.hpp"
#include "solver/symbolic_model.hpp"

#include <map>

namespace trapline {

/// Follows Interpreter::Cycle step by step, taking every branch under its condition.
class SymbolicModel::Run {
public:
  Run(const SymbolicModel& symbolic, const TermRow& before, const TermRow& inputs, LastCycle* last)
      : symbolic_(symbolic), model_(symbolic.model()), x_(model_.expressions), z3_(symbolic.session_.z3()),
        yes_(z3_.bool_val(true)), no_(z3_.bool_val(false)), last_cycle_(last), values_(model_.variables.size()),
        cases_(model_.variables.size()),
        first_(
            z3_, x_, [this](ExprId id) { return leaf(id).first; }, [this](ExprId id) { return case_tested(id); }),
        last_(
            z3_, x_, [this](ExprId id) { return leaf(id).last; },
            [this](ExprId id) {
              return drifts(id) && x_[id].type != bool_type ? std::nullopt : std::optional(first_.value(id));
            }) {
    if (last != nullptr)
      steadiness_.emplace(z3_, x_, last->drifting, first_, last_, [this](ExprId id) { return leaf(id).last; });
    load(before, inputs);
  }

  /// Whether the inputs pass. If reading the assumptions fails, the cycle fails whether or not they do.
  Term read_assumptions() {
    auto passes = yes_;
    for (const auto& assumption : model_.assumptions) passes = both(passes, checked(assumption.expr, passes).first);
    for (const auto& machine : model_.machines) {
      if (!machine.is_table) continue;
      std::vector<Term> ways_on;
      const auto taken = choose_move(machine, passes);
      ways_on.assign(taken.begin() + 1, taken.end());
      for (const auto state : machine.states.ids())
        if (machine.states[state].moves.empty()) ways_on.push_back(cases_[machine.state][index_of(state)]);
      passes = both(passes, any_of(z3_, ways_on));
    }
    return passes;
  }

  Term take_failures() { return any_of(z3_, std::exchange(failures_, {})); }

  SymbolicCycle step() {
    const auto passes = read_assumptions();
    const auto fails_early = take_failures();
    for (const auto note : model_.notes)
      if (symbolic_.reads(note)) values_[note] = Pair(constant_term(z3_, model_.variables[note].type, 0));
    forget();
    for (const auto& machine : model_.machines) run(machine);
    auto probes = observe();
    auto after = remember();
    const auto fails = either(fails_early, both(passes, take_failures()));
    return {std::move(after), both(passes, negation(fails)), fails, std::move(probes)};
  }

private:
  /// A value in this cycle, and in the last one of a stretch. Without a stretch they are the same.
  struct Pair {
    Pair(const Term& in_first, const Term& in_last) : first(in_first), last(in_last) {}
    explicit Pair(const Term& in_both) : Pair(in_both, in_both) {}
    Term first;
    Term last;
  };
  using Changes = std::map<VariableId, Pair>;

  static Pair choose(const Term& condition, const Pair& if_true, const Pair& if_false) {
    return {choice(condition, if_true.first, if_false.first), choice(condition, if_true.last, if_false.last)};
  }
  Pair plus_one(const Pair& count) {
    return {add_to_count(count.first, z3_.int_val(1)), add_to_count(count.last, z3_.int_val(1))};
  }
  bool drifts(ExprId id) const { return last_cycle_ != nullptr && last_cycle_->drifting.contains(id); }

  void load(const TermRow& before, const TermRow& inputs) {
    auto has_started = no_;
    for (std::size_t i = 0; i < before.size(); ++i) {
      const Pair value(before[i], (last_cycle_ != nullptr ? last_cycle_->before : before)[i]);
      switch (const auto& cell = symbolic_.cells_[i]; cell.holds) {
      case Cell::Holds::Variable: values_[cell.variable] = value; break;
      case Cell::Holds::Elapsed: values_[cell.variable] = plus_one(value); break;
      case Cell::Holds::Prev:
      case Cell::Holds::Held: memories_.emplace(x_[cell.owner].value, value); break;
      case Cell::Holds::State: cases_[cell.variable].push_back(value.first); break;
      case Cell::Holds::Started: has_started = value.first;
      }
    }
    for (const auto& machine : model_.machines) {
      if (!machine.moves.empty()) continue;
      cases_[machine.state].assign(machine.states.size(), no_);
      cases_[machine.state][index_of(model_.variables[machine.state].initial)] = yes_;
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Pair input(inputs[i], (last_cycle_ != nullptr ? last_cycle_->inputs : inputs)[i]);
      auto& value = values_[model_.inputs[i]];
      value = value ? choose(has_started, *value, input) : input;
    }
  }

  Pair value_of(VariableId variable) {
    if (const auto& value = values_[variable]) return *value;
    const auto& cases = cases_[variable];
    if (cases.empty()) throw SolverGaveUp("it reads what an earlier cycle left behind");
    Term number = z3_.int_val(0);
    for (Value value = 1; value < std::ssize(cases); ++value)
      number = choice(cases[index_of(value)], z3_.int_val(value), number);
    return Pair(number);
  }

  Pair leaf(ExprId id) {
    const auto node = x_[id];
    return node.op == Op::Read ? value_of(static_cast<VariableId>(node.value)) : memories_.at(node.value);
  }

  /// A state or a move that is compared with a constant needs no number.
  std::optional<Term> case_tested(ExprId id) {
    const auto node = x_[id];
    if (node.op != Op::Equal && node.op != Op::NotEqual) return std::nullopt;
    const auto left = x_[node.operand[0]];
    const auto right = x_[node.operand[1]];
    if (left.op != Op::Read || right.op != Op::Constant) return std::nullopt;
    const auto& cases = cases_[static_cast<VariableId>(left.value)];
    if (right.value < 0 || right.value >= std::ssize(cases)) return std::nullopt;
    return node.op == Op::Equal ? cases[index_of(right.value)] : negation(cases[index_of(right.value)]);
  }

  void forget() {
    first_.forget();
    last_.forget();
    if (steadiness_) steadiness_->forget();
  }

  Pair evaluate(ExprId id, const Term& when) {
    const auto value = first_.value(id);
    if (!steadiness_ || !drifts(id)) return Pair(value);
    last_cycle_->needs.push_back(either(negation(when), steadiness_->of(id)));
    return {value, last_.value(id)};
  }

  Pair checked(ExprId id, const Term& when) {
    if (x_[id].traits.may_divide_by_zero) failures_.push_back(both(when, first_.fails(id)));
    return evaluate(id, when);
  }

  Pair checked_for(VariableId target, ExprId id, const Term& when) {
    auto value = checked(id, when);
    const auto& variable = model_.variables[target];
    if (variable.range.contains(x_[id].range)) return value;
    const auto fits = [&](const Term& term) {
      return term.is_bool() ? compare(Op::Equal, term, z3_.bool_val(variable.range.low != 0))
                            : is_within(term, variable.range);
    };
    failures_.push_back(both(when, negation(fits(value.first))));
    if (drifts(id)) last_cycle_->needs.push_back(either(negation(when), fits(value.last)));
    return value;
  }

  /// For each value of the move variable, whether it gets it.
  std::vector<Term> choose_move(const Machine& machine, const Term& when) {
    std::vector taken(machine.moves.size() + 1, no_);
    std::vector<Term> rests;
    for (const auto state : machine.states.ids()) {
      auto is_open = cases_[machine.state][index_of(state)];
      for (const auto move : machine.states[state].moves) {
        if (is_open.is_false()) break;
        const auto guard =
            checked(machine.transitions[machine.moves[move].transition].guard, both(when, is_open)).first;
        auto& is_taken = taken[index_of(move_value(move))];
        is_taken = either(is_taken, both(is_open, guard));
        is_open = both(is_open, negation(guard));
      }
      rests.push_back(is_open);
    }
    taken[0] = any_of(z3_, rests);
    return taken;
  }

  /// One of several branches that exclude each other. Each starts from the same values, and adds to `changes`.
  void run_branch(const std::vector<Action>& actions, const Term& when, bool are_notes, Changes& changes) {
    if (when.is_false()) return;
    Changes earlier;
    for (const auto& [target, expr, where] : actions) {
      if (!expr || (are_notes && !symbolic_.reads(target))) continue;
      if (!symbolic_.reads(target) && !x_[*expr].traits.may_divide_by_zero &&
          model_.variables[target].range.contains(x_[*expr].range))
        continue;
      const auto value = are_notes ? evaluate(*expr, when) : checked_for(target, *expr, when);
      if (!symbolic_.reads(target)) continue;
      earlier.emplace(target, value_of(target));
      assign(target, value);
    }
    for (const auto& [target, old] : earlier) {
      auto& merged = changes.try_emplace(target, old).first->second;
      merged = choose(when, value_of(target), merged);
      assign(target, old);
    }
  }

  void assign(VariableId target, const Pair& value) {
    const auto type = model_.variables[target].type;
    // A note may hold a condition as a number.
    const auto fitted = [&](const Term& term) {
      if (term.is_bool() == (type == bool_type)) return term;
      if (!term.is_bool()) throw SolverGaveUp("a condition is given a number");
      return choice(term, z3_.int_val(1), z3_.int_val(0));
    };
    values_[target] = Pair{fitted(value.first), fitted(value.last)};
    forget();
  }

  void apply(Changes& changes) {
    for (const auto& [target, value] : std::exchange(changes, {})) assign(target, value);
  }

  void run(const Machine& machine) {
    const auto taken = cases_[machine.move] = choose_move(machine, yes_);
    Changes changes;
    for (const auto state : machine.states.ids())
      run_branch(machine.states[state].notes, cases_[machine.state][index_of(state)], true, changes);
    apply(changes);
    if (machine.moves.empty()) return;

    Indexed<TransitionId, std::vector<Term>> firings(machine.transitions.size());
    Indexed<StateId, std::vector<Term>> departures(machine.states.size());
    auto arrivals = departures;
    auto entries = departures;
    std::vector<Term> resets;
    for (const auto move : machine.moves.ids()) {
      const auto [id, source] = machine.moves[move];
      const auto& is_taken = firings[id].emplace_back(taken[index_of(move_value(move))]);
      const auto& transition = machine.transitions[id];
      if (!transition.target) continue;
      departures[source].push_back(is_taken);
      arrivals[*transition.target].push_back(is_taken);
      if (!transition.skips_entry) entries[*transition.target].push_back(is_taken);
      if (transition.keeps_time) continue;
      resets.push_back(is_taken);
      // A state that is entered again in every cycle of a stretch must start it as it goes on.
      if (last_cycle_ != nullptr && !last_cycle_->is_one_of_two && source == *transition.target &&
          symbolic_.reads(machine.elapsed))
        last_cycle_->needs.push_back(
            either(negation(is_taken), compare_counts(Op::LessEqual, value_of(machine.elapsed).first, z3_.int_val(1))));
    }
    for (const auto id : machine.transitions.ids())
      if (!machine.transitions[id].actions.empty())
        run_branch(machine.transitions[id].actions, any_of(z3_, firings[id]), false, changes);
    apply(changes);

    for (const auto state : machine.states.ids()) {
      auto& is_in = cases_[machine.state][index_of(state)];
      arrivals[state].push_back(both(is_in, negation(any_of(z3_, departures[state]))));
      is_in = any_of(z3_, arrivals[state]);
    }
    if (auto& elapsed = values_[machine.elapsed]) elapsed = choose(any_of(z3_, resets), Pair(z3_.int_val(0)), *elapsed);
    forget();
    for (const auto state : machine.states.ids())
      if (!machine.states[state].entry.empty())
        run_branch(machine.states[state].entry, any_of(z3_, entries[state]), false, changes);
    apply(changes);
  }

  std::vector<Term> observe() {
    for (const auto output : model_.outputs) {
      const auto& variable = model_.variables[output];
      if (!variable.definition) continue;
      if (symbolic_.reads(output))
        assign(output, checked_for(output, *variable.definition, yes_));
      else if (!variable.range.contains(x_[*variable.definition].range))
        checked_for(output, *variable.definition, yes_);
      else
        failures_.push_back(first_.fails(*variable.definition));
    }
    for (const auto* conditions : {&model_.risky_conditions, &model_.failsafe_conditions, &model_.watched})
      for (const auto& condition : *conditions) failures_.push_back(first_.fails(condition.expr));
    std::vector<Term> probes;
    for (const auto probe : symbolic_.interpreter_.probes()) {
      probes.push_back(first_.value(probe));
      if (steadiness_) last_cycle_->steady_probes.push_back(steadiness_->of(probe));
    }
    return probes;
  }

  Pair next_value(const Cell& cell) {
    if (cell.holds == Cell::Holds::Started) return Pair(yes_);
    if (cell.holds == Cell::Holds::State) return Pair(cases_[cell.variable][index_of(cell.state)]);
    if (cell.holds == Cell::Holds::Variable || cell.holds == Cell::Holds::Elapsed) return value_of(cell.variable);
    const auto node = x_[cell.owner];
    const auto now = symbolic_.checked_memories_.contains(node.value) ? checked(node.operand[0], yes_)
                                                                      : evaluate(node.operand[0], yes_);
    return node.op == Op::Prev ? now : choose(now.first, plus_one(leaf(cell.owner)), Pair(z3_.int_val(0)));
  }

  TermRow remember() {
    TermRow after;
    for (const auto& cell : symbolic_.cells_) {
      const auto value = next_value(cell);
      after.push_back(value.first);
      if (last_cycle_ != nullptr) last_cycle_->after.push_back(value.last);
    }
    return after;
  }

  const SymbolicModel& symbolic_;
  const Model& model_;
  const Expressions& x_;
  z3::context& z3_;
  Term yes_;
  Term no_;
  LastCycle* last_cycle_;
  Indexed<VariableId, std::optional<Pair>> values_;
  Indexed<VariableId, std::vector<Term>> cases_; ///< For a state or move variable, whether it has each value.
  std::unordered_map<Value, Pair> memories_;
  std::vector<Term> failures_;
  Terms first_;
  Terms last_;
  std::optional<Steadiness> steadiness_;
};

SymbolicCycle SymbolicModel::step(const TermRow& before, const TermRow& inputs, LastCycle* last) const {
  session_.throw_if_stopped();
  return Run(*this, before, inputs, last).step();
}

Term SymbolicModel::refuses(const TermRow& before, const TermRow& inputs) const {
  Run run(*this, before, inputs, nullptr);
  const auto passes = run.read_assumptions();
  return negation(either(passes, run.take_failures()));
}

} // namespace trapline

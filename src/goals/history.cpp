#include "goals/sequences.hpp"
#include "model/printer.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

class HistoryFinder {
public:
  HistoryFinder(MistakeBook& book, MachineId id)
      : book_(book), model_(book.model), x_(model_.expressions), write_(model_), id_(id),
        machine_(model_.machines[id]) {}

  void add_goals() {
    for (const auto move : machine_.moves.ids()) collect_uses(move);
    for (const auto state : machine_.states.ids()) add_ignored_inputs(state);
    add_kept_variables();
    add_settings();
    for (const auto& use : uses_) {
      for (const auto state : machine_.states.ids()) add_remembered_input(use, state);
      if (use.level) add_fresh_edge(use, *use.level);
    }
  }

private:
  /// An edge or a condition on inputs, in the guard of a move.
  struct Use {
    MoveId move;
    Part part;
    std::optional<ExprId> level; ///< If it is an edge.
  };

  const Transition& transition_of(MoveId move) const { return machine_.transitions[machine_.moves[move].transition]; }
  std::string name_of_state(StateId state) const {
    return fmt::format("{}.{}", machine_.name, model_.state_name(machine_, state));
  }
  std::string id_for(StateId state, std::string_view what, std::string_view text) const {
    return fmt::format("{}/{}/{}-{}", machine_.name, model_.state_name(machine_, state), what, tag_of(text));
  }

  void collect_uses(MoveId move) {
    std::set<ExprId> inside_others;
    for (const auto& part : parts_of(model_, transition_of(move).guard)) {
      const auto level = level_after_edge(x_, part.expr);
      const bool is_whole = level || is_simple_condition(x_, part.expr);
      if (!is_whole || inside_others.contains(part.expr)) continue;
      if (level || write_.is_about_inputs(part.expr)) uses_.push_back({move, part, level});
      for (const auto inner : x_.reachable(std::array{part.expr})) inside_others.insert(inner);
    }
  }

  bool waits(const Use& use) const {
    return std::ranges::count(variables_read(x_, transition_of(use.move).guard), machine_.elapsed) > 0;
  }

  bool reads(StateId state, ExprId condition) const {
    return std::ranges::any_of(
        uses_, [&](const Use& use) { return machine_.moves[use.move].source == state && use.part.expr == condition; });
  }

  /// The mistake is to react in this state as another state does.
  void add_ignored_inputs(StateId state) {
    std::set<std::pair<ExprId, std::optional<StateId>>> tried;
    const auto add = [&](Transition transition, ExprId guard) {
      transition.guard = guard;
      if ((!transition.target && transition.actions.empty()) || !tried.insert({guard, transition.target}).second)
        return;
      const auto text = to_text(model_, guard);
      const auto reaction =
          transition.target ? "go to " + model_.state_name(machine_, *transition.target) : "act as other states do";
      book_.add_goal(GoalKind::History, id_for(state, "ignores", text + reaction),
                     fmt::format("{} ignores '{}', and does not {}", name_of_state(state), text, reaction),
                     book_.with_extra_transition(id_, state, transition));
    };
    const auto initial = static_cast<StateId>(model_.variables[machine_.state].initial);
    for (const auto& use : uses_) {
      const auto& transition = transition_of(use.move);
      const auto& own = machine_.states[state].moves;
      if (std::ranges::any_of(
              own, [&](MoveId move) { return machine_.moves[move].transition == machine_.moves[use.move].transition; }))
        continue;
      if (transition.target != state && !waits(use)) add(transition, transition.guard);
      if (reads(state, use.part.expr)) continue;
      for (const auto condition : {use.part.expr, x_.negation(use.part.expr)}) {
        if (condition != use.part.expr &&
            (use.level || x_[x_[use.part.expr].operand[0]].type.kind == Kind::Enumeration))
          continue;
        if (transition.target != state) add(transition, condition);
        if (state != initial) add({.target = initial}, condition);
      }
    }
  }

  /// The mistake is to reset a variable on a transition that should leave it alone.
  void add_kept_variables() {
    std::set<std::pair<VariableId, ExprId>> resets;
    for_each_action(machine_, [&](const Action& action) {
      const auto& variable = model_.variables[action.target];
      if (action.value && variable.role == Role::Var && x_.constant_value(*action.value) == variable.initial)
        resets.emplace(action.target, x_.constant(variable.type, variable.initial));
    });
    for (const auto& [variable, value] : resets) {
      const auto assigns = [&, target = variable](const std::vector<Action>& actions) {
        return std::ranges::count(actions, target, &Action::target) > 0;
      };
      for (const auto id : machine_.transitions.ids()) {
        const auto& transition = machine_.transitions[id];
        if (assigns(transition.actions) || (transition.target && assigns(machine_.states[*transition.target].entry)))
          continue;
        const auto moves = book_.moves_of(id_, id);
        const auto name = model_.variables[variable].name;
        const Action reset{variable, value};
        book_.add_goal(GoalKind::History, fmt::format("{}/keeps-{}", book_.id_of(id_, moves[0]), name),
                       fmt::format("{} does not reset '{}'", book_.text_of(id_, moves), name),
                       book_.with_effect(
                           id_, moves, [&](Transition& changed) { changed.actions.push_back(reset); },
                           x_.make(Op::NotEqual, {model_.read(variable), value})));
      }
    }
  }

  /// Where a setting picks an output's value in one state, a program may let it do so in others. So each state is tried
  /// under both values, with the mistake of leaving it at once.
  void add_settings() {
    std::set<VariableId> settings;
    for_each_action(machine_, [&](const Action& action) {
      for (const auto id : action.value ? variables_read(x_, *action.value) : std::vector<VariableId>())
        if (model_.variables[id].role == Role::FixedInput && model_.variables[id].type == bool_type)
          settings.insert(id);
    });
    for (const auto setting : machine_.states.size() > 1 ? settings : std::set<VariableId>()) {
      for (const auto state : machine_.states.ids()) {
        for (const auto condition : {model_.read(setting), x_.negation(model_.read(setting))}) {
          const auto text = to_text(model_, condition);
          const auto elsewhere = static_cast<StateId>(index_of(state) == 0 ? 1 : 0);
          book_.add_goal(GoalKind::History, id_for(state, "with", text),
                         fmt::format("{} works with the setting '{}'", name_of_state(state), text),
                         book_.with_extra_transition(id_, state, {.guard = condition, .target = elsewhere}, true));
        }
      }
    }
  }

  /// How many transitions the diagram needs from this state to each.
  const Indexed<StateId, std::size_t>& distances_from(StateId start) {
    const auto [entry, added] = distances_.try_emplace(start, machine_.states.size(), machine_.states.size());
    auto& distances = entry->second;
    distances[start] = 0;
    std::vector queue{start};
    for (std::size_t at = 0; added && at < queue.size(); ++at) {
      for (const auto move : machine_.states[queue[at]].moves) {
        const auto next = machine_.destination(move);
        if (distances[next] > distances[queue[at]] + 1) distances[queue.emplace_back(next)] = distances[queue[at]] + 1;
      }
    }
    return distances;
  }

  ExprId on_shortest_way(StateId from, StateId to) {
    auto result = write_.in(id_, from);
    for (const auto state : machine_.states.ids())
      if (state != from && distances_from(from)[state] + distances_from(state)[to] == distances_from(from)[to])
        result = x_.either(result, write_.in(id_, state));
    return x_.make(Op::Atom, {result});
  }

  MistakeId stuck(const Use& use, bool truth) {
    return book_.with_guard(id_, {use.move}, use.part.replaced(x_.truth(truth)));
  }

  /// The mistake is to remember the input until the guard reads it.
  void add_remembered_input(const Use& use, StateId state) {
    const auto source = machine_.moves[use.move].source;
    const auto node = x_[use.part.expr];
    const bool is_event = use.level || (node.op == Op::Equal && x_[node.operand[0]].type.kind == Kind::Enumeration);
    if (reads(state, use.part.expr) && (!is_event || state != source)) return;
    // Where the guard also waits, the input is tried during that wait only, which saves a wait for each other state.
    if ((!is_event && node.op != Op::Read) || (waits(use) && state != source)) return;
    const auto mistake = stuck(use, true);
    const auto matters = book_.cued(mistake);
    const auto not_taken = x_.negation(write_.takes(id_, use.move));
    const auto given = x_.both(x_.make(Op::Atom, {use.part.expr}), x_.both(write_.in(id_, state), not_taken));
    const auto add = [&](const char* what, const char* how, ExprId situation) {
      book_.add_goal(GoalKind::History, id_for(state, what, use.part.text + book_.id_of(id_, use.move)),
                     fmt::format("'{}' in {}{} does not count later for {}", use.part.text, name_of_state(state), how,
                                 book_.text_of(id_, use.move)),
                     mistake, situation);
    };
    // On a detour, a program has many chances to forget.
    const auto going_straight = x_.both(not_taken, on_shortest_way(state, source));
    add("forgets", "", write_.sometime({write_.in(id_, state), given, write_.until(going_straight, matters)}));
    if (!use.level) return;
    const auto level = x_.make(Op::Atom, {*use.level});
    const auto held_until_it_matters = write_.in_a_row({given, write_.until(level, x_.both(level, matters))});
    add("held", ", with the level still held,", x_.make(Op::Eventually, {held_until_it_matters}));
    if (state == source) return;
    // An edge detector that only runs in the source state last saw the other level.
    const auto away = x_.negation(write_.in(id_, source));
    add("stale", ", after leaving the state without it,",
        write_.sometime({write_.in(id_, source),
                         x_.both(x_.both(away, x_.negation(level)), write_.until(away, held_until_it_matters))}));
  }

  /// The same detector would miss an edge in the first cycle back.
  void add_fresh_edge(const Use& use, ExprId level_after) {
    const auto source = machine_.moves[use.move].source;
    const auto level = x_.make(Op::Atom, {level_after});
    const auto inside = write_.in(id_, source);
    const auto away = x_.negation(inside);
    const auto mistake = stuck(use, false);
    book_.add_goal(GoalKind::History, id_for(source, "fresh", use.part.text + book_.id_of(id_, use.move)),
                   fmt::format("'{}' counts in the first cycle back in {}, for {}", use.part.text,
                               name_of_state(source), book_.text_of(id_, use.move)),
                   mistake,
                   write_.sometime({inside, x_.both(away, level),
                                    write_.until(away, write_.in_a_row({inside, book_.cued(mistake)}))}));
  }

  MistakeBook& book_;
  Model& model_;
  Expressions& x_;
  Sequences write_;
  MachineId id_;
  const Machine& machine_;
  std::vector<Use> uses_;
  std::map<StateId, Indexed<StateId, std::size_t>> distances_;
};

} // namespace

void add_history_goals(MistakeBook& book) {
  for (const auto machine : book.model.machines.ids())
    if (!book.model.machines[machine].is_table) HistoryFinder(book, machine).add_goals();
}

} // namespace trapline

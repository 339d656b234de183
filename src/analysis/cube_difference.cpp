#include "analysis/cube_difference.hpp"

#include "model/printer.hpp"
#include "syntax/cube.hpp"

#include <map>
#include <set>

namespace trapline {
namespace {

class RowComparer {
public:
  explicit RowComparer(const Model& model)
      : model_(model), machine_(*model.machines.begin()),
        initial_(static_cast<StateId>(model.variables[machine_.state].initial)) {
    for (const auto move : machine_.moves.ids()) effects_.add(effect_of(row(move), machine_.moves[move].source));
    for (std::vector pending{initial_}; !pending.empty();) {
      const auto state = pending.back();
      pending.pop_back();
      if (!reachable_.insert(state).second) continue;
      for (const auto& meeting : meetings(state, state)) pending.push_back(effects_[meeting.own].target);
    }
  }

  bool is_equivalent(const Mutation& mutation) {
    Changes changes;
    // Two copies in one state do alike until they come to a changed one, so the search starts at those.
    std::vector<Pair> pending;
    for (const auto& change : mutation.states) {
      if (!read_change(change, changes)) return false;
      if (reachable_.contains(change.state)) pending.emplace_back(change.state, change.state, nullptr);
    }
    // Each row sets every output, so no other starting value is ever seen.
    if (mutation.variable && mutation.variable->variable == machine_.state)
      pending.emplace_back(initial_, static_cast<StateId>(mutation.variable->initial), &initial_outputs_);
    std::set seen(pending.begin(), pending.end());
    for (std::size_t next = 0; next < pending.size(); ++next) {
      const auto [own_state, other_state, other_outputs] = pending[next];
      for (const auto& [own, other] : meetings(own_state, other_state)) {
        // A mutant with no row for the inputs stays as it is.
        Pair after{effects_[own].target, other_state, other_outputs};
        if (other) {
          const auto changed = changes.find(*other);
          const auto& effect = changed == changes.end() ? effects_[*other] : changed->second;
          after = {effects_[own].target, effect.target, &effect.outputs};
        }
        if (!is_within(*std::get<2>(after), effects_[own].outputs)) return false;
        if (std::get<0>(after) != std::get<1>(after) && seen.insert(after).second) pending.push_back(after);
      }
    }
    return true;
  }

private:
  struct Effect {
    StateId target;
    std::string outputs; ///< A cube.
  };
  using Changes = std::map<MoveId, Effect>;
  /// The model's state, the mutant's, and the mutant's outputs.
  using Pair = std::tuple<StateId, StateId, const std::string*>;
  /// For some inputs, one state takes `own` and the other takes `other`.
  struct Meeting {
    MoveId own;
    std::optional<MoveId> other;
  };

  const Transition& row(MoveId move) const { return machine_.transitions[machine_.moves[move].transition]; }

  Effect effect_of(const Transition& transition, StateId source) const {
    return {transition.target.value_or(source), output_cube(model_, transition)};
  }

  bool read_change(const Mutation::StateChange& change, Changes& changes) const {
    const auto sets_to_constant = [&](const Action& changed, const Action& original) {
      return changed.target == original.target &&
             (!changed.value || model_.expressions[*changed.value].op == Op::Constant);
    };
    return change.entry.empty() &&
           std::ranges::equal(change.rules, machine_.states[change.state].moves,
                              [&](const Mutation::Rule& rule, MoveId move) {
                                const auto* const changed = std::get_if<Transition>(&rule);
                                if (changed == nullptr) return std::get<MoveId>(rule) == move;
                                changes.emplace(move, effect_of(*changed, change.state));
                                return changed->guard == row(move).guard &&
                                       std::ranges::equal(changed->actions, row(move).actions, sets_to_constant);
                              });
  }

  const std::vector<Meeting>& meetings(StateId own_state, StateId other_state) {
    const auto [entry, added] = meetings_.try_emplace({own_state, other_state});
    if (!added) return entry->second;
    std::vector<std::string_view> earlier;
    for (const auto own : machine_.states[own_state].moves) {
      const auto& cube = row(own).cube;
      auto taken = earlier;
      for (const auto other : machine_.states[other_state].moves) {
        const auto common = intersection(cube, row(other).cube);
        if (!common) continue;
        if (!is_covered(*common, taken)) entry->second.push_back({own, other});
        taken.emplace_back(row(other).cube);
      }
      if (!is_covered(cube, taken)) entry->second.push_back({own, std::nullopt});
      earlier.emplace_back(cube);
    }
    return entry->second;
  }

  const Model& model_;
  const Machine& machine_;
  StateId initial_;
  std::string initial_outputs_ = std::string(model_.outputs.size(), '0');
  Indexed<MoveId, Effect> effects_;
  std::set<StateId> reachable_;
  std::map<std::pair<StateId, StateId>, std::vector<Meeting>> meetings_;
};

} // namespace

bool is_plain_cube_table(const Model& model) { return model.is_one_table() && model.machines.begin()->has_cubes; }

std::vector<bool> are_equivalent_by_rows(const Model& model, std::span<const Mutation* const> mutations) {
  RowComparer comparer(model);
  std::vector<bool> result;
  for (const auto* const mutation : mutations) result.push_back(comparer.is_equivalent(*mutation));
  return result;
}

} // namespace trapline

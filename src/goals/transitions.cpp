#include "goals/goal.hpp"
#include "model/printer.hpp"
#include "support/hash.hpp"
#include "syntax/cube.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::string move_id(const Model& model, const Machine& machine, const Move& move) {
  const auto& transition = machine.transitions[move.transition];
  const auto& source = model.state_name(machine, move.source);
  if (!transition.label.empty()) return fmt::format("{}/{}/{}", machine.name, transition.label, source);
  if (machine.has_cubes)
    return fmt::format("{}/{}->{}/{}", machine.name, source,
                       model.state_name(machine, transition.target.value_or(move.source)), transition.cube);
  const auto event = model.expressions[model.expressions[transition.guard].operand[1]];
  return fmt::format("{}/{}->{}/{}", machine.name, source,
                     transition.target ? model.state_name(machine, *transition.target) : "stay",
                     machine.is_table ? value_text(model, event.type, event.value)
                                      : sha256(to_text(model, transition.guard)).substr(0, 6));
}

/// Where rows overlap they all apply, so a row that is never the first to match is still taken with those that are.
Target taking(Model& model, const Machine& machine, MoveId move) {
  const Sighting sighting{machine.move, move_value(move)};
  if (!machine.has_cubes) return sighting;
  const auto& row = machine.transitions[machine.moves[move].transition];
  std::vector<MoveId> rivals;
  std::vector<std::string_view> cubes;
  for (const auto earlier : machine.states[machine.moves[move].source].moves) {
    if (earlier == move) break;
    const auto& cube = machine.transitions[machine.moves[earlier].transition].cube;
    if (!overlap(cube, row.cube)) continue;
    rivals.push_back(earlier);
    cubes.emplace_back(cube);
  }
  if (!is_covered(row.cube, cubes)) return sighting;
  auto& x = model.expressions;
  auto taken = x.truth(false);
  for (const auto rival : rivals) taken = x.either(taken, model.has_value(machine.move, move_value(rival)));
  return x.make(Op::Eventually, {x.make(Op::Atom, {x.both(taken, row.guard)})});
}

} // namespace

std::vector<std::string> move_ids(const Model& model, const Machine& machine) {
  std::vector<std::string> ids(machine.moves.size());
  for (const auto& state : machine.states) {
    std::unordered_map<std::string, int> uses;
    for (const auto move : state.moves) {
      auto& id = ids[index_of(move)] = move_id(model, machine, machine.moves[move]);
      if (const int use = ++uses[id]; use > 1) id += fmt::format("~{}", use);
    }
  }
  return ids;
}

std::vector<Goal> transition_goals(Model& model) {
  std::vector<Goal> goals;
  for (const auto& machine : model.machines) {
    const auto ids = move_ids(model, machine);
    for (const auto move : machine.moves.ids())
      goals.push_back({"transitions/" + ids[index_of(move)], GoalKind::Transitions,
                       fmt::format("{} takes {}", machine.name, move_text(model, machine, move)),
                       taking(model, machine, move)});
  }
  return goals;
}

} // namespace trapline

#pragma once

#include "goals/goal.hpp"
#include "model/decimals.hpp"
#include "transform/mutation.hpp"

#include <map>
#include <set>

namespace trapline {

enum class MistakeId : std::uint32_t {};

/// One bit of a note variable.
struct NoteBit {
  VariableId note;
  int bit;
};

/// Something that a cycle's label shows: a move, a note, or a probe.
using Cue = std::variant<Sighting, NoteBit, ExprId>;

/// A way in which an implementation might be wrong.
struct Mistake {
  Mutation mutation;
  /// The cycles in which it can first depart from the model.
  std::vector<Cue> cues;
  /// False if it can also depart at reset or in other cycles, so that the cues are only good places to look.
  bool cues_are_exact = true;
};

/// A goal that counts only once its mistake would have changed an output.
struct ObservedGoal {
  std::string id;
  GoalKind kind;
  std::string purpose;
  MistakeId mistake;
  /// If set, the mistake is made only from the cycle that completes this formula, which starts with `eventually`.
  std::optional<ExprId> situation;
  /// The situation is a long hold. Any other has a cue of the mistake in its last cycle, and names it nowhere else.
  bool needs_steady_inputs = false;
};

/// An expression with one part replaced.
struct Variation {
  ExprId changed;
  /// Like `changed`, but as if the part had been right until now, so it needs no timer of its own.
  ExprId for_one_cycle;
};

/// An expression of the model that could be got wrong.
struct Site {
  std::string id;
  std::string text; ///< "the guard of Drive: Stopped -> Running".
  ExprId expr;
  std::optional<std::pair<MachineId, MoveId>> guarded_move;
  std::optional<VariableId> assigned;
  std::function<MistakeId(const Variation&)> vary;
};

/// Collects goals with their mistakes, and adds to the model the notes that the cues read.
class MistakeBook {
public:
  /// Without `take_notes` the model is left alone, and the cues mean nothing.
  explicit MistakeBook(Model& subject, bool take_notes = true);

  Model& model;
  Indexed<MistakeId, Mistake> mistakes;
  std::vector<ObservedGoal> goals;

  /// The id gets the kind in front, and a number behind if it is taken.
  ObservedGoal& add_goal(GoalKind kind, const std::string& id, std::string purpose, MistakeId mistake,
                         std::optional<ExprId> situation = {});
  /// Call once, after the last goal has been added or erased. Returns the probes that their cues read.
  std::vector<ExprId> finish();

  /// Every guard, action and derived output outside imported machines. A transition with several sources has a guard
  /// for each, or one for all.
  std::vector<Site> sites(bool guard_for_each_source);
  MistakeId with_guard(MachineId machine, const std::vector<MoveId>& moves, const Variation& guard);
  /// `change` edits the transition, as taken from each of these sources. It makes no difference unless `only_if` holds.
  MistakeId with_effect(MachineId machine, const std::vector<MoveId>& moves,
                        const std::function<void(Transition&)>& change, std::optional<ExprId> only_if = {});
  /// `later` gets priority over `earlier`, which has the same source.
  MistakeId with_priority(MachineId machine, MoveId later, MoveId earlier);
  /// The state takes this transition when it has no other to take, or with `first`, before any other.
  MistakeId with_extra_transition(MachineId machine, StateId state, const Transition& transition, bool first = false);

  /// The goal's situation, if it ends with a cue of its mistake.
  std::optional<Occasion> occasion_of(const ObservedGoal& goal);
  /// True in a cycle that has one of the mistake's cues.
  ExprId cued(MistakeId mistake);
  const std::string& id_of(MachineId machine, MoveId move);
  /// "Drive: Stopped -> Running when closed".
  std::string text_of(MachineId machine, MoveId move) const;
  /// The same for all the moves of one transition.
  std::string text_of(MachineId machine, const std::vector<MoveId>& moves) const;
  std::vector<MoveId> moves_of(MachineId machine, TransitionId transition) const;

private:
  struct Notes {
    std::vector<VariableId> words;
    std::vector<ExprId> conditions;
    std::map<ExprId, std::size_t> positions;
  };

  Cue note(MachineId machine, StateId state, ExprId condition);
  void add_action_sites(MachineId machine, const std::vector<MoveId>& moves, std::optional<StateId> entered,
                        std::vector<Site>& sites);
  MistakeId with_action(MachineId machine, const std::vector<MoveId>& moves, std::optional<StateId> entered,
                        std::size_t index, const Variation& value);

  bool take_notes_;
  Indexed<MachineId, std::vector<std::string>> move_ids_;
  std::map<std::pair<MachineId, StateId>, Notes> notes_;
  std::map<std::tuple<MachineId, std::vector<MoveId>, ExprId>, MistakeId> guard_mistakes_;
  std::unordered_map<std::string, int> id_uses_;
  std::set<VariableId> left_open_;
};

/// A part of an expression, and the means to replace it.
struct Part {
  ExprId expr; ///< Behind any name.
  std::string text;
  std::function<Variation(ExprId replacement)> replaced;
  std::optional<Rounded> rounded;
};

/// Every part of an expression, outer ones first. What stands under `prev` and constant expressions are not opened.
std::vector<Part> parts_of(Model& model, ExprId expr);
/// A condition that varies and is not made of smaller ones.
bool is_simple_condition(const Expressions& expressions, ExprId part);
/// For `rise(e)` and `fall(e)`, the level that the edge leads to.
std::optional<ExprId> level_after_edge(const Expressions& expressions, ExprId part);
/// Six digits that stand for the text in an id.
std::string tag_of(std::string_view text);

void add_condition_goals(MistakeBook& book);
void add_boundary_goals(MistakeBook& book);
/// `hold` is how many cycles "long" is.
void add_timer_goals(MistakeBook& book, Value hold);
void add_target_goals(MistakeBook& book);
void add_history_goals(MistakeBook& book);
/// The purpose of each goal is the description of its mutant.
void add_mutant_goals(MistakeBook& book);

} // namespace trapline

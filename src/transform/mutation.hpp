#pragma once

#include "model/model.hpp"

#include <variant>

namespace trapline {

/// One small change to a model.
struct Mutation {
  /// A move that the state already has, or a new transition from it.
  using Rule = std::variant<MoveId, Transition>;

  struct StateChange {
    MachineId machine{};
    StateId state{};
    std::vector<Rule> rules; ///< In order of priority.
    std::vector<Action> entry;
  };
  struct VariableChange {
    VariableId variable{};
    Value initial = 0;
    std::optional<ExprId> definition;
  };

  std::vector<StateChange> states;
  std::optional<VariableChange> variable;

  /// The change to this state, which starts as a copy of what the model has.
  StateChange& change(const Model& model, MachineId machine, StateId state);
  /// The same for the transition of one move, from that source only.
  Transition& change(const Model& model, MachineId machine, MoveId move);
  /// The state variable of the machine that it changes, or else the variable.
  VariableId subject(const Model& model) const {
    return states.empty() ? variable.value_or(VariableChange{}).variable : model.machines[states[0].machine].state;
  }
  /// The expressions that it puts into the model.
  std::vector<ExprId> expressions() const;
};

/// The model with the change made. An assignment out of range is dropped and a division by zero gives 0, because the
/// wrong program that a mutant stands for would not stop there either.
Model mutated(const Model& model, const Mutation& mutation);

/// The model, and beside it a mutant that gets the same inputs. What cannot affect the comparison is left out.
struct Twins {
  Model model;
  ExprId differ; ///< "Eventually an output differs." The assumptions end each run there.
};
Twins make_twins(const Model& model, const Mutation& mutation);

/// A sequence of cycles, as a formula in which the condition `last` stands for the last of them and for no other.
struct Occasion {
  ExprId formula;
  ExprId last;
};
/// The same for a mutant that does as the model does until such a sequence ends. These twins have one more input than
/// the model, which says when that is.
Twins make_twins(const Model& model, const Mutation& mutation, const Occasion& occasion);

} // namespace trapline

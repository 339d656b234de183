#pragma once

#include "model/interpreter.hpp"
#include "smv/evaluation.hpp"
#include "transform/timer_caps.hpp"

namespace trapline::smv {

/// Writes a model's cycle as one step. A state of NuSMV holds the cycle's inputs and what the cycle before left, so
/// the observation is a function of that state, and every goal about one cycle is a plain invariant.
class Cycle {
public:
  /// `probes` are the conditions that will be observed.
  Cycle(Module& module, const Model& model, const std::vector<ExprId>& probes);

  Term observed(ExprId probe) { return now_.value_of(probe); }
  /// The cycle has a range error or a division by zero.
  Term fails() { return operators_.any_of(failures_); }

private:
  Term at_start(VariableId id);
  Term memory(ExprId owner);
  std::optional<Term> has_moved(VariableId variable, Value value);
  Term is_in(const Machine& machine, StateId state);
  bool tests_one_input(const Machine& machine, const State& state) const;

  Term checked(Evaluation& point, ExprId id, const Term& path);
  void store(Evaluation& point, VariableId target, const Term& value, const Term& path);
  void run(Evaluation& point, const std::vector<Action>& actions, const Term& path);
  void assume();
  Term has_row(const Machine& table);
  std::vector<Term> choose(MachineId id, StateId state);
  std::map<VariableId, Term> effects_of(MachineId id, MoveId move);
  void run(MachineId id);
  void observe();
  void keep_variables();
  void keep_memories();

  Module& module_;
  const Model& model_;
  std::vector<ExprId> roots_;
  Interpreter interpreter_;
  Indexed<MachineId, TimerCaps> caps_;
  Operators operators_;
  Storage storage_;
  Evaluation now_;
  std::map<VariableId, Term> variables_;
  std::map<Value, Term> memories_;
  std::map<Value, Value> longest_holds_;
  Indexed<MachineId, std::vector<Term>> taken_; ///< For each move, once the machine has chosen.
  std::vector<Term> failures_;
};

} // namespace trapline::smv

#pragma once

#include "model/interpreter.hpp"
#include "solver/session.hpp"

#include <unordered_set>

namespace trapline {

/// One of the things that a model carries from one cycle to the next.
struct Cell {
  enum class Holds { Variable, Elapsed, Prev, Held, State, Started };

  Holds holds;
  bool is_condition = true;
  Interval range = any_truth;
  VariableId variable{}; ///< Of a variable, `elapsed` or state.
  ExprId owner{};        ///< Of `prev` or `held`.
  Value state = 0;       ///< Each state of a machine has a condition of its own.

  bool counts_cycles() const { return holds == Holds::Elapsed || holds == Holds::Held; }
};

/// A term for each cell, or for each input.
using TermRow = std::vector<Term>;

struct SymbolicCycle {
  TermRow after;
  Term succeeds; ///< The inputs are allowed, and nothing fails. The cells and probes mean nothing otherwise.
  Term fails;
  std::vector<Term> probes;
};

/// The last of a stretch of cycles that all take the same branches, while some numbers change at a constant rate.
struct LastCycle {
  const std::unordered_set<ExprId>& drifting; ///< The expressions that read such a number.
  TermRow before;
  TermRow inputs;
  bool is_one_of_two = false; ///< The stretch repeats a pair of cycles, and the caller checks the timers.
  // Results:
  TermRow after;
  std::vector<Term> needs; ///< What must hold for the branches to be the same throughout.
  std::vector<Term> steady_probes;
};

/// Runs a model on terms as the interpreter does on values. What nothing reads has no cell.
class SymbolicModel {
public:
  SymbolicModel(Session& session, const Model& model, std::vector<ExprId> probes);

  Session& session() const { return session_; }
  const Model& model() const { return interpreter_.model(); }
  const Interpreter& interpreter() const { return interpreter_; }
  const std::vector<Cell>& cells() const { return cells_; }
  /// Everything that the model and the probes evaluate, operands first.
  const std::vector<ExprId>& expressions() const { return expressions_; }
  bool reads(VariableId variable) const { return is_read_[variable]; }
  /// The cell that holds `prev` of just this variable.
  std::optional<std::size_t> memory_of(VariableId variable) const;

  std::vector<Value> values_in(const Snapshot& snapshot) const;
  Snapshot snapshot_of(std::span<const Value> values) const;
  TermRow constant_cells(const Snapshot& snapshot) const;
  Term are_in_range(const TermRow& cells) const;
  /// These two tell the solver the ranges, and that each machine is in one state.
  TermRow unknown_cells(z3::solver& solver) const;
  TermRow unknown_inputs(z3::solver& solver) const;

  /// The inputs must be in range. A fixed input is heeded only in cycle 1.
  SymbolicCycle step(const TermRow& before, const TermRow& inputs, LastCycle* last = nullptr) const;
  /// Whether the assumptions refuse the inputs, without failing.
  Term refuses(const TermRow& before, const TermRow& inputs) const;

private:
  class Run;

  Session& session_;
  Interpreter interpreter_;
  std::vector<ExprId> expressions_;
  Indexed<VariableId, bool> is_read_;
  std::unordered_set<Value> checked_memories_; ///< Those in which a division by zero is an error.
  std::vector<Cell> cells_;
};

} // namespace trapline

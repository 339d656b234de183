#pragma once

#include "model/model.hpp"

namespace trapline {

/// Everything that a model remembers, and after a cycle also that cycle's observation.
struct Snapshot {
  Indexed<VariableId, Value> values;
  std::vector<Value> memories; ///< The last value of each `prev`, and the count of each `held`.
  bool started = false;        ///< Cycle 1 has happened.
  Subset subset = Subset::Normal;
  std::vector<bool> probes;
  std::vector<Value> earlier_inputs; ///< The inputs of the cycle before.
  /// Only timers changed in the last cycle. It is kept up only for a model with notes.
  bool is_still = false;
};

/// Whether an imported machine had no way out in this observation. No test goes that far.
bool is_idling(const Model& model, const Snapshot& observation);

/// A range error or a division by zero.
struct Mishap {
  std::string message;
  Location where;
};

struct StepResult {
  /// Set if the inputs are not allowed now. The snapshot is then unchanged.
  std::optional<Mishap> refusal;
  /// Set if the model failed. The snapshot is then of no further use.
  std::optional<Mishap> error;

  bool succeeded() const { return !refusal && !error; }
};

/// Runs a model by the letter of the language. It is the check on SPIN, so it shares no evaluation with the Promela
/// and uses none of the search's reductions.
class Interpreter {
public:
  /// Probes are further conditions to read in each observation. In them, a division by zero gives 0.
  explicit Interpreter(const Model& model, std::vector<ExprId> probes = {});

  const Model& model() const { return model_; }
  const std::vector<ExprId>& probes() const { return probes_; }
  /// The end of cycle 0.
  const Snapshot& initial() const { return initial_; }
  /// Set if cycle 0 itself fails.
  const std::optional<Mishap>& initial_error() const { return initial_error_; }

  // `more_memories` are for expressions that were put into the model after this interpreter was made.
  /// Cycle 0.
  std::optional<Mishap> start(Snapshot& snapshot, std::span<const ExprId> more_memories = {}) const;
  /// One cycle, with a value for each of the model's inputs.
  StepResult step(Snapshot& snapshot, std::span<const Value> inputs, std::span<const ExprId> more_memories = {}) const;

private:
  class Cycle;
  struct Memory {
    ExprId owner;
    std::optional<Location> blame; ///< Empty if only probes use it.
  };

  const Model& model_;
  std::vector<ExprId> probes_;
  std::vector<Memory> memories_;
  std::vector<Interval> durations_; ///< All that a note can compare a timer with.
  Snapshot initial_;
  std::optional<Mishap> initial_error_;
};

} // namespace trapline

#pragma once

#include "model/interpreter.hpp"
#include "transform/mutation.hpp"
#include "transform/timer_caps.hpp"
#include <set>

namespace trapline {

enum class MutantId : std::uint32_t {};

/// Runs any number of a model's mutants on one interpreter, by swapping each change in for a step. It takes all inputs
/// as allowed, and works on the snapshots of any interpreter of the model. Not for several threads.
class Laboratory {
public:
  /// Every mutation's expressions must already be in the model.
  explicit Laboratory(const Model& model);
  Laboratory(const Laboratory&) = delete;
  Laboratory& operator=(const Laboratory&) = delete;

  MutantId add(const Mutation& mutation);

  const Snapshot& initial() const { return interpreter_.initial(); }
  Snapshot initial(MutantId mutant);
  void step(Snapshot& snapshot, std::span<const Value> inputs) const { interpreter_.step(snapshot, inputs); }
  void step(MutantId mutant, Snapshot& snapshot, std::span<const Value> inputs);

  /// Holds the inputs for this many cycles, leaping over those in which only timers move. Ends early, returning the
  /// cycles run, once an output differs. A limit that varies may be leapt past, so this is for planning only.
  std::size_t hold(MutantId mutant, Snapshot& model, Snapshot& departed, std::span<const Value> inputs,
                   std::size_t cycles);
  /// The same for the model or a mutant alone.
  void hold(std::optional<MutantId> mutant, Snapshot& snapshot, std::span<const Value> inputs, std::size_t cycles);
  /// The cycles that were really run, as a measure of work.
  std::size_t steps_taken() const { return steps_taken_; }

  /// Whether the mutant remembers something that the model's snapshots do not tell, so it must be run from reset.
  bool has_own_past(MutantId mutant) const { return mutants_[mutant].has_own_past; }
  /// An output that the model leaves unspecified does not count.
  bool outputs_differ(const Snapshot& model, const Snapshot& mutant) const;
  /// Equal for two snapshots only if the same inputs give the same outputs from both.
  std::vector<Value> essence(const Snapshot& snapshot) const;
  /// The same for a mutant that has its own past. It is good for telling states apart in a search, not for proofs.
  std::vector<Value> essence(MutantId mutant, const Snapshot& snapshot) const;

  /// Only the states, variables and stored outputs.
  std::vector<Value> outline(const Snapshot& snapshot) const;

private:
  struct Mutant {
    struct Patch {
      MachineId machine;
      StateId id;
      State state;
    };
    std::vector<Patch> patches;
    std::optional<Mutation::VariableChange> variable;
    std::vector<ExprId> memories;
    bool has_own_past = false;
  };

  /// Doing it again undoes it.
  void swap_in(Mutant& mutant);

  /// How many more cycles will be like the one between these two.
  std::size_t idle_cycles(const Snapshot& before, const Snapshot& after) const;
  void leap(const Snapshot& before, Snapshot& after, std::size_t cycles) const;

  Indexed<MachineId, TimerCaps> caps_;
  Model model_;
  Interpreter interpreter_;
  std::vector<ExprId> memories_;
  std::vector<VariableId> lasting_;
  Value longest_duration_;
  std::set<Value> durations_;
  std::vector<bool> is_counter_; ///< By memory.
  std::size_t steps_taken_ = 0;
  Indexed<MutantId, Mutant> mutants_;
};

} // namespace trapline

#pragma once

#include "model/interpreter.hpp"
#include "search/joint_choices.hpp"
#include "support/row_table.hpp"
#include "transform/input_classes.hpp"
#include "transform/timer_caps.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <set>

namespace trapline {

/// What SPIN keeps of a model between cycles, and what it reports of each cycle.
///
/// A state is: the kept variables, the memories, and whether cycle 1 has happened if any input is fixed.
/// A label is: each machine's state and move, the notes, then the probes as bits.
struct Encoding {
  static constexpr std::size_t probes_per_word = 31;

  /// Probes are the conditions that goals and claims read in each observation.
  Encoding(const Model& encoded, std::vector<ExprId> wanted_probes, bool reduce = true);

  const Model& model;
  std::vector<ExprId> probes; ///< Sorted.
  std::vector<InputChoice> choices;
  std::map<Slot, Stretches> roundings; ///< These are rounded at the end of each cycle.
  Indexed<MachineId, TimerCaps> caps;
  std::vector<VariableId> kept;     ///< Sorted. What nothing reads is left out.
  std::vector<ExprId> memories;     ///< Outer ones first.
  std::map<Value, Value> held_caps; ///< By memory, the count at which it stops.
  std::set<Value> checked_memories; ///< Those that the model itself uses, in which a division by zero is an error.
  bool has_fixed_inputs = false;

  bool keeps(VariableId variable) const { return std::ranges::binary_search(kept, variable); }
  Value largest_cap(MachineId machine) const { return std::ranges::max(caps[machine]); }
  Value held_cap(const Node& held) const { return held_caps.at(held.value); }
  std::size_t probe_index(ExprId probe) const;
  /// No search can store more states than this.
  double state_bound() const;
  /// For their inputs, the exact search tries these instead of `choices`. They are worked out when first asked for.
  const std::vector<JointChoice>& joint_choices() const;
  /// The choices of all other inputs.
  std::vector<InputChoice> lone_choices() const;
  /// No more combinations of inputs than this are tried in one state.
  double branching() const;

  std::size_t state_width() const { return kept.size() + memories.size() + (has_fixed_inputs ? 1 : 0); }
  std::size_t first_probe_word() const { return 2 * model.machines.size() + model.notes.size(); }
  std::size_t label_width() const {
    return first_probe_word() + (probes.size() + probes_per_word - 1) / probes_per_word;
  }
  /// Where a label holds a state, move or note variable.
  std::size_t label_position(VariableId variable) const;
  bool probe_in(Row label, std::size_t probe) const {
    return (label[first_probe_word() + probe / probes_per_word] >> (probe % probes_per_word) & 1) != 0;
  }

  bool changes_no_state(Row label) const;

  /// The interpreter's view in SPIN's terms. Its first probes must be ours.
  std::vector<Word> state_of(const Snapshot& snapshot) const;
  std::vector<Word> label_of(const Snapshot& snapshot) const;

private:
  struct Joints {
    std::once_flag once;
    std::vector<JointChoice> choices;
  };

  Value rounded(Slot slot, Value value) const;
  Value value_count(Slot slot, Interval range) const;

  bool reduce_;
  std::shared_ptr<Joints> joints_ = std::make_shared<Joints>();
};

} // namespace trapline

#pragma once

#include "model/model.hpp"

#include <map>
#include <set>

namespace trapline {

struct Encoding;

/// The places that read some inputs in the cycle in which they are given.
struct Readers {
  /// What is evaluated outside the machines.
  enum class Use { Assumption, Checked, Probe, Output, Memory };
  struct Root {
    Use use;
    ExprId expr;         ///< For a memory, its owner.
    VariableId output{}; ///< Only for an output.
    auto operator<=>(const Root&) const = default;
  };

  std::set<MachineId> machines;
  std::set<Root> roots;
};

/// Who reads which input and who writes which variable.
class InputUses {
public:
  explicit InputUses(const Encoding& encoding);

  Readers readers_of(std::span<const VariableId> inputs) const;
  /// Ascending.
  const std::vector<MachineId>& writers_of(VariableId variable) const { return writers_[variable]; }
  /// All the values that a variable can have, if only constants are assigned to it. Otherwise empty.
  const std::set<Value>& settings_of(VariableId variable) const { return settings_[variable]; }

  /// Splits the inputs so that those which one machine or one root reads stay together.
  std::vector<std::vector<VariableId>> read_together(std::span<const VariableId> inputs) const;
  /// Splits them by which machines read them. Numbers that are computed with or compared with each other stay together.
  std::vector<std::vector<VariableId>> read_alike(std::span<const VariableId> inputs) const;

private:
  void note_machine(MachineId id);
  void note_roots(const Encoding& encoding);
  void note_root(const Readers::Root& root, ExprId evaluated);
  void note_relations(ExprId id, std::unordered_map<ExprId, VariableId>& numbers);
  std::vector<VariableId> inputs_in(std::vector<ExprId> pending) const;

  const Model& model_;
  Indexed<ExprId, bool> reads_input_; ///< A note counts as one.
  std::multimap<VariableId, ExprId> note_values_;
  Indexed<VariableId, Readers> readers_;
  Indexed<VariableId, std::vector<MachineId>> writers_;
  Indexed<VariableId, std::set<Value>> settings_;
  std::vector<std::vector<VariableId>> together_;
  std::vector<std::vector<VariableId>> related_;
};

} // namespace trapline

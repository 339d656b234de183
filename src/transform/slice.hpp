#pragma once

#include "transform/dependencies.hpp"
#include "transform/mutation.hpp"

namespace trapline {

/// A cone as a small model of its own. It allows all that the whole allows on its inputs, and gives its variables the
/// same values. It has no requirements, subsets or watched conditions until they are added.
///
/// Everything is numbered in order of first use, so two cones of one shape give the same model but for its names.
class Slice {
public:
  enum class Inputs { OfTheCone, AllInOrder };
  Slice(const Model& whole, const Cone& cone, Inputs inputs = Inputs::OfTheCone);

  Model model;

  // What these are given must read only the cone.
  ExprId translate(ExprId of_whole);
  /// The cone must hold all that the mutation reads, and all that its machine writes.
  Mutation translate(Mutation of_whole);
  void add_requirement(const Requirement& requirement);
  void add_watched(const Condition& condition);
  /// With `risky_only`, the rest counts as normal.
  void add_subsets(bool risky_only);

  VariableId origin(VariableId variable) const { return origins_[variable]; }

private:
  Type translate(Type type);
  VariableId translate(VariableId of_whole);
  std::vector<Action> translate(const std::vector<Action>& actions, const Cone& cone);
  PatternId translate(PatternId of_whole);
  void copy_machine(const Machine& original, Machine& copy, const Cone& cone);

  const Model* whole_;
  Indexed<VariableId, VariableId> origins_;
  std::unordered_map<VariableId, VariableId> variables_;
  std::unordered_map<MachineId, MachineId> machines_;
  std::unordered_map<EnumerationId, EnumerationId> enumerations_;
  std::unordered_map<ExprId, ExprId> expressions_;
};

/// The variables that a requirement reads, through its pattern too.
std::vector<VariableId> variables_read(const Model& model, const Requirement& requirement);

} // namespace trapline

#pragma once

#include "transform/slew_limits.hpp"

namespace trapline {

/// The values of one input that a search must try: one for each class that the expressions tell apart.
struct InputChoice {
  VariableId input{};
  std::vector<Value> values;     ///< Ascending. Empty if there are too many to list, and so the whole range is tried.
  std::optional<SlewLimit> slew; ///< If set, only the values that it allows are tried.
};

/// Inputs that a condition relates to each other, and a row of their values for each class.
struct JointChoice {
  std::vector<VariableId> inputs;
  std::vector<std::vector<Value>> rows;
};

/// `roots` must hold every expression that is evaluated. Two values share a class only if each largest expression that
/// reads that input and nothing else has the same value for both, so they give the same cycle in every respect.
std::vector<InputChoice> choose_inputs(const Model& model, std::span<const ExprId> roots);

} // namespace trapline

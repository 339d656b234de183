#pragma once

#include "solver/symbolic_model.hpp"

#include <set>

namespace trapline {

/// The constants at which a number may start to matter: those that it is compared with, or made from.
struct Landmarks {
  explicit Landmarks(const SymbolicModel& symbolic);

  Indexed<VariableId, std::set<Value>> of_variable;
  std::vector<std::set<Value>> of_cell;
};

} // namespace trapline

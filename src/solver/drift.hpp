#pragma once

#include "solver/symbolic_model.hpp"

#include <set>

namespace trapline {

/// Which numbers may change from cycle to cycle while the model does the same thing again and again, and by how much.
/// Timers do, and so do counters, inputs whose change is limited, and whatever is computed from those.
struct Drift {
  using Rates = std::set<Value>;

  explicit Drift(const SymbolicModel& symbolic);

  bool has_counter = false;               ///< Some wide variable is assigned its own value plus or minus something.
  std::unordered_set<ExprId> expressions; ///< All that read such a number.
  Indexed<VariableId, Rates> of_variable; ///< The rates worth trying, besides 0. Timers have none here.
  std::vector<Rates> of_cell;
};

} // namespace trapline

#pragma once

#include "solver/landmarks.hpp"

#include <random>

namespace trapline {

/// Seeded random walks on the interpreter that skip ahead when only timers run. They suggest what to try to prove, and
/// what not to try. A skip can be wrong, so they are evidence of nothing.
class Wanderer {
public:
  /// Is given the cells after each cycle.
  using Visitor = std::function<void(const Snapshot&, const std::vector<Value>&)>;

  Wanderer(const SymbolicModel& symbolic, const Landmarks& landmarks) : symbolic_(symbolic), landmarks_(landmarks) {}

  /// `inputs` are those of the cycle before. False if the model fails.
  bool walk(Snapshot snapshot, std::vector<Value> inputs, std::size_t steps, const Visitor& visit);
  bool walk_from_reset(const Visitor& visit);

private:
  Value below(Value limit) { return static_cast<Value>(random_() % static_cast<std::uint64_t>(limit)); }
  Value new_value(VariableId input, Value old, const std::vector<Value>& cells);
  std::vector<Value> vary(std::vector<Value> inputs, const Snapshot& snapshot, const std::vector<Value>& cells,
                          Value calm);
  bool skip_ahead(const std::vector<Value>& before, std::vector<Value>& cells);

  const SymbolicModel& symbolic_;
  const Landmarks& landmarks_;
  std::mt19937_64 random_;
};

} // namespace trapline

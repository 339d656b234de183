#pragma once

#include "solver/landmarks.hpp"

#include <random>

namespace trapline {

/// Seeded random walks on the interpreter that skip ahead while only timers, counters and ramps change. They suggest
/// what to try to prove, and what not to try. A skip can be wrong, so they are evidence of nothing.
class Wanderer {
public:
  /// Is given the cells after each cycle.
  using Visitor = std::function<void(const Snapshot&, const std::vector<Value>&)>;

  Wanderer(const SymbolicModel& symbolic, const Landmarks& landmarks);

  /// False if the model fails.
  bool walk_from_reset(const Visitor& visit);
  /// Takes a short walk on from a cycle that led from `before` to `cells`, first in the same way.
  void rush(const std::vector<Value>& before, std::vector<Value> cells, std::vector<Value> inputs,
            const Visitor& visit);

private:
  /// The cells after a cycle, and its inputs.
  struct Position {
    std::vector<Value> cells;
    std::vector<Value> inputs;

    Position moved(const Position& pace, Value cycles) const;
  };

  Value below(Value limit) { return static_cast<Value>(random_() % static_cast<std::uint64_t>(limit)); }
  Value new_value(VariableId input, Value old, const std::vector<Value>& cells);
  std::vector<Value> vary(std::vector<Value> inputs, const Snapshot& snapshot, const std::vector<Value>& cells,
                          Value calm);
  /// `inputs` are those of the cycle before.
  bool walk(Snapshot snapshot, std::vector<Value> inputs, std::size_t steps, const Visitor& visit);
  Value room_for(const Position& from, const Position& pace) const;
  bool skip_ahead(const std::vector<Value>& before, Position& position);

  const SymbolicModel& symbolic_;
  const Landmarks& landmarks_;
  std::vector<std::optional<std::size_t>> memories_; ///< Of each input.
  std::mt19937_64 random_;
};

} // namespace trapline

#pragma once

#include "search/encoding.hpp"

#include <variant>

namespace trapline {

/// A machine's `elapsed`, or the condition that a `held` counts.
using TimerId = std::variant<VariableId, ExprId>;

/// A word of the search's state that counts cycles.
struct Timer {
  TimerId id;
  std::size_t word = 0;
  std::string promela_name;
  Value cap = 0;
  /// Sorted, from 0 on. Nothing can tell apart two values that lie between the same neighbours. Empty if the limits
  /// are too many to list.
  std::vector<Value> marks;

  /// The long stretches between marks, less a value at each end.
  std::vector<Interval> gaps() const;
};

std::vector<Timer> timers_of(const Encoding& encoding);

/// Timers of which an abstraction knows only the gap that they are in. Each may leave its gap in any cycle, or stay, so
/// the abstraction can do all that the model can.
using FreeTimers = std::set<TimerId>;

/// A formula that every real run satisfies: none of these timers runs for ever. The abstraction alone would let them.
/// `model` is a copy of the encoding's.
ExprId timers_run_out(Model& model, const Encoding& encoding, const FreeTimers& timers);

} // namespace trapline

#pragma once

#include "logic/recording.hpp"
#include "search/encoding.hpp"
#include "search/state_graph.hpp"

namespace trapline {

/// Runs what SPIN found on the interpreter. Any disagreement throws CrossCheckError.
class Replayer {
public:
  using Observer = std::function<void(std::size_t cycle_index, const Snapshot&)>;

  /// Recordings can be asked about these formulas.
  Replayer(const Encoding& encoding, std::span<const ExprId> formulas);

  const Interpreter& interpreter() const { return interpreter_; }
  Recording new_recording() const { return Recording(interpreter_, probe_numbers_); }
  Recording run(const Trace& trace, const Observer& observer = {}) const;
  /// Also compares each cycle's state and label with SPIN's.
  Recording run(const StateGraph& graph, const Route& route, const Observer& observer = {}) const;

private:
  const Encoding& encoding_;
  std::unordered_map<ExprId, std::size_t> probe_numbers_;
  Interpreter interpreter_;
};

[[noreturn]] void fail_cross_check(std::string_view what);

} // namespace trapline

#pragma once

#include "logic/evaluator.hpp"
#include "model/interpreter.hpp"

namespace trapline {

/// The truth of every probe in every cycle of a replayed trace. Formulas are read off it directly.
class Recording {
public:
  explicit Recording(const Interpreter& interpreter, const std::unordered_map<ExprId, std::size_t>& probe_numbers)
      : expressions_(&interpreter.model().expressions), probe_numbers_(&probe_numbers),
        truths_(interpreter.probes().size()) {}

  void add(const Snapshot& observation);
  /// The index of the first cycle that shows the formula to have this truth.
  std::optional<std::size_t> shows(ExprId formula, bool truth = true) const;
  bool holds_looping_from(ExprId formula, std::size_t loop_start) const;

private:
  Valuations valuations() const;

  const Expressions* expressions_;
  const std::unordered_map<ExprId, std::size_t>* probe_numbers_;
  std::vector<std::vector<bool>> truths_;
  std::size_t length_ = 0;
};

} // namespace trapline

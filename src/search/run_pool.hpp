#pragma once

#include "model/interpreter.hpp"
#include "search/finding.hpp"

namespace trapline {

struct SharedRuns {
  std::vector<Trace> runs;
  /// For each formula, a run that shows it, perhaps before its last cycle.
  std::vector<std::optional<std::size_t>> run_of_formula;
};

/// Collects runs for formulas from sources that need not be trusted: the interpreter and the direct evaluator say what
/// each run shows.
class RunPool {
public:
  /// `check_stop` is called often, and may throw.
  RunPool(const Model& model, std::span<const ExprId> formulas, std::function<void()> check_stop);

  /// The indices of the formulas that no run shows yet.
  std::vector<std::size_t> open;

  /// Keeps the trace if it shows an open formula, as far as the model follows it.
  bool offer(Trace trace);
  /// Each formula goes to the last run that is needed anyway, and each run ends once it has shown its formulas.
  SharedRuns take_fewest();

private:
  struct JudgedRun {
    Trace trace;
    std::vector<std::size_t> lengths_needed; ///< For each formula, the number of cycles that show it, or 0.
  };

  std::vector<ExprId> number_parts(const Expressions& expressions);

  std::span<const ExprId> formulas_;
  std::function<void()> check_stop_;
  std::unordered_map<ExprId, std::size_t> numbers_;
  Interpreter interpreter_;
  std::vector<JudgedRun> runs_;
};

} // namespace trapline

#pragma once

#include "solver/symbolic_model.hpp"

namespace trapline {

/// Stands in for "the assumptions allow no input", which would need a quantifier: it tries a list of ways to choose
/// one.
class DeadEnds {
public:
  /// Gathers ways for as many situations as it quickly can.
  explicit DeadEnds(const SymbolicModel& symbolic);

  /// True at every dead end, and wherever else no known way works.
  Term suspected_at(const TermRow& cells) const;
  /// Exact. If there is a way on, it is known from now on.
  bool is_one(const Snapshot& snapshot);
  std::size_t ways_known() const { return ways_.size(); }

private:
  /// For each input: its value, or its distance from its `prev`.
  struct Pick {
    std::optional<std::size_t> base; ///< The cell of the `prev`.
    Value value = 0;
  };
  using Way = std::vector<Pick>;

  Term fails(const Way& way, const TermRow& cells) const;

  const SymbolicModel& symbolic_;
  Session& session_;
  z3::solver solver_;
  TermRow inputs_;
  std::vector<Way> ways_; ///< The first keeps each input as it was, where the model remembers that.
};

} // namespace trapline

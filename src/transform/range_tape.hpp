#pragma once

#include "model/expression.hpp"

namespace trapline {

/// Bounds the same expressions again and again, for different ranges of what they read.
class RangeTape {
public:
  /// `leaf_number` says which of the ranges given to `run` belongs to a `Read` or a `Prev`.
  RangeTape(const Expressions& expressions, std::span<const ExprId> roots,
            const std::function<std::size_t(ExprId)>& leaf_number);

  /// The results are exact if each leaf is a single value.
  void run(std::span<const Interval> leaves);
  Interval result(std::size_t root) const { return ranges_[roots_[root]]; }
  std::size_t size() const { return ranges_.size(); }

private:
  struct Step {
    Op op;
    std::array<std::size_t, 3> operand;
    std::size_t result;
  };

  std::vector<Interval> ranges_;
  std::vector<Step> steps_;
  std::vector<std::size_t> roots_;
};

} // namespace trapline

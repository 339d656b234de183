#pragma once

#include "solver/terms.hpp"

#include <unordered_set>

namespace trapline {

/// Tells from the two ends of a stretch of cycles, in which each number changes at a constant rate, whether a condition
/// keeps its truth throughout, or a number its rate. It can be wrong about divisions, so it must not serve a proof.
class Steadiness {
public:
  Steadiness(z3::context& z3, const Expressions& expressions, const std::unordered_set<ExprId>& drifting, Terms& first,
             Terms& last, Terms::Leaves last_leaves)
      : z3_(z3), expressions_(expressions), drifting_(drifting), first_(first), last_(last),
        last_leaves_(std::move(last_leaves)) {}

  Term of(ExprId id);
  void forget() { known_.clear(); }

private:
  Term translate(ExprId id, const Node& node);
  Term keeps_order(Op op, ExprId a, ExprId b);
  Term keeps_value(ExprId id);

  z3::context& z3_;
  const Expressions& expressions_;
  const std::unordered_set<ExprId>& drifting_;
  Terms& first_;
  Terms& last_;
  Terms::Leaves last_leaves_;
  std::unordered_map<ExprId, Term> known_;
};

} // namespace trapline

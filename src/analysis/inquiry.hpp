#pragma once

#include "analysis/ladder.hpp"
#include "search/risky_stay.hpp"

/// Answers for what one search of a model has left open, each from the slice that it depends on. All runs are the
/// model's own, and the interpreter has confirmed them.
namespace trapline {

struct Query {
  const Model* model;
  ExprId formula;
};

/// For each, whether some run of its model satisfies its formula.
std::vector<Finding> settle(const SearchContext& context, std::span<const Query> queries, const Outlook& outlook);
std::vector<Finding> settle(const SearchContext& context, const Model& model, std::span<const ExprId> formulas,
                            const Outlook& outlook);

struct ErrorVerdict {
  std::vector<Trace> runs; ///< Each ends in an error or a dead end.
  std::string doubt;       ///< Why there may be errors that are not among them. Empty if there are none.
};
ErrorVerdict settle_errors(const SearchContext& context, const Model& model, const Outlook& outlook);

/// `longest_found` is the length of a stay that some run has.
RiskyStay settle_risky_stay(const SearchContext& context, Model& model, Value longest_found, const Outlook& outlook);

} // namespace trapline

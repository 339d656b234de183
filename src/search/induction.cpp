#include "search/induction.hpp"

namespace trapline {

std::vector<Finding> prove_by_induction(const SearchContext& /*context*/, const Model& /*model*/,
                                        std::span<const ExprId> formulas) {
  return std::vector<Finding>(formulas.size());
}

Finding prove_free_of_errors(const SearchContext& /*context*/, const Model& /*model*/) { return {}; }

} // namespace trapline

#include "search/unrolling.hpp"

namespace trapline {

UnrolledRuns find_runs_by_unrolling(const SearchContext& /*context*/, const Model& /*model*/,
                                    std::span<const ExprId> formulas) {
  return {.run_of_formula = std::vector<std::optional<std::size_t>>(formulas.size())};
}

std::optional<Trace> find_error_by_unrolling(const SearchContext& /*context*/, const Model& /*model*/) { return {}; }

std::optional<Trace> find_endless_stay(const SearchContext& /*context*/, const Model& /*model*/, ExprId /*condition*/) {
  return {};
}

} // namespace trapline

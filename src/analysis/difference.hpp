#pragma once

#include "search/finding.hpp"
#include "search/verifier.hpp"
#include "transform/mutation.hpp"

namespace trapline {

/// For each mutation, searches the model and the mutant side by side, for inputs after which their outputs
/// differ. Absent is a proof that the two are equivalent. The model must be free of errors.
std::vector<Finding> find_differences(const SearchContext& context, const Model& model,
                                      std::span<const Mutation* const> mutations);

/// The same for mutations that take effect only on an occasion.
std::vector<Finding> find_differences(const SearchContext& context, const Model& model,
                                      std::span<const std::pair<const Mutation*, Occasion>> cases);

/// For each mutation, whether it is plain without a search that it changes nothing.
std::vector<bool> are_plainly_equivalent(const Model& model, std::span<const Mutation* const> mutations);

} // namespace trapline

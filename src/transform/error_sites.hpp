#pragma once

#include "transform/dependencies.hpp"

namespace trapline {

/// A place at which, by its form alone, a model might have a range error, a division by zero or a dead end.
struct ErrorSite {
  std::vector<VariableId> variables; ///< A slice with these has the site, unless it is one of the following.
  std::optional<Condition> condition;
  std::optional<std::size_t> assumption;

  Cone cone(const Dependencies& dependencies) const;
};

std::vector<ErrorSite> error_sites(const Model& model);

} // namespace trapline

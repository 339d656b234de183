#pragma once

#include "pipeline/check_report.hpp"

namespace trapline {

CheckReport check_model(Model& model, const CheckOptions& options, const Control& control);

/// The id of a requirement that the model violates, or an empty one if it is proved to violate none.
std::optional<std::string> first_violated(const SearchContext& context, Model& model);

} // namespace trapline

#pragma once

#include "pipeline/generate.hpp"

namespace trapline {

/// The model as one file for NuSMV. `goal` is the id of a goal or a requirement; with none, the file has the
/// requirements, and the goals of the kinds that the options name. Throws UsageError.
std::string export_smv(Model& model, const std::optional<std::string>& goal, const GenerateOptions& options,
                       const Control& control);

} // namespace trapline

#pragma once

#include "suite/suite.hpp"

namespace trapline {

/// From a model file, or from the sources inside a suite. Throws InputError.
Model load_model(const std::filesystem::path& path);

} // namespace trapline

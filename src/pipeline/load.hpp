#pragma once

#include "suite/suite.hpp"

namespace trapline {

/// From a model file, or from the sources inside a suite. Throws InputError.
Model load_model(const std::filesystem::path& path);

/// From the sources inside a suite that was read from `path`. Throws InputError.
Model model_in(const Suite& suite, const std::filesystem::path& path);

} // namespace trapline

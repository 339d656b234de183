#pragma once

#include <string>

namespace trapline::testing {

/// The declarations of a model with a few thousand combinations of inputs: either two numbers that are compared with
/// each other and stored, or many switches. It may have range errors, divisions by zero and dead ends.
std::string random_wide_model(unsigned seed);

} // namespace trapline::testing

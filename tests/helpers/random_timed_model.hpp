#pragma once

#include <string>

namespace trapline::testing {

/// The declarations of a model with three loosely coupled machines, two of which have timers long enough to leap over.
/// It may have range errors and dead ends.
std::string random_timed_model(unsigned seed);

} // namespace trapline::testing

#pragma once

#include "pipeline/run_options.hpp"
#include "suite/suite.hpp"

namespace trapline {

/// The tests that are named, and those that show a goal of a requirement that is named or has the SIL. Throws
/// UsageError if there are none.
std::vector<const Test*> select_tests(const Suite& suite, const RunOptions& options);

} // namespace trapline

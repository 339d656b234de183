#pragma once

#include "pipeline/run_options.hpp"
#include "run/report.hpp"

namespace trapline {

/// Runs a suite on a system, or judges a recording by a suite or a model. It fills in `report` as it goes, so that what
/// was found is there even if it throws.
void run_suite(const std::filesystem::path& suite_or_model, const RunOptions& options, RunReport& report,
               const Control& control);

/// The suite, or for a model, one that describes it and has no tests.
Suite suite_or_signals(const std::filesystem::path& suite_or_model);

} // namespace trapline

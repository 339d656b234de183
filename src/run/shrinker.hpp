#pragma once

#include "run/judge.hpp"

namespace trapline {

/// A short test on which the system goes wrong as it did in `result`: with one of the same outputs, or with the same
/// error. The model supplies the expected outputs. Empty if it does not go wrong again.
std::optional<Test> shrink(const Rules& rules, const Model& model, const Test& test, const TestResult& result,
                           System& system, Deadline deadline, const Control& control);

} // namespace trapline

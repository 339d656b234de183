#pragma once

#include "run/c_program.hpp"

namespace trapline {

/// Runs the program in a child process, many cycles at a time. `timeout` is for one cycle.
std::unique_ptr<System> make_c_system(const Suite& suite, const CProgram& program, Seconds timeout,
                                      const Control& control);

} // namespace trapline

#pragma once

#include "suite/suite.hpp"
#include "support/files.hpp"

namespace trapline {

/// One row for each cycle: the test, the cycle, the inputs, the expected outputs, and what it shows.
void write_csv(const Suite& suite, const TextSink& sink);

/// Tables and a runner in C99, with no heap.
void write_c(const Suite& suite, const TextSink& sink);
/// The same, with a test case for each test.
void write_catch2(const Suite& suite, const TextSink& sink);
void write_pytest(const Suite& suite, const TextSink& sink);
/// The tests one after another, as waveforms.
void write_vcd(const Suite& suite, const TextSink& sink);
/// Fills in a user's Mustache template. Throws InputError.
void write_by_template(const Suite& suite, const std::filesystem::path& path, const TextSink& sink);

/// The machines as a Graphviz diagram, each state in the colour of its subset.
void write_dot(const Model& model, const TextSink& sink);

} // namespace trapline

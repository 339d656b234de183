#pragma once

#include "search/context.hpp"
#include "search/finding.hpp"
#include "suite/suite.hpp"

namespace trapline {

/// A test of a slice. The places say where its signals are among the whole model's.
struct SliceTest {
  const Test* test;
  std::span<const std::size_t> input_places;
  std::span<const std::size_t> output_places;
};

struct Overlay {
  std::vector<Test> tests;
  /// For each test of a slice, the test that gives the slice the same inputs, from reset on.
  std::vector<std::size_t> hosts;
  /// Set if the whole model failed in a replay: the way there. There are no tests then.
  std::optional<Trace> failing_run;
};

/// Runs tests of slices in the same cycles wherever they agree on the inputs that they share. The whole model's
/// interpreter supplies the expected outputs, which must be those that the slices expected. Empty if no values were
/// found for the remaining inputs that the assumptions allow.
std::optional<Overlay> overlay(const SearchContext& context, const Model& whole, std::span<const SliceTest> tests);

} // namespace trapline

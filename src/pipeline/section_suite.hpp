#pragma once

#include "pipeline/generate.hpp"
#include "pipeline/section_check.hpp"

namespace trapline {

/// What is asked of one section.
struct SuiteOrder {
  const Model& whole;
  const GenerateOptions& options;
  const std::set<GoalKind>& kinds;
  std::function<bool(const std::string& id)> wants;
  /// Runs of the whole model that are tests anyway. Goals are credited to them first.
  std::span<const Trace> given;
  /// Set by a section that finds an error or a violation, after which no tests are wanted.
  std::atomic<bool>& is_called_off;
};

/// The tests of one section, in its own signals.
struct SectionSuite {
  std::vector<Test> tests;       ///< Without the given ones.
  std::vector<GoalRecord> goals; ///< Their indices of tests count the given ones first.
  /// By index, the goals that outputs outside the section may show, with their subjects.
  std::map<std::size_t, VariableId> unseen;
  std::vector<std::size_t> input_places;
  std::vector<std::size_t> output_places;
};

std::unique_ptr<SectionUser> suite_maker(SuiteOrder order, SectionSuite& result);

} // namespace trapline

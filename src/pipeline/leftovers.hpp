#pragma once

#include "pipeline/section_check.hpp"
#include "suite/planner.hpp"
#include "suite/test_writer.hpp"

namespace trapline {

/// A mistake that the planner found no way to show either cannot be shown, or needs a search of its own. Tests that
/// such searches find go to the writer.
class Leftovers {
public:
  struct Outcome {
    Finding finding;
    bool is_from_twins = false; ///< It depends on which outputs the model has.
  };

  Leftovers(const SectionCheck& check, MistakeBook& book, const Trials& trials, TestWriter& writer,
            std::size_t max_length)
      : check_(check), book_(book), trials_(trials), writer_(writer), max_length_(max_length) {}

  void settle_all(const Planner& planner);
  /// Null if nothing was asked about this goal.
  const Outcome* outcome_of(std::size_t goal) const;

private:
  bool is_open(TrialId trial) const;
  void rule_out_by_graph(const Planner& planner);
  void settle_cues(const Planner& planner);
  void settle_mistakes();
  void settle_situations();
  void settle_mistakes_in_situations();
  void rule_out(const std::vector<TrialId>& trials, std::span<const ExprId> formulas, std::string_view conclusion);
  void adopt(const std::vector<TrialId>& trials, std::vector<Finding> findings);

  const SectionCheck& check_;
  const TargetSearch& search_ = *check_.search;
  MistakeBook& book_;
  const Trials& trials_;
  TestWriter& writer_;
  std::size_t max_length_;
  std::map<TrialId, Outcome> outcomes_;
};

} // namespace trapline

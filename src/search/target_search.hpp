#pragma once

#include "search/cycle_targets.hpp"
#include "search/monitor_search.hpp"

namespace trapline {

/// Has SPIN look for a run for each of many targets, with as few compilations and searches as their forms allow:
/// one search for all that are about a single cycle, monitors for sequences, and never claims for endless runs.
class TargetSearch {
public:
  TargetSearch(const SearchContext& context, const Model& model, std::vector<Target> targets,
               std::vector<ExprId> more_probes = {});

  /// Searches that are prepared together share a compile.
  void prepare(SearchPlan plan, SharedCompiler& compiler);
  /// Replaces the graph. Targets that have a proof or a trace are left as they are.
  void run();
  void run(SearchPlan plan);

  /// Takes over what another search found.
  void adopt(std::size_t target, Finding finding) { findings_[target] = std::move(finding); }
  /// One more finitely decided formula, whose atoms must be probes. Returns its index.
  std::size_t add(ExprId formula);

  const SearchContext& context() const { return context_; }
  const SearchPlan& plan() const { return plan_; }
  const Encoding& encoding() const { return *encoding_; }
  const Exploration& exploration() const { return *exploration_; }
  const StateGraph& graph() const { return exploration_->graph; }
  const CycleTargets& cycle_targets() const { return *cycle_targets_; }
  std::span<const Target> targets() const { return targets_; }
  /// The trace is empty for a target that the graph has: any edge with a label that meets it ends a counterexample.
  const Finding& finding(std::size_t target) const { return findings_[target]; }
  /// Null unless the target is a sequence.
  const BoundMonitor* monitor(std::size_t target) const;
  /// False if the model's form alone rules out range errors, divisions by zero and dead ends.
  bool may_go_wrong() const { return may_go_wrong_; }

private:
  std::optional<Monitor> try_monitor(std::size_t target);
  bool is_open(std::size_t target) const;
  bool goes_beyond_the_graph() const;
  void search_cycles(const std::vector<std::size_t>& open);
  /// Returns those that it could not decide.
  std::vector<std::size_t> follow_on_graph(const std::vector<std::size_t>& targets);
  void search_sequences(std::vector<std::size_t> targets);
  void search_endless_runs(std::vector<std::size_t> targets);

  const SearchContext& context_;
  const Model& model_;
  std::vector<Target> targets_;
  std::vector<Finding> findings_;
  bool may_go_wrong_;
  std::unique_ptr<Encoding> encoding_;
  std::unique_ptr<CycleTargets> cycle_targets_;
  std::map<std::size_t, BoundMonitor> monitors_;
  SearchPlan plan_;
  LoggingVerifier verifier_;
  std::unique_ptr<Exploration> exploration_;
};

} // namespace trapline

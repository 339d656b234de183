#pragma once

#include "search/target_search.hpp"
#include "suite/replay.hpp"
#include "suite/trials.hpp"

namespace trapline {

/// A test in the making: runs the interpreter along it, and ticks off what it meets.
class Walker {
public:
  /// `open_targets` says which of the search's targets are still wanted.
  Walker(const TargetSearch& search, const Replayer& replayer, const Trials& trials, std::vector<bool> open_targets);

  /// Throws CrossCheckError unless the interpreter does what SPIN did on this edge.
  void take(const Edge& edge);
  /// Takes other inputs instead, if they have the same effect as the edge.
  bool try_instead(const Edge& edge, const Inputs& inputs);
  /// The inputs must be allowed.
  void take(const Inputs& inputs);
  /// The test so far. The next starts from reset.
  Trace finish_test();

  /// Empty if inputs from elsewhere have led out of the graph.
  std::optional<NodeId> node() const { return node_; }
  const Snapshot& now() const { return now_; }
  const Trace& test() const { return test_; }
  const TrialWatch& watch() const { return watch_; }
  bool is_open(std::size_t target) const { return open_[target]; }
  /// The open targets that are sequences, each with its monitor's state.
  const std::map<std::size_t, Monitor::State>& sequences() const { return sequences_; }

private:
  bool matches(const Edge& edge) const;
  void step(const Inputs& inputs);
  void commit(const Inputs& inputs);

  const TargetSearch& search_;
  const StateGraph& graph_;
  const Interpreter& interpreter_;
  TrialWatch watch_;
  std::vector<bool> open_;
  std::map<std::size_t, Monitor::State> sequences_;
  Trace test_;
  std::optional<NodeId> node_;
  Snapshot now_;
  Snapshot next_;
};

} // namespace trapline

#pragma once

#include "suite/propagation.hpp"
#include "suite/random_runs.hpp"
#include "suite/walker.hpp"

namespace trapline {

struct PlanOptions {
  ExprId idling{}; ///< A probe. No test has a cycle in which it is true.
  std::size_t max_length = SIZE_MAX;
  std::uint64_t seed = 1;
  Deadline deadline = Deadline::max(); ///< From then on, no mistake is pursued; the other goals are quick to chain.
};

/// Chains goals into tests, on the search's graph. A test goes on from each goal to the next, and a new one starts
/// when nothing more can be reached, or when it is long and back near reset.
///
/// What is near comes first. Then come the sequences of requirements and timers, since their ways pass the long timers
/// that the far goals lie behind anyway. History comes last, when most of it has been met by chance. Inputs that make
/// no difference are drawn at random, which finds mistakes for free.
class Planner {
public:
  Planner(const TargetSearch& search, const Trials& trials, Walker& walker, const PlanOptions& options,
          const Control& control);

  /// Spends no effort on a trial that is known to be hopeless.
  void give_up(TrialId trial);
  /// Goes on with the walker's test, and adds more, until no goal is left that it can find a way to.
  std::vector<Trace> plan();

  /// Whether no edge of the graph has a cue of this trial.
  bool is_never_cued(TrialId trial) const { return !ever_cued_[trial]; }
  /// True if it found that no path of the graph has this trial's situation.
  bool has_no_situation(TrialId trial) const { return efforts_[trial].is_impossible; }

private:
  struct Effort {
    int failures = 0;
    int far_failures = 0;
    bool has_long_tail = false; ///< Since it last departed.
    std::size_t length_from_reset = 0;
    std::set<std::vector<Word>> states_on_the_way;
    bool is_impossible = false;
    std::size_t postponed_in_test = SIZE_MAX;
    std::set<LabelId> failed_endings;
    std::set<std::vector<Word>> failed_settings;
  };
  struct Visit {
    std::size_t search = 0;
    const Edge* arrival = nullptr;
    std::size_t length = 0;
  };
  enum class Attempt { Done, Failed, NoRoom };

  std::size_t room() const { return options_.max_length - std::min(options_.max_length, walker_.test().cycles.size()); }
  bool is_good_place_to_stop() const;
  bool is_pursued(TrialId trial) const;
  bool meets_open_target(LabelId label) const;
  bool is_wanted(LabelId label);
  void follow(const Route& route, bool restless);

  /// A saving is how much nearer a goal is from here than from reset.
  bool go_to_nearest(std::size_t most_cycles, std::size_t least_saving = 0);
  bool use_head_start();
  const Edge* best_edge_of(NodeId node);
  Route way_to(NodeId node);
  Attempt try_edge(Route way, const Edge& edge);

  RouteResult route_from(RouteRequest request, const BoundMonitor& monitor) const;
  bool pursue_a_target();
  bool pursue_a_situation(GoalKind kind);
  void survey_situation(TrialId trial);
  bool insist_on_situation(TrialId trial, std::size_t most_cycles);
  Attempt pursue_situation(TrialId id, std::size_t most_cycles);
  /// The states and variables of a node, without its timers and memories.
  std::vector<Word> setting_of(NodeId node, bool states_only = false) const;

  /// The way, and after it a tail that shows the mistake, if one is found.
  std::optional<Route> with_tail(TrialId trial, Route way, const Snapshot& before_last);
  std::optional<Route> propagate(TrialId trial, const Propagator::Start& start);
  /// Where the model, or a mutant that is at `snapshot` now, will be before the last cycle of the way.
  Snapshot before_last_of(const Route& way) const;
  Snapshot before_last_of(const Route& way, std::optional<MutantId> mutant, Snapshot snapshot) const;
  bool is_waiting(TrialId trial) const;
  bool show_departed(std::size_t longest_tail);

  const TargetSearch& search_;
  const StateGraph& graph_;
  const Trials& trials_;
  Walker& walker_;
  PlanOptions options_;
  const Control& control_;
  RandomInputs random_;
  Indexed<LabelId, bool> usable_;
  EdgeFilter is_usable_;
  std::optional<Propagator> propagator_;
  Indexed<LabelId, bool> spent_;
  Indexed<LabelId, std::vector<TrialId>> cued_;
  Indexed<TrialId, bool> ever_cued_;
  Indexed<TrialId, Effort> efforts_;
  std::vector<TrialId> situations_;
  std::map<std::size_t, std::size_t> postponed_targets_;
  Indexed<NodeId, bool> exhausted_;
  Indexed<NodeId, std::vector<const Edge*>> steps_; ///< One usable edge to each neighbour.
  Indexed<NodeId, Visit> visits_;
  std::size_t searches_ = 0;
  std::size_t long_test_ =
      std::max<std::size_t>(200, 10 * static_cast<std::size_t>(search_.encoding().model.longest_duration()));
  bool is_late_ = false;
  std::size_t tests_ = 0;
  std::size_t cycles_ = 0;
};

} // namespace trapline

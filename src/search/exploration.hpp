#pragma once

#include "search/shared_compiler.hpp"
#include "search/state_graph.hpp"

namespace trapline {

/// When a large search may stop, once it has reached every target about a single cycle. With `WhileFruitful`, it also
/// stops when it has reached no new one for long.
enum class Thoroughness { Everything, UnlessErrorFree, FirstRuns, WhileFruitful };

/// How to search a model.
struct SearchPlan {
  Steering steering = Steering::Exhaustive;
  Thoroughness thoroughness = Thoroughness::Everything;
  /// A search gives up after trying this many cycles. Unlike a time limit, that gives the same result in every run.
  std::optional<std::size_t> most_cycles;
  /// Targets from this index on do not keep the search going.
  std::size_t awaited_targets = SIZE_MAX;
  FreeTimers free_timers;
  /// Set if the search can do more than the real model: how, for the proof. What it finds then counts for nothing.
  std::string abstraction;
  double share_of_time = 0.4;
};

/// One search of everything that a model can do. It answers every goal about a single cycle at once.
struct Exploration {
  /// A cycle with a range error or a division by zero.
  struct Failure {
    NodeId source;
    InputsId inputs;
    Word site;
  };

  /// Only the state at reset.
  explicit Exploration(const Encoding& encoding);

  StateGraph graph;
  std::vector<Failure> failures;
  bool is_complete = false;
  std::string explanation; ///< The proof if complete; otherwise why not.
};

/// Told of each new label. Returns how many targets are still wanted, or nothing if the search must go on regardless.
using Sufficiency = std::function<std::optional<std::size_t>(Row label)>;

/// `verifier` runs the logging program of `encoding`. `new_sufficiency` is called before each attempt.
Exploration explore(const SearchContext& context, const Encoding& encoding, const LoggingVerifier& verifier,
                    const SearchPlan& plan, const std::function<Sufficiency()>& new_sufficiency);

/// "a complete search by SPIN of 1,234 stored states".
std::string proof_text(const PanReport& report, const SearchPlan& plan);

/// How many of SPIN's steps a depth-first search needs for this many cycles and the longest timer.
std::size_t expected_depth(const Encoding& encoding, const SearchPlan& plan, std::size_t cycles = 0);

} // namespace trapline

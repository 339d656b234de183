#pragma once

#include "search/induction.hpp"
#include "search/target_search.hpp"
#include "suite/replay.hpp"
#include "transform/slice.hpp"

namespace trapline {

/// What decides the order of the methods, and how long the last may take.
struct Outlook {
  bool expects_runs = false;  ///< Nothing has looked for them yet. Otherwise proofs are tried first.
  double share_of_time = 0.4; ///< With none, there is no last attempt.
  /// A search of this many machines was too large, and is not worth repeating at that size.
  std::size_t machines_searched = SIZE_MAX;
};

/// Something to be settled on one slice of a model.
class SliceQuestion {
public:
  SliceQuestion(const Model& of, const Cone& cone) : whole(of), slice(of, cone) {}
  virtual ~SliceQuestion() = default;
  SliceQuestion(const SliceQuestion&) = delete;
  SliceQuestion& operator=(const SliceQuestion&) = delete;

  const Model& whole;
  Slice slice;

  virtual bool is_open() const = 0;
  /// What a search must look for now, and what else it must log.
  virtual std::vector<ExprId> formulas() const { return {}; }
  virtual std::vector<ExprId> probes() const { return {}; }
  /// Whether an abstraction that drops assumptions can answer it.
  virtual bool allows_fewer_assumptions() const { return true; }

  /// The search may be of an abstraction, and may be incomplete.
  virtual void conclude(const TargetSearch& search, const Replayer& replayer) = 0;
  virtual void try_induction(const SearchContext& context, Persistence persistence) = 0;
  virtual void try_unrolling(const SearchContext& context, Persistence persistence) = 0;
  virtual void give_up(const std::string& reason) = 0;
};

/// Tries ever dearer methods on each question until it is settled: an abstraction with free timers, induction,
/// unrolling, guided and exact searches, abstractions that keep more, and last an exact search of any size.
void climb(const SearchContext& context, std::span<SliceQuestion* const> questions, const Outlook& outlook);

/// Whether the machines are so many that a search sees little of them, and a solver does better.
bool is_crowded(const Encoding& encoding);
/// Every value of a wide number is a state of its own, and few such searches ever end.
bool stores_a_wide_number(const Encoding& encoding);
/// The cycles that an exhaustive search would try if the two longest timers ran side by side.
double cycles_of_two_timers(const Encoding& encoding);
/// Whether a search could even be written and started in good time.
bool is_searchable(const Encoding& encoding);
/// Whether an exhaustive search by this plan might finish within its cycles.
bool is_promising(const Encoding& encoding, const SearchPlan& plan);

} // namespace trapline

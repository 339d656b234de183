#pragma once

#include "solver/drift.hpp"

namespace trapline {

/// The runs of a model from reset, as a growing number of steps in one solver. A step is one cycle, or a leap: a
/// stretch of like cycles in which only timers, counters and ramps change. What it finds must be replayed.
class Unroller {
public:
  /// With `Pulses`, each step may start by repeating a pair of cycles, which is how edges are counted.
  enum class Leaps { Plain, Pulses };

  struct Pulses {
    Term count;
    std::array<TermRow, 2> inputs;
  };

  struct Step {
    TermRow after;
    Term is_reached;                 ///< Every step up to this one succeeds.
    Term fails;                      ///< Its first cycle is the first to fail.
    std::vector<Term> probes;        ///< In its first cycle.
    std::vector<Term> steady_probes; ///< Whether each keeps its truth in the rest.
    Term leaps;
    Term cycles_so_far;
    Term repeats; ///< The cycles after the first.
    TermRow inputs;
    TermRow slopes;
    std::vector<Term> keeps_inputs;
    std::optional<Pulses> pulses; ///< They come before its first cycle.
  };

  struct Solution {
    std::vector<std::vector<Value>> cycles;
    std::vector<std::size_t> ends; ///< For each step, the number of cycles up to its end.
    z3::model values;
  };

  /// Only the first `real_inputs` inputs are worth keeping steady.
  Unroller(const SymbolicModel& symbolic, std::size_t real_inputs, Leaps leaps = Leaps::Plain);

  const std::vector<Step>& steps() const { return steps_; }
  const TermRow& cells_before(std::size_t step) const { return step == 0 ? initial_ : steps_[step - 1].after; }
  /// Adds steps, more each time. False at the limit.
  bool deepen();
  Term wish_for(const z3::expr& condition) { return session_.switch_for(solver_, condition); }
  /// A run with at least one of the wishes, and as many more as come easily. It is short, and its inputs are steady.
  std::optional<Solution> solve(const std::vector<Term>& wishes);
  /// For when a run does not replay: first gives up ramps, then leaps. Throws CrossCheckError if there were none.
  void leap_less();

private:
  void add_step();
  /// That the inputs of a new step stay as they were. For a fixed input, that is a demand.
  std::vector<Term> wishes_to_keep(const TermRow& inputs, const TermRow& input_slopes,
                                   const std::optional<Pulses>& pulses);
  /// Moves `cells` on past the pulses. `inputs` are those of the cycle that follows.
  Pulses add_pulses(TermRow& cells, const TermRow& inputs);
  /// How far a number may move in one cycle, and how far that takes it in all the repeats.
  std::pair<Term, Term> ramp(const Drift::Rates& rates, const Term& repeats);
  Term carried(const Cell& cell, const Term& value);
  void add_what_fits(std::vector<Term>& required, std::vector<Term> optional, z3::model& best);
  void shorten(std::vector<Term>& required, z3::model& best);
  Solution read(const z3::model& values) const;

  const SymbolicModel& symbolic_;
  Session& session_;
  z3::context& z3_;
  std::size_t real_inputs_;
  Leaps leaps_;
  Drift drift_;
  z3::solver solver_;
  TermRow initial_;
  std::vector<Step> steps_;
  Term may_ramp_;
  Term may_leap_;
  int retreats_ = 0;
};

} // namespace trapline

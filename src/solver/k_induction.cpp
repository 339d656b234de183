#include "solver/k_induction.hpp"

namespace trapline {
namespace {

/// Cycles in a row, of which all but the last succeed.
class Path {
public:
  Path(const SymbolicModel& symbolic, const Claims& claims, bool starts_at_reset)
      : symbolic_(symbolic), session_(symbolic.session()), z3_(session_.z3()), claims_(claims),
        solver_(session_.new_solver()), end_(starts_at_reset ? symbolic.constant_cells(symbolic.interpreter().initial())
                                                             : symbolic.unknown_cells(solver_)),
        last_succeeds_(z3_.bool_val(true)) {}

  void extend(std::span<const Fact> assumed) {
    solver_.add(both(last_succeeds_, at_the_end(assumed)));
    const auto cycle = symbolic_.step(end_, symbolic_.unknown_inputs(solver_));
    auto& breaches = breaches_.emplace_back(claims_.breaches(end_, cycle));
    for (const auto claim : claims_.open) breaches[claim] = session_.name(solver_, breaches[claim]);
    last_succeeds_ = cycle.succeeds;
    for (std::size_t i = 0; i < end_.size(); ++i) end_[i] = session_.name(solver_, cycle.after[i]);
  }

  bool always_ends_with(std::span<const Fact> facts) {
    const auto holds = at_the_end(facts);
    return !is_possible(both(last_succeeds_, negation(both(holds, symbolic_.are_in_range(end_)))));
  }

  /// Keeps a set of claims of which the last cycle can breach none: at all, or if no earlier cycle breaches one.
  void keep_unbreached(std::vector<std::size_t>& claims, bool assumes_none_before) {
    for (;;) {
      std::vector<Term> now;
      std::vector<Term> earlier;
      for (const auto claim : claims) {
        now.push_back(breaches_.back()[claim]);
        for (std::size_t cycle = 0; assumes_none_before && cycle + 1 < breaches_.size(); ++cycle)
          earlier.push_back(breaches_[cycle][claim]);
      }
      const auto was_breached = any_of(z3_, earlier);
      if (!is_possible(both(any_of(z3_, now), negation(was_breached)))) return;
      const auto solution = solver_.get_model();
      if (std::erase_if(claims, [&](std::size_t claim) { return value_in(solution, breaches_.back()[claim]) != 0; }) ==
          0)
        throw SolverGaveUp("Z3's solution breaches no claim");
    }
  }

private:
  Term at_the_end(std::span<const Fact> facts) const {
    std::vector<Term> terms;
    for (const auto& fact : facts) terms.push_back(fact.in(z3_, end_));
    return all_of(z3_, terms);
  }

  bool is_possible(const Term& condition) {
    return !condition.is_false() && session_.is_satisfiable(solver_, {session_.switch_for(solver_, condition)});
  }

  const SymbolicModel& symbolic_;
  Session& session_;
  z3::context& z3_;
  const Claims& claims_;
  z3::solver solver_;
  TermRow end_;
  Term last_succeeds_;
  std::vector<std::vector<Term>> breaches_; ///< By cycle, then by claim.
};

} // namespace

void prove_by_k_induction(const SymbolicModel& symbolic, std::span<const Fact> invariants, std::size_t largest_k,
                          Claims& claims) {
  Path base(symbolic, claims, true);
  Path step(symbolic, claims, false);
  step.extend(invariants);
  if (!base.always_ends_with(invariants) || !step.always_ends_with(invariants))
    throw CrossCheckError("an invariant or a range does not pass a second check in Z3");
  for (std::size_t k = 0;; ++k) {
    auto proved = claims.open;
    step.keep_unbreached(proved, true);
    for (const auto claim : proved) {
      std::erase(claims.open, claim);
      claims.on_proof(claim, k);
    }
    if (k == largest_k || claims.open.empty()) return;
    base.extend({});
    base.keep_unbreached(claims.open, false);
    step.extend(invariants);
  }
}

} // namespace trapline

#include "solver/invariants.hpp"

#include <map>

namespace trapline {
namespace {

void admit_walks(const SymbolicModel& symbolic, Conjecture& conjecture, Wanderer& wanderer) {
  constexpr int most_walks = 60;
  constexpr int most_idle_walks = 4;
  conjecture.admit(symbolic.values_in(symbolic.interpreter().initial()), false);
  for (int walks = 0, idle_walks = 0; walks < most_walks && idle_walks < most_idle_walks; ++walks, ++idle_walks)
    wanderer.walk_from_reset([&](const Snapshot&, const std::vector<Value>& cells) {
      if (conjecture.admit(cells, false)) idle_walks = -1;
    });
}

/// A fact without its bound.
using Form = std::pair<std::vector<Literal>, std::optional<Measure>>;

/// One cycle from any state that has the facts, in which to look for the breach of a fact or a claim.
class Challenger {
public:
  struct Cycle {
    std::vector<Value> before;
    std::vector<Value> inputs;
    std::vector<Value> after;
    std::vector<Value> breaches; ///< By claim.
  };

  Challenger(const SymbolicModel& symbolic, const Claims& claims)
      : session_(symbolic.session()), solver_(session_.new_solver()), before_(symbolic.unknown_cells(solver_)),
        inputs_(symbolic.unknown_inputs(solver_)), succeeds_(session_.unknown(true)) {
    const auto cycle = symbolic.step(before_, inputs_);
    solver_.add(succeeds_ == cycle.succeeds);
    for (const auto& cell : cycle.after) after_.push_back(session_.name(solver_, cell));
    if (claims.open.empty()) return;
    for (const auto& breach : claims.breaches(before_, cycle)) breaches_.push_back(session_.name(solver_, breach));
  }

  /// Facts that were dropped still cost time in each check.
  bool is_cluttered(const std::vector<Fact>& facts) const { return switches_.size() > 2 * facts.size() + 30; }

  std::optional<Cycle> challenge(const std::vector<Fact>& assumed, const std::vector<Fact>& doubted,
                                 const std::vector<std::size_t>& claims) {
    std::vector<Term> breaches;
    breaches.reserve(doubted.size() + claims.size());
    for (const auto& fact : doubted) breaches.push_back(breach_of(fact));
    for (const auto claim : claims) breaches.push_back(breaches_[claim]);
    std::vector assumptions{session_.switch_for(solver_, any_of(session_.z3(), breaches))};
    for (const auto& fact : assumed) assumptions.push_back(switches_for(fact).holds_before);
    std::optional<Cycle> cycle;
    if (session_.is_satisfiable(solver_, assumptions)) {
      const auto solution = solver_.get_model();
      cycle = {values_in(solution, before_), values_in(solution, inputs_), values_in(solution, after_),
               values_in(solution, breaches_)};
    } else {
      used_.clear();
      for (const auto& assumption : solver_.unsat_core()) used_.insert(assumption.id());
    }
    solver_.add(negation(assumptions[0]));
    return cycle;
  }

  /// Whether the last challenge that failed needed the fact for that.
  bool has_used(const Fact& fact) const { return used_.contains(switches_.at(fact).holds_before.id()); }

private:
  struct Switches {
    Term holds_before;
    std::optional<Term> breaks;
  };

  Switches& switches_for(const Fact& fact) {
    if (const auto found = switches_.find(fact); found != switches_.end()) return found->second;
    return switches_.emplace(fact, Switches{session_.switch_for(solver_, fact.in(session_.z3(), before_))})
        .first->second;
  }

  Term breach_of(const Fact& fact) {
    auto& breaks = switches_for(fact).breaks;
    if (!breaks) breaks = session_.switch_for(solver_, both(succeeds_, negation(fact.in(session_.z3(), after_))));
    return *breaks;
  }

  Session& session_;
  z3::solver solver_;
  TermRow before_;
  TermRow inputs_;
  Term succeeds_;
  TermRow after_;
  std::vector<Term> breaches_;
  std::map<Fact, Switches> switches_;
  std::unordered_set<unsigned> used_;
};

} // namespace

std::vector<Fact> find_invariants(const SymbolicModel& symbolic, Conjecture conjecture, Wanderer& wanderer,
                                  Claims claims) {
  admit_walks(symbolic, conjecture, wanderer);
  const bool wants_all = claims.open.empty();
  std::set<Form> needed;
  for (std::optional<Challenger> challenger; wants_all || !claims.open.empty();) {
    const auto facts = conjecture.facts();
    auto doubted = facts;
    if (!wants_all)
      std::erase_if(doubted, [&](const Fact& fact) { return !needed.contains({fact.when, fact.measure}); });
    if (!challenger || challenger->is_cluttered(facts)) challenger.emplace(symbolic, claims);
    const auto cycle = challenger->challenge(facts, doubted, claims.open);
    if (!cycle) {
      const auto known = needed.size();
      for (const auto& fact : facts)
        if (challenger->has_used(fact)) needed.emplace(fact.when, fact.measure);
      if (wants_all || needed.size() == known) return doubted;
      continue;
    }
    // The facts only get weaker, so they will never rule out this cycle.
    if (std::erase_if(claims.open, [&](std::size_t claim) { return cycle->breaches[claim] != 0; }) > 0) continue;
    if (!conjecture.admit(cycle->after, true)) throw SolverGaveUp("Z3's solution breaks no fact");
    wanderer.rush(cycle->before, cycle->after, cycle->inputs,
                  [&](const Snapshot&, const std::vector<Value>& cells) { conjecture.admit(cells, false); });
  }
  return {};
}

} // namespace trapline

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

std::vector<Value> values_of(const z3::model& solution, const TermRow& terms) {
  std::vector<Value> values;
  for (const auto& term : terms) values.push_back(value_in(solution, term));
  return values;
}

} // namespace

std::vector<Fact> find_invariants(const SymbolicModel& symbolic, Conjecture conjecture, Wanderer& wanderer) {
  admit_walks(symbolic, conjecture, wanderer);
  auto& session = symbolic.session();
  auto& z3 = session.z3();
  auto solver = session.new_solver();
  const auto before = symbolic.unknown_cells(solver);
  const auto inputs = symbolic.unknown_inputs(solver);
  auto cycle = symbolic.step(before, inputs);
  solver.add(cycle.succeeds);
  for (auto& cell : cycle.after) cell = session.name(solver, cell);

  struct Switches {
    Term holds_before;
    Term breaks;
  };
  std::map<Fact, Switches> switches;
  for (;;) {
    auto facts = conjecture.facts();
    std::vector<Term> assumptions;
    std::vector<Term> breaches;
    for (const auto& fact : facts) {
      auto found = switches.find(fact);
      if (found == switches.end()) {
        const auto holds = session.switch_for(solver, fact.in(z3, before));
        found = switches.emplace(fact, Switches{holds, session.switch_for(solver, negation(fact.in(z3, cycle.after)))})
                    .first;
      }
      assumptions.push_back(found->second.holds_before);
      breaches.push_back(found->second.breaks);
    }
    assumptions.push_back(session.switch_for(solver, any_of(z3, breaches)));
    if (!session.is_satisfiable(solver, assumptions)) return facts;

    // Whatever follows a state that the facts must admit, they must admit too.
    constexpr std::size_t steps_onward = 24;
    const auto solution = solver.get_model();
    const auto after = values_of(solution, cycle.after);
    if (!conjecture.admit(after, true)) throw SolverGaveUp("Z3's solution breaks no fact");
    wanderer.walk(symbolic.snapshot_of(after), values_of(solution, inputs), steps_onward,
                  [&](const Snapshot&, const std::vector<Value>& cells) { conjecture.admit(cells, false); });
    solver.add(negation(assumptions.back()));
  }
}

} // namespace trapline

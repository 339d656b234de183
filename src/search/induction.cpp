#include "search/induction.hpp"

#include "solver/dead_ends.hpp"
#include "solver/invariants.hpp"
#include "solver/k_induction.hpp"
#include "solver/observer.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <numeric>

namespace trapline {
namespace {

constexpr Session::Effort effort_for_one_cycle = 5'000'000;
constexpr std::string_view no_proof = "Z3 found no proof by induction";

/// Tries ever costlier kinds of invariant on the claims that are left.
class Prover {
public:
  using OnProof = std::function<void(std::size_t claim, std::string proof)>;

  Prover(const SymbolicModel& symbolic, std::size_t claims, decltype(Claims::breaches) breaches, OnProof on_proof)
      : symbolic_(symbolic), session_(symbolic.session()), landmarks_(symbolic), wanderer_(symbolic, landmarks_),
        claims_{std::move(breaches), std::vector<std::size_t>(claims)}, on_proof_(std::move(on_proof)) {
    std::iota(claims_.open.begin(), claims_.open.end(), 0);
  }

  /// The claims are about the probes, or else about errors.
  void prove(bool are_probes, Persistence persistence) {
    persistence_ = persistence;
    if (symbolic_.interpreter().initial_error()) return;
    constexpr int walks = 8;
    for (int walk = 0; walk < walks && !claims_.open.empty(); ++walk) {
      const bool is_sound = wanderer_.walk_from_reset([&](const Snapshot& snapshot, const std::vector<Value>&) {
        std::erase_if(claims_.open, [&](std::size_t claim) { return are_probes && snapshot.probes[claim]; });
      });
      if (!is_sound && !are_probes) return;
    }
    using enum Conjecture::Detail;
    try_induction(2);
    if (add_invariants(OneLiteral, claims_)) try_induction(0);
    if (persistence == Persistence::Brief) return;
    if (add_invariants(TwoLiterals, claims_)) try_induction(0);
    // What is left may follow from itself over several cycles, with facts that nothing points to.
    if (add_invariants(SingleCells, {})) try_induction(2);
    add_invariants(OneLiteral, {});
    try_induction(8);
  }

private:
  void attempt(const std::function<void()>& work) {
    if (claims_.open.empty()) return;
    // A larger model needs more for the same kind of proof.
    session_.allow(steps_for(persistence_, 4'000'000 + 5'000 * std::ssize(symbolic_.expressions())));
    session_.attempt(work);
  }

  bool add_invariants(Conjecture::Detail detail, const Claims& wanted_for) {
    const auto known = invariants_.size();
    attempt([&] {
      for (auto& fact : find_invariants(symbolic_, {symbolic_, landmarks_, detail}, wanderer_, wanted_for))
        if (std::ranges::find(invariants_, fact) == invariants_.end()) invariants_.push_back(std::move(fact));
    });
    return invariants_.size() > known;
  }

  void try_induction(std::size_t largest_k) {
    claims_.on_proof = [&](std::size_t claim, std::size_t k) {
      on_proof_(claim, fmt::format(
                           "{}induction in Z3{}", k < 2 ? "" : fmt::format("{}-", k),
                           invariants_.empty() ? "" : ", with " + count_of(invariants_.size(), "auxiliary invariant")));
    };
    attempt([&] { prove_by_k_induction(symbolic_, invariants_, largest_k, claims_); });
  }

  const SymbolicModel& symbolic_;
  Session& session_;
  Landmarks landmarks_;
  Wanderer wanderer_;
  Claims claims_;
  OnProof on_proof_;
  Persistence persistence_ = Persistence::Full;
  std::vector<Fact> invariants_;
};

void prove_never(Session& session, const Model& model, std::vector<ExprId> conditions, Persistence persistence,
                 const Prover::OnProof& on_proof) {
  const auto breaches = [](const TermRow&, const SymbolicCycle& cycle) {
    auto seen = cycle.probes;
    for (auto& probe : seen) probe = both(cycle.succeeds, probe);
    return seen;
  };
  session.attempt([&] {
    const auto count = conditions.size();
    const SymbolicModel symbolic(session, model, std::move(conditions));
    Prover(symbolic, count, breaches, on_proof).prove(true, persistence);
  });
}

} // namespace

std::vector<Finding> prove_by_induction(const SearchContext& context, const Model& model,
                                        std::span<const ExprId> formulas, Persistence persistence) {
  std::vector<Finding> findings(formulas.size(), {Answer::Unknown, {}, std::string(no_proof)});
  if (formulas.empty()) return findings;
  Session session(context.control, context.deadline);
  // Conditions share their invariants. A sequence needs its own, about its observer.
  auto shared = model;
  std::vector<ExprId> conditions;
  std::vector<std::size_t> owners;
  std::vector<std::size_t> sequences;
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    const auto condition = plain_goal(shared.expressions, formulas[i]);
    (condition ? owners : sequences).push_back(i);
    if (condition) conditions.push_back(*condition);
  }
  if (!conditions.empty())
    prove_never(session, shared, conditions, persistence, [&](std::size_t claim, std::string proof) {
      findings[owners[claim]] = {Answer::Absent, {}, std::move(proof)};
    });
  for (const auto i : sequences) {
    auto observed = model;
    if (const auto condition = add_observer(observed, formulas[i]))
      prove_never(session, observed, {*condition}, persistence,
                  [&](std::size_t, std::string proof) { findings[i] = {Answer::Absent, {}, std::move(proof)}; });
  }
  return findings;
}

bool prove_starts_alike(const SearchContext& context, Model model, const Snapshot& other_start) {
  std::vector<ExprId> outputs;
  for (const auto id : model.outputs) outputs.push_back(model.variables[id].definition.value_or(model.read(id)));
  Session session(context.control, context.deadline);
  bool are_alike = false;
  session.attempt([&] {
    session.allow(steps_for(Persistence::Brief, effort_for_one_cycle));
    const SymbolicModel symbolic(session, model, outputs);
    auto solver = session.new_solver();
    const auto inputs = symbolic.unknown_inputs(solver);
    const auto own = symbolic.step(symbolic.constant_cells(symbolic.interpreter().initial()), inputs);
    const auto other = symbolic.step(symbolic.constant_cells(other_start), inputs);
    std::vector differences{negation(other.succeeds)};
    for (const auto row : {&SymbolicCycle::after, &SymbolicCycle::probes})
      for (std::size_t i = 0; i < (own.*row).size(); ++i)
        differences.push_back(compare(Op::NotEqual, (own.*row)[i], (other.*row)[i]));
    solver.add(both(own.succeeds, any_of(session.z3(), differences)));
    are_alike = !session.is_satisfiable(solver, {});
  });
  return are_alike;
}

Finding prove_free_of_errors(const SearchContext& context, const Model& model, Persistence persistence) {
  Finding finding{Answer::Unknown, {}, std::string(no_proof)};
  Session session(context.control, context.deadline);
  session.attempt([&] {
    session.allow(effort_for_one_cycle);
    const SymbolicModel symbolic(session, model, {});
    const DeadEnds dead_ends(symbolic);
    const auto breaches = [&](const TermRow& before, const SymbolicCycle& cycle) {
      return std::vector{either(cycle.fails, dead_ends.suspected_at(before))};
    };
    Prover(symbolic, 1, breaches, [&](std::size_t, std::string proof) {
      finding = {Answer::Absent, {}, std::move(proof)};
    }).prove(false, persistence);
  });
  return finding;
}

} // namespace trapline

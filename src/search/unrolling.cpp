#include "search/unrolling.hpp"

#include "search/encoding.hpp"
#include "search/lockstep.hpp"
#include "solver/dead_ends.hpp"
#include "solver/observer.hpp"
#include "solver/unroller.hpp"

namespace trapline {
namespace {

/// Spent on each new run before giving up.
Session::Effort patience(Persistence persistence) { return steps_for(persistence, 15'000'000); }

/// Tries the cheaper kind of leap first. `search` returns whether it has found all that it wants.
void with_each_unroller(const SymbolicModel& symbolic, std::size_t real_inputs, Persistence persistence,
                        const std::function<bool(Unroller&)>& search) {
  for (const auto leaps : {Unroller::Leaps::Plain, Unroller::Leaps::Pulses}) {
    bool is_done = false;
    symbolic.session().allow(patience(persistence));
    symbolic.session().attempt([&] {
      Unroller unroller(symbolic, real_inputs, leaps);
      is_done = search(unroller);
    });
    if (is_done || !Drift(symbolic).has_counter) return;
  }
}

Term wish_to_see(Session& session, Unroller& unroller, std::size_t probe) {
  std::vector<Term> sightings;
  for (const auto& step : unroller.steps()) sightings.push_back(both(step.is_reached, step.probes[probe]));
  return unroller.wish_for(any_of(session.z3(), sightings));
}

void gather_runs(Session& session, const Model& model, std::span<const ExprId> formulas, Persistence persistence,
                 RunPool& pool) {
  auto observed = model;
  std::map<std::size_t, std::size_t> probe_of;
  std::vector<ExprId> conditions;
  auto& open = pool.open;
  std::erase_if(open, [&](std::size_t formula) {
    const auto condition = add_observer(observed, formulas[formula]);
    probe_of[formula] = conditions.size();
    return observed.expressions.constant_value(
               conditions.emplace_back(condition.value_or(observed.expressions.truth(false)))) == 0;
  });
  const SymbolicModel symbolic(session, observed, conditions);
  if (symbolic.interpreter().initial_error()) return;

  with_each_unroller(symbolic, model.inputs.size(), persistence, [&](Unroller& unroller) {
    while (!open.empty() && unroller.deepen()) {
      std::unordered_map<std::size_t, Term> wish_of;
      for (const auto formula : open) wish_of.emplace(formula, wish_to_see(session, unroller, probe_of.at(formula)));
      while (!open.empty()) {
        std::vector<Term> wishes;
        for (const auto formula : open) wishes.push_back(wish_of.at(formula));
        auto solution = unroller.solve(wishes);
        if (!solution) break;
        Trace trace{std::move(solution->cycles)};
        for (auto& inputs : trace.cycles) inputs.resize(model.inputs.size());
        if (pool.offer(std::move(trace)))
          session.allow(patience(persistence));
        else
          unroller.leap_less();
      }
    }
    return open.empty();
  });
}

/// Cuts the trace after its first failure, or else at a dead end at the end of a step.
std::optional<Trace> cut_at_error(const SymbolicModel& symbolic, DeadEnds& dead_ends, Unroller::Solution solution,
                                  std::size_t suspect) {
  const auto& interpreter = symbolic.interpreter();
  Trace trace{std::move(solution.cycles)};
  auto snapshot = interpreter.initial();
  for (std::size_t length = 0; length < suspect;) {
    symbolic.session().throw_if_stopped();
    const auto result = interpreter.step(snapshot, trace.cycles[length++]);
    if (result.refusal) return std::nullopt;
    if (result.error) {
      trace.cycles.resize(length);
      return trace;
    }
  }
  trace.cycles.resize(suspect);
  return dead_ends.is_one(snapshot) ? std::optional(trace) : std::nullopt;
}

/// Whether the search would store the two rows of cells as the same state.
Term are_stored_alike(const SymbolicModel& symbolic, const Encoding& encoding, const TermRow& a, const TermRow& b) {
  auto& z3 = symbolic.session().z3();
  const auto& model = symbolic.model();
  const auto& cells = symbolic.cells();
  std::vector<Term> conditions;
  std::map<VariableId, std::vector<Term>> states;
  for (std::size_t i = 0; i < cells.size(); ++i)
    if (cells[i].holds == Cell::Holds::State) states[cells[i].variable].push_back(a[i]);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto are_both_from = [&](Value cap) {
      return all_of(z3, {compare_counts(Op::GreaterEqual, a[i], z3.int_val(cap)),
                         compare_counts(Op::GreaterEqual, b[i], z3.int_val(cap))});
    };
    std::vector ways{compare(Op::Equal, a[i], b[i])};
    if (cells[i].holds == Cell::Holds::Held)
      ways.push_back(are_both_from(encoding.held_cap(model.expressions[cells[i].owner])));
    if (cells[i].holds == Cell::Holds::Elapsed) {
      const auto machine = model.variables[cells[i].variable].machine;
      const auto& is_in = states[model.machines[machine].state];
      if (is_in.empty()) ways.push_back(are_both_from(encoding.largest_cap(machine) - 1));
      for (std::size_t state = 0; state < is_in.size(); ++state) {
        const auto cap = encoding.caps[machine][static_cast<StateId>(state)];
        ways.push_back(cap <= 1 ? is_in[state] : both(is_in[state], are_both_from(cap - 1)));
      }
    }
    conditions.push_back(any_of(z3, ways));
  }
  return all_of(z3, conditions);
}

bool is_endless_stay(const Encoding& encoding, const SymbolicModel& symbolic, const Trace& lasso,
                     std::size_t loop_start) {
  const auto& interpreter = symbolic.interpreter();
  auto snapshot = interpreter.initial();
  std::vector<Word> start;
  for (std::size_t i = 0; i < lasso.cycles.size(); ++i) {
    symbolic.session().throw_if_stopped();
    if (i == loop_start) start = encoding.state_of(snapshot);
    if (!interpreter.step(snapshot, lasso.cycles[i]).succeeded() || (i >= loop_start && !snapshot.probes[0]))
      return false;
  }
  return encoding.state_of(snapshot) == start;
}

} // namespace

SharedRuns find_runs_by_unrolling(const SearchContext& context, const Model& model, std::span<const ExprId> formulas,
                                  Persistence persistence) {
  Session session(context.control, context.deadline);
  RunPool pool(model, formulas, [&] { session.throw_if_stopped(); });
  session.attempt([&] {
    constexpr std::size_t too_many_machines = 100;
    if (model.machines.size() > too_many_machines) offer_lockstep_runs(model, pool);
    if (!pool.open.empty()) gather_runs(session, model, formulas, persistence, pool);
  });
  return pool.take_fewest();
}

std::optional<Trace> find_error_by_unrolling(const SearchContext& context, const Model& model,
                                             Persistence persistence) {
  Session session(context.control, context.deadline);
  std::optional<Trace> found;
  session.attempt([&] {
    const SymbolicModel symbolic(session, model, {});
    if (symbolic.interpreter().initial_error()) {
      found = Trace();
      return;
    }
    session.allow(patience(persistence));
    DeadEnds dead_ends(symbolic);
    if (dead_ends.is_one(symbolic.interpreter().initial())) found = Trace();
    with_each_unroller(symbolic, model.inputs.size(), persistence, [&](Unroller& unroller) {
      for (bool goes_on = unroller.deepen(); !found && goes_on;) {
        std::vector<Term> errors;
        for (const auto& step : unroller.steps())
          errors.push_back(either(step.fails, both(step.is_reached, dead_ends.suspected_at(step.after))));
        auto solution = unroller.solve({unroller.wish_for(any_of(session.z3(), errors))});
        if (!solution) {
          goes_on = unroller.deepen();
          continue;
        }
        const auto first =
            std::ranges::find_if(errors, [&](const Term& error) { return value_in(solution->values, error) != 0; });
        if (first == errors.end()) throw SolverGaveUp("its solution is incomplete");
        const auto suspect = solution->ends[static_cast<std::size_t>(first - errors.begin())];
        const auto ways = dead_ends.ways_known();
        found = cut_at_error(symbolic, dead_ends, std::move(*solution), suspect);
        if (!found && dead_ends.ways_known() == ways) unroller.leap_less();
      }
      return found.has_value();
    });
  });
  return found;
}

std::optional<Trace> find_endless_stay(const SearchContext& context, const Model& model, ExprId condition,
                                       Persistence persistence) {
  Session session(context.control, context.deadline);
  std::optional<Trace> found;
  session.attempt([&] {
    const SymbolicModel symbolic(session, model, {condition});
    if (symbolic.interpreter().initial_error()) return;
    const Encoding encoding(model, {condition});
    Unroller unroller(symbolic, model.inputs.size());
    session.allow(patience(persistence));
    for (bool goes_on = unroller.deepen(); !found && goes_on;) {
      // A loop that closes earlier also closes at the last step, from a later start. It never starts at reset.
      const auto& steps = unroller.steps();
      std::vector<Term> loops;
      auto stays = steps.back().is_reached;
      for (auto start = steps.size() - 1; start > 0; --start) {
        stays = all_of(session.z3(), {stays, steps[start].probes[0], steps[start].steady_probes[0]});
        loops.push_back(unroller.wish_for(
            both(stays, are_stored_alike(symbolic, encoding, steps[start - 1].after, steps.back().after))));
      }
      auto solution = unroller.solve({unroller.wish_for(any_of(session.z3(), loops))});
      if (!solution) {
        goes_on = unroller.deepen();
        continue;
      }
      const auto shortest =
          std::ranges::find_if(loops, [&](const Term& loop) { return value_in(solution->values, loop) != 0; });
      const auto start = solution->ends[static_cast<std::size_t>(loops.end() - shortest) - 1];
      Trace lasso{std::move(solution->cycles), start};
      if (is_endless_stay(encoding, symbolic, lasso, start))
        found = std::move(lasso);
      else
        unroller.leap_less();
    }
  });
  return found;
}

} // namespace trapline

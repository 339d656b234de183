#include "solver/unroller.hpp"

namespace trapline {
namespace {

constexpr std::size_t most_steps = 128;
/// A trace is kept cycle by cycle, so its size needs a limit.
constexpr Value most_values_in_a_run = 40'000'000;
/// Showing that a depth is just too small can be far harder than finding a run at the next one.
constexpr Session::Effort effort_at_one_depth = 3'000'000;
/// For a check that could only make a run better.
constexpr Session::Effort effort_to_improve = 150'000;

} // namespace

Unroller::Unroller(const SymbolicModel& symbolic, std::size_t real_inputs, Leaps leaps)
    : symbolic_(symbolic), session_(symbolic.session()), z3_(session_.z3()), real_inputs_(real_inputs), leaps_(leaps),
      drift_(symbolic), solver_(session_.new_solver()),
      initial_(symbolic.constant_cells(symbolic.interpreter().initial())), may_ramp_(session_.unknown(true)),
      may_leap_(drift_.expressions.empty() ? Term(z3_.bool_val(false)) : session_.unknown(true)) {}

bool Unroller::deepen() {
  const auto depth = steps_.size() + std::max<std::size_t>(2, steps_.size() / 3);
  if (depth > most_steps) return false;
  while (steps_.size() < depth) add_step();
  return true;
}

std::pair<Term, Term> Unroller::ramp(const Drift::Rates& rates, const Term& repeats) {
  Term slope = z3_.int_val(0);
  Term distance = slope;
  for (const auto rate : rates) {
    const auto is_chosen = both(may_ramp_, session_.unknown(true));
    slope = choice(is_chosen, z3_.int_val(rate), slope);
    distance = choice(is_chosen, z3_.int_val(rate) * repeats, distance);
  }
  return {session_.name(solver_, slope), session_.name(solver_, distance)};
}

/// Names keep later steps from being simplified together with earlier ones. A count stays a chain for a while.
Term Unroller::carried(const Cell& cell, const Term& value) {
  constexpr std::size_t most_links = 8;
  if (!cell.counts_cycles() || (steps_.size() + 1) % most_links == 0) return session_.name(solver_, value);

  return value.is_ite() ? choice(session_.name(solver_, value.arg(0)), value.arg(1), value.arg(2)) : value;
}

Unroller::Pulses Unroller::add_pulses(TermRow& cells, const TermRow& inputs) {
  const auto& model = symbolic_.model();
  Pulses pulses{session_.unknown(false)};
  TermRow after_one;
  TermRow after_all;
  LastCycle last{.drifting = drift_.expressions, .is_one_of_two = true};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    auto rates = drift_.of_cell[i];
    for (const auto rate : drift_.of_cell[i]) rates.insert(2 * rate);
    if (symbolic_.cells()[i].counts_cycles()) rates.insert(2);
    const auto [slope, distance] = ramp(rates, pulses.count);
    const auto moved = [&](const Term& by) { return rates.empty() ? cells[i] : session_.name(solver_, cells[i] + by); };
    after_one.push_back(moved(slope));
    after_all.push_back(moved(distance));
    last.before.push_back(moved(distance - slope));
  }
  for (auto& row : pulses.inputs) {
    row = symbolic_.unknown_inputs(solver_);
    for (std::size_t i = 0; i < row.size(); ++i)
      if (model.variables[model.inputs[i]].role == Role::FixedInput) row[i] = inputs[i];
    last.inputs = row;
    const auto cycle = symbolic_.step(cells, row, &last);
    last.needs.push_back(cycle.succeeds);
    last.before = std::exchange(last.after, {});
    cells = cycle.after;
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    last.needs.push_back(compare(Op::Equal, cells[i], after_one[i]));
    last.needs.push_back(compare(Op::Equal, last.before[i], after_all[i]));
  }
  last.needs.push_back(may_ramp_);
  solver_.add(pulses.count >= 0 && either(pulses.count <= 0, all_of(z3_, last.needs)));
  cells = std::move(after_all);
  return pulses;
}

std::vector<Term> Unroller::wishes_to_keep(const TermRow& inputs, const TermRow& input_slopes,
                                           const std::optional<Pulses>& pulses) {
  const auto& model = symbolic_.model();
  std::vector<Term> keeps_inputs;
  for (std::size_t i = 0; i < real_inputs_; ++i) {
    const auto& input = model.variables[model.inputs[i]];
    if (!symbolic_.reads(model.inputs[i])) continue;
    const auto earlier = steps_.empty() ? constant_term(z3_, input.type, input.initial) : steps_.back().inputs[i];
    const auto is_kept = compare(Op::Equal, inputs[i], earlier);
    if (pulses)
      for (const auto& row : pulses->inputs) keeps_inputs.push_back(wish_for(compare(Op::Equal, row[i], earlier)));
    if (input.role == Role::FixedInput && !steps_.empty())
      solver_.add(is_kept);
    else
      keeps_inputs.push_back(wish_for(both(is_kept, compare(Op::Equal, input_slopes[i], z3_.int_val(0)))));
  }
  return keeps_inputs;
}

void Unroller::add_step() {
  const auto& model = symbolic_.model();
  const auto& cells = symbolic_.cells();
  auto before = cells_before(steps_.size());
  const auto inputs = symbolic_.unknown_inputs(solver_);
  const auto pulses = leaps_ == Leaps::Pulses ? std::optional(add_pulses(before, inputs)) : std::nullopt;
  // With the times as the unknowns, every sum of repeats cancels to a difference of two, which Z3 handles far better.
  auto first_cycle = sum(steps_.empty() ? Term(z3_.int_val(0)) : steps_.back().cycles_so_far, z3_.int_val(1));
  if (pulses) first_cycle = sum(first_cycle, 2 * pulses->count);
  const auto cycles_so_far = may_leap_.is_false() ? first_cycle : session_.unknown(false);
  const Term repeats = (cycles_so_far - first_cycle).simplify();
  const auto leaps = session_.name(solver_, compare(Op::Greater, repeats, z3_.int_val(0)));
  solver_.add(repeats >= 0 && cycles_so_far <= z3_.int_val(most_values_in_a_run / (std::ssize(inputs) + 8)));

  LastCycle last{drift_.expressions};
  TermRow input_slopes;
  TermRow cell_slopes;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto& rates = drift_.of_variable[model.inputs[i]];
    const auto [slope, distance] = ramp(rates, repeats);
    input_slopes.push_back(slope);
    last.inputs.push_back(rates.empty() ? inputs[i] : sum(inputs[i], distance));
    if (!rates.empty()) solver_.add(is_within(last.inputs[i], model.variables[model.inputs[i]].range));
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto [slope, distance] = ramp(drift_.of_cell[i], repeats);
    cell_slopes.push_back(slope);
    if (cells[i].counts_cycles())
      last.before.push_back(add_to_count(before[i], repeats));
    else
      last.before.push_back(cells[i].is_condition ? before[i] : sum(before[i], distance));
  }
  const auto cycle = symbolic_.step(before, inputs, &last);

  TermRow after;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    after.push_back(carried(cells[i], last.after[i]));
    if (cells[i].counts_cycles()) continue;
    const auto moved = [&](const Term& value) { return cells[i].is_condition ? value : sum(value, cell_slopes[i]); };
    last.needs.push_back(compare(Op::Equal, after[i], moved(last.before[i])));
    if (!cells[i].is_condition) last.needs.push_back(compare(Op::Equal, cycle.after[i], moved(before[i])));
  }
  last.needs.push_back(may_leap_);
  solver_.add(either(negation(leaps), all_of(z3_, last.needs)));

  auto keeps_inputs = wishes_to_keep(inputs, input_slopes, pulses);
  const auto was_reached = steps_.empty() ? Term(z3_.bool_val(true)) : steps_.back().is_reached;
  steps_.push_back({std::move(after), session_.name(solver_, both(was_reached, cycle.succeeds)),
                    both(was_reached, cycle.fails), cycle.probes, std::move(last.steady_probes), leaps, cycles_so_far,
                    repeats, inputs, std::move(input_slopes), std::move(keeps_inputs), pulses});
}

/// Asks for everything, and drops the last wish of each conflict. Conflicts are far cheaper to find than solutions.
void Unroller::add_what_fits(std::vector<Term>& required, std::vector<Term> optional, z3::model& best) {
  std::erase_if(optional, [](const Term& wish) { return constant_in(wish).has_value(); });
  while (!optional.empty()) {
    auto wishes = required;
    wishes.insert(wishes.end(), optional.begin(), optional.end());
    const auto result = session_.check(solver_, wishes, effort_to_improve);
    if (result == z3::sat) {
      best = z3::model(solver_.get_model());
      required = std::move(wishes);
      return;
    }
    if (result == z3::unknown) {
      optional.erase(optional.begin() + std::ssize(optional) / 2, optional.end());
      continue;
    }
    std::unordered_set<unsigned> conflict;
    for (const auto& wish : solver_.unsat_core()) conflict.insert(wish.id());
    const auto last = std::ranges::find_if(optional.rbegin(), optional.rend(),
                                           [&](const Term& wish) { return conflict.contains(wish.id()); });
    if (last == optional.rend()) return;
    optional.erase(std::next(last).base());
  }
}

void Unroller::shorten(std::vector<Term>& required, z3::model& best) {
  const auto& length = steps_.back().cycles_so_far;
  auto too_short = std::ssize(steps_) - 1;
  // The first solution is often the shortest, which one check shows.
  for (auto limit = value_in(best, length) - 1; limit > too_short; limit = (too_short + value_in(best, length)) / 2) {
    required.push_back(wish_for(length <= z3_.int_val(limit)));
    if (session_.check(solver_, required, effort_to_improve) == z3::sat)
      best = z3::model(solver_.get_model());
    else
      too_short = limit;
    required.pop_back();
  }
  required.push_back(wish_for(length <= z3_.int_val(value_in(best, length))));
}

std::optional<Unroller::Solution> Unroller::solve(const std::vector<Term>& wishes) {
  const auto some = wish_for(any_of(z3_, wishes));
  if (some.is_false() || session_.check(solver_, {some}, effort_at_one_depth) != z3::sat) return std::nullopt;
  auto best = solver_.get_model();
  session_.attempt([&] {
    std::vector<Term> required;
    std::vector<Term> optional;
    for (const auto& wish : wishes) (value_in(best, wish) != 0 ? required : optional).push_back(wish);
    add_what_fits(required, std::move(optional), best);
    shorten(required, best);
    std::vector<Term> steadiness;
    for (const auto& step : steps_)
      steadiness.insert(steadiness.end(), step.keeps_inputs.begin(), step.keeps_inputs.end());
    // Each change that is needed costs a check, and nobody reads a run with so many.
    constexpr std::size_t most_to_steady = 600;
    if (steadiness.size() <= most_to_steady) add_what_fits(required, std::move(steadiness), best);
  });
  return read(best);
}

Unroller::Solution Unroller::read(const z3::model& values) const {
  Solution solution{.values = values};
  for (const auto& step : steps_) {
    if (step.pulses) {
      const std::array pair{values_in(values, step.pulses->inputs[0]), values_in(values, step.pulses->inputs[1])};
      for (auto left = value_in(values, step.pulses->count); left > 0; --left)
        solution.cycles.insert(solution.cycles.end(), pair.begin(), pair.end());
    }
    auto inputs = values_in(values, step.inputs);
    const auto slopes = values_in(values, step.slopes);
    for (auto cycles = 1 + value_in(values, step.repeats); cycles > 0; --cycles) {
      solution.cycles.push_back(inputs);
      std::ranges::transform(inputs, slopes, inputs.begin(), std::plus{});
    }
    solution.ends.push_back(solution.cycles.size());
  }
  return solution;
}

void Unroller::leap_less() {
  if (retreats_ == 2)
    throw CrossCheckError("Z3 and the interpreter disagree: a run does not show what it was found for");
  solver_.add(negation(retreats_++ == 0 ? may_ramp_ : may_leap_));
}

} // namespace trapline

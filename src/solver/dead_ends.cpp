#include "solver/dead_ends.hpp"

namespace trapline {

DeadEnds::DeadEnds(const SymbolicModel& symbolic)
    : symbolic_(symbolic), session_(symbolic.session()), solver_(session_.new_solver()),
      inputs_(symbolic.unknown_inputs(solver_)), ways_(1) {
  const auto& model = symbolic.model();
  for (const auto input : model.inputs) {
    const auto memory = symbolic.memory_of(input);
    ways_[0].push_back({memory, memory ? 0 : model.variables[input].initial});
  }

  auto situations = session_.new_solver();
  const auto cells = symbolic.unknown_cells(situations);
  situations.add(fails(ways_[0], cells));
  constexpr std::size_t most_ways = 200;
  constexpr int most_dead_ends = 16;
  for (int dead_ends = 0;
       ways_.size() < most_ways && dead_ends < most_dead_ends && session_.is_satisfiable(situations);) {
    const auto solution = situations.get_model();
    std::vector<Value> values;
    std::vector<Term> is_the_same;
    for (const auto& cell : cells) {
      values.push_back(value_in(solution, cell));
      is_the_same.push_back(compare(
          Op::Equal, cell, constant_term(session_.z3(), cell.is_bool() ? bool_type : integer_type, values.back())));
    }
    if (is_one(symbolic.snapshot_of(values))) {
      ++dead_ends;
      situations.add(negation(all_of(session_.z3(), is_the_same)));
    } else {
      situations.add(fails(ways_.back(), cells));
    }
  }
}

Term DeadEnds::fails(const Way& way, const TermRow& cells) const {
  const auto& model = symbolic_.model();
  TermRow inputs;
  std::vector<Term> faults;
  for (const auto& [base, value] : way) {
    const auto& input = model.variables[model.inputs[inputs.size()]];
    const auto constant = constant_term(session_.z3(), input.type, value);
    if (!base)
      inputs.push_back(constant);
    else
      inputs.push_back(input.type == bool_type ? compare(Op::NotEqual, cells[*base], constant)
                                               : sum(cells[*base], constant));
    faults.push_back(negation(is_within(inputs.back(), input.range)));
  }
  faults.push_back(symbolic_.refuses(cells, inputs));
  return any_of(session_.z3(), faults);
}

Term DeadEnds::suspected_at(const TermRow& cells) const {
  std::vector<Term> failures;
  for (const auto& way : ways_) failures.push_back(fails(way, cells));
  return all_of(session_.z3(), failures);
}

bool DeadEnds::is_one(const Snapshot& snapshot) {
  const auto is_allowed = negation(symbolic_.refuses(symbolic_.constant_cells(snapshot), inputs_));
  if (!session_.is_satisfiable(solver_, {session_.name(solver_, is_allowed)})) return true;
  const auto solution = solver_.get_model();
  const auto values = symbolic_.values_in(snapshot);
  auto relative = ways_[0];
  Way absolute;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const auto value = absolute.emplace_back(Pick{{}, value_in(solution, inputs_[i])}).value;
    const auto base = relative[i].base;
    relative[i].value = value - (base ? values[*base] : 0);
  }
  // Which of the two suits other situations depends on the assumptions, so they take turns.
  ways_.push_back(ways_.size() % 2 == 0 ? std::move(absolute) : std::move(relative));
  return false;
}

} // namespace trapline

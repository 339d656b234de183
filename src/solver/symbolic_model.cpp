#include "solver/symbolic_model.hpp"

#include <map>

namespace trapline {

SymbolicModel::SymbolicModel(Session& session, const Model& model, std::vector<ExprId> probes)
    : session_(session), interpreter_(model, std::move(probes)), is_read_(model.variables.size()) {
  const auto& x = model.expressions;
  const auto roots = model.roots(interpreter_.probes());
  expressions_ = x.reachable(roots);
  for (const auto id : expressions_)
    if (x[id].op == Op::Read) is_read_[static_cast<VariableId>(x[id].value)] = true;
  std::vector<ExprId> own;
  for (const auto& condition : model.evaluated()) own.push_back(condition.expr);
  for (const auto owner : x.memories_in(own)) checked_memories_.insert(x[owner].value);

  constexpr Interval any_count{0, largest_magnitude};
  for (const auto owner : x.memories_in(roots)) {
    const auto node = x[owner];
    cells_.push_back(node.op == Op::Held ? Cell{Cell::Holds::Held, false, any_count, {}, owner}
                                         : Cell{Cell::Holds::Prev, node.type == bool_type, node.range, {}, owner});
  }
  bool has_fixed_inputs = false;
  for (const auto id : model.variables.ids()) {
    const auto& variable = model.variables[id];
    if (variable.role == Role::State && !model.machines[variable.machine].moves.empty())
      for (Value state = 0; state < std::ssize(model.machines[variable.machine].states); ++state)
        cells_.push_back({.holds = Cell::Holds::State, .variable = id, .state = state});
    if (!reads(id)) continue;
    has_fixed_inputs = has_fixed_inputs || variable.role == Role::FixedInput;
    if (variable.role == Role::Elapsed) cells_.push_back({Cell::Holds::Elapsed, false, any_count, id});
    if (variable.role == Role::FixedInput || variable.role == Role::Var || variable.role == Role::StoredOutput)
      cells_.push_back({Cell::Holds::Variable, variable.type == bool_type, variable.range, id});
  }
  if (has_fixed_inputs) cells_.push_back({Cell::Holds::Started});

  for (const auto& machine : model.machines)
    for_each_action(machine, [&](const Action& action) {
      if (!action.value && reads(action.target)) throw SolverGaveUp("it reads an output that may be left open");
    });
}

std::optional<std::size_t> SymbolicModel::memory_of(VariableId variable) const {
  const auto& x = model().expressions;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (cells_[i].holds != Cell::Holds::Prev) continue;
    const auto node = x[x.unwrapped(x[cells_[i].owner].operand[0])];
    if (node.op == Op::Read && static_cast<VariableId>(node.value) == variable) return i;
  }
  return std::nullopt;
}

std::vector<Value> SymbolicModel::values_in(const Snapshot& snapshot) const {
  std::vector<Value> values;
  values.reserve(cells_.size());
  for (const auto& cell : cells_) switch (cell.holds) {
    case Cell::Holds::Variable:
    case Cell::Holds::Elapsed: values.push_back(snapshot.values[cell.variable]); break;
    case Cell::Holds::Prev:
    case Cell::Holds::Held: values.push_back(snapshot.memories[index_of(model().expressions[cell.owner].value)]); break;
    case Cell::Holds::State: values.push_back(snapshot.values[cell.variable] == cell.state ? 1 : 0); break;
    case Cell::Holds::Started: values.push_back(snapshot.started ? 1 : 0);
    }
  return values;
}

Snapshot SymbolicModel::snapshot_of(std::span<const Value> values) const {
  auto snapshot = interpreter_.initial();
  for (std::size_t i = 0; i < cells_.size(); ++i) switch (const auto& cell = cells_[i]; cell.holds) {
    case Cell::Holds::Variable:
    case Cell::Holds::Elapsed: snapshot.values[cell.variable] = values[i]; break;
    case Cell::Holds::Prev:
    case Cell::Holds::Held: snapshot.memories[index_of(model().expressions[cell.owner].value)] = values[i]; break;
    case Cell::Holds::State:
      if (values[i] != 0) snapshot.values[cell.variable] = cell.state;
      break;
    case Cell::Holds::Started: snapshot.started = values[i] != 0;
    }
  return snapshot;
}

TermRow SymbolicModel::constant_cells(const Snapshot& snapshot) const {
  TermRow row;
  for (const auto value : values_in(snapshot))
    row.push_back(constant_term(session_.z3(), cells_[row.size()].is_condition ? bool_type : integer_type, value));
  return row;
}

Term SymbolicModel::are_in_range(const TermRow& cells) const {
  std::vector<Term> conditions;
  for (std::size_t i = 0; i < cells.size(); ++i)
    conditions.push_back(cells_[i].counts_cycles() ? compare(Op::GreaterEqual, cells[i], session_.z3().int_val(0))
                                                   : is_within(cells[i], cells_[i].range));
  return all_of(session_.z3(), conditions);
}

TermRow SymbolicModel::unknown_cells(z3::solver& solver) const {
  TermRow row;
  std::map<VariableId, Term> is_in_a_state;
  for (const auto& cell : cells_) {
    const auto& term = row.emplace_back(session_.unknown(cell.is_condition));
    if (cell.holds != Cell::Holds::State) continue;
    auto& is_in_an_earlier_one = is_in_a_state.try_emplace(cell.variable, session_.z3().bool_val(false)).first->second;
    solver.add(negation(both(is_in_an_earlier_one, term)));
    is_in_an_earlier_one = session_.name(solver, either(is_in_an_earlier_one, term));
  }
  for (const auto& [machine, is_in_one] : is_in_a_state) solver.add(is_in_one);
  solver.add(are_in_range(row));
  return row;
}

TermRow SymbolicModel::unknown_inputs(z3::solver& solver) const {
  TermRow row;
  for (const auto id : model().inputs) {
    const auto& input = model().variables[id];
    row.push_back(reads(id) ? session_.unknown(input.type == bool_type)
                            : constant_term(session_.z3(), input.type, input.initial));
    if (reads(id) && input.type != bool_type) solver.add(is_within(row.back(), input.range));
  }
  return row;
}

} // namespace trapline

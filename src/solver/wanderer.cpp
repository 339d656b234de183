#include "solver/wanderer.hpp"

#include <ranges>

namespace trapline {

Wanderer::Wanderer(const SymbolicModel& symbolic, const Landmarks& landmarks)
    : symbolic_(symbolic), landmarks_(landmarks) {
  for (const auto input : symbolic.model().inputs) memories_.push_back(symbolic.memory_of(input));
}

Wanderer::Position Wanderer::Position::moved(const Position& pace, Value cycles) const {
  auto result = *this;
  for (std::size_t i = 0; i < cells.size(); ++i) result.cells[i] += cycles * pace.cells[i];
  for (std::size_t i = 0; i < inputs.size(); ++i) result.inputs[i] += cycles * pace.inputs[i];
  return result;
}

Value Wanderer::new_value(VariableId input, Value old, const std::vector<Value>& cells) {
  const auto& variable = symbolic_.model().variables[input];
  const auto [low, high] = variable.range;
  if (variable.type == bool_type) return 1 - old;
  const auto& marks = landmarks_.of_variable[input];
  const auto mark = marks.empty() ? low : *std::next(marks.begin(), below(std::ssize(marks)));
  const auto stored = cells.empty() ? old : cells[index_of(below(std::ssize(cells)))];
  const std::array options{
      low, high,  low + below(high - low + 1), low + below(high - low + 1), mark, mark, old + mark, old - mark,
      old, stored};
  return std::clamp(options[index_of(below(std::ssize(options)))] + below(3) - 1, low, high);
}

/// Changes one input in `calm`.
std::vector<Value> Wanderer::vary(std::vector<Value> inputs, const Snapshot& snapshot, const std::vector<Value>& cells,
                                  Value calm) {
  const auto& model = symbolic_.model();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto input = model.inputs[i];
    if (model.variables[input].role == Role::FixedInput && snapshot.started)
      inputs[i] = snapshot.values[input];
    else if (symbolic_.reads(input) && below(snapshot.started ? calm : 2) == 0)
      inputs[i] = new_value(input, inputs[i], cells);
  }
  return inputs;
}

/// The cycles until some number is about to pass a landmark. With none ahead, timers may go well past the last.
Value Wanderer::room_for(const Position& from, const Position& pace) const {
  std::optional<Value> room;
  Value longest = 0;
  for (std::size_t i = 0; i < from.cells.size(); ++i) {
    const auto value = from.cells[i];
    const auto rate = pace.cells[i];
    if (rate == 0) continue;
    const auto& cell = symbolic_.cells()[i];
    if (cell.counts_cycles() ? rate != 1 : cell.is_condition || !storable_range.contains(cell.range)) return 0;
    if (cell.counts_cycles()) longest = std::max(longest, value);
    for (const auto mark : landmarks_.of_cell[i])
      if (rate > 0 ? mark >= value : mark <= value)
        room = std::min(room.value_or(INT64_MAX), (mark - value) / rate - 1);
  }
  return room.value_or(std::min<Value>(longest, INT32_MAX));
}

/// Goes on as the last cycle did, as far as the interpreter agrees at the far end, or some of the way.
bool Wanderer::skip_ahead(const std::vector<Value>& before, Position& position) {
  Position pace;
  std::ranges::transform(position.cells, before, std::back_inserter(pace.cells), std::minus{});
  for (const auto memory : memories_) pace.inputs.push_back(memory ? pace.cells[*memory] : 0);
  const auto goes_on_for = [&](Value cycles) {
    const auto end = position.moved(pace, cycles);
    auto snapshot = symbolic_.snapshot_of(position.moved(pace, cycles - 1).cells);
    return symbolic_.interpreter().step(snapshot, end.inputs).succeeded() && symbolic_.values_in(snapshot) == end.cells;
  };
  auto cycles = room_for(position, pace);
  if (cycles <= 0 || !goes_on_for(1)) return false;
  if (below(8) == 0) cycles = 1 + below(cycles);
  if (!goes_on_for(cycles))
    cycles = *std::ranges::partition_point(std::views::iota(Value{2}, cycles + 1), goes_on_for) - 1;
  position = position.moved(pace, cycles);
  return true;
}

bool Wanderer::walk(Snapshot snapshot, std::vector<Value> inputs, std::size_t steps, const Visitor& visit) {
  constexpr int most_tries = 8;
  const auto calm = Value{2} << below(5);
  Position position{symbolic_.values_in(snapshot), std::move(inputs)};
  for (Value pause = 0; steps > 0; --steps, --pause) {
    symbolic_.session().throw_if_stopped();
    auto tried = pause > 0 ? position.inputs : vary(position.inputs, snapshot, position.cells, calm);
    for (int tries = 1;; ++tries) {
      const auto result = symbolic_.interpreter().step(snapshot, tried);
      if (result.succeeded()) break;
      if (result.error || tries == most_tries) return !result.error;
      tried = tries == most_tries / 2 ? position.inputs : vary(position.inputs, snapshot, position.cells, calm);
    }
    const auto before = std::exchange(position, {symbolic_.values_in(snapshot), std::move(tried)}).cells;
    visit(snapshot, position.cells);
    if (below(2) == 0 && skip_ahead(before, position)) {
      snapshot = symbolic_.snapshot_of(position.cells);
      pause = below(7);
    }
    snapshot.started = true;
  }
  return true;
}

void Wanderer::rush(const std::vector<Value>& before, std::vector<Value> cells, std::vector<Value> inputs,
                    const Visitor& visit) {
  Position position{std::move(cells), std::move(inputs)};
  if (skip_ahead(before, position)) visit(symbolic_.snapshot_of(position.cells), position.cells);
  constexpr std::size_t steps = 24;
  walk(symbolic_.snapshot_of(position.cells), position.inputs, steps, visit);
}

bool Wanderer::walk_from_reset(const Visitor& visit) {
  const auto& start = symbolic_.interpreter().initial();
  std::vector<Value> inputs;
  for (const auto input : symbolic_.model().inputs) inputs.push_back(start.values[input]);
  return walk(start, std::move(inputs), 50 + std::min<std::size_t>(2 * symbolic_.cells().size(), 400), visit);
}

} // namespace trapline

#include "solver/wanderer.hpp"

namespace trapline {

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

/// Moves the running timers on to just before the next landmark, or some of the way, or well past the last.
bool Wanderer::skip_ahead(const std::vector<Value>& before, std::vector<Value>& cells) {
  std::vector<std::size_t> running;
  std::optional<Value> distance;
  Value longest = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] == before[i]) continue;
    if (!symbolic_.cells()[i].counts_cycles() || cells[i] != before[i] + 1) return false;
    running.push_back(i);
    const auto& marks = landmarks_.of_cell[i];
    if (const auto next = marks.lower_bound(cells[i] - 1); next != marks.end())
      distance = std::min(distance.value_or(INT64_MAX), *next - cells[i] - 2);
    longest = std::max(longest, cells[i]);
  }
  auto skipped = distance.value_or(std::min<Value>(longest, INT32_MAX));
  if (skipped <= 0) return false;
  if (below(4) == 0) skipped = 1 + below(skipped);
  for (const auto i : running) cells[i] += skipped;
  return true;
}

bool Wanderer::walk(Snapshot snapshot, std::vector<Value> inputs, std::size_t steps, const Visitor& visit) {
  symbolic_.session().throw_if_stopped();
  constexpr int most_tries = 8;
  const auto calm = Value{2} << below(5);
  auto cells = symbolic_.values_in(snapshot);
  for (Value pause = 0; steps > 0; --steps, --pause) {
    auto tried = pause > 0 ? inputs : vary(inputs, snapshot, cells, calm);
    for (int tries = 1;; ++tries) {
      const auto result = symbolic_.interpreter().step(snapshot, tried);
      if (result.succeeded()) break;
      if (result.error || tries == most_tries) return !result.error;
      tried = tries == most_tries / 2 ? inputs : vary(inputs, snapshot, cells, calm);
    }
    inputs = std::move(tried);
    const auto before = std::exchange(cells, symbolic_.values_in(snapshot));
    visit(snapshot, cells);
    if (below(2) == 0 && skip_ahead(before, cells)) {
      snapshot = symbolic_.snapshot_of(cells);
      pause = below(7);
    }
    snapshot.started = true;
  }
  return true;
}

bool Wanderer::walk_from_reset(const Visitor& visit) {
  const auto& start = symbolic_.interpreter().initial();
  std::vector<Value> inputs;
  for (const auto input : symbolic_.model().inputs) inputs.push_back(start.values[input]);
  return walk(start, std::move(inputs), 50 + std::min<std::size_t>(2 * symbolic_.cells().size(), 400), visit);
}

} // namespace trapline

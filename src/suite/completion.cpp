#include "suite/completion.hpp"

namespace trapline {
namespace {

bool looks_the_same(const Model& model, const Snapshot& a, const Snapshot& b) {
  return std::ranges::all_of(model.variables.ids(), [&](VariableId id) {
    const auto role = model.variables[id].role;
    return (role != Role::Var && role != Role::StoredOutput && role != Role::State) || a.values[id] == b.values[id];
  });
}

} // namespace

InputCompleter::InputCompleter(const Interpreter& interpreter)
    : interpreter_(interpreter), model_(interpreter.model()), random_(model_, 1), now_(interpreter.initial()) {
  for (const auto input : model_.inputs) inputs_.push_back(model_.variables[input].initial);
}

StepResult InputCompleter::step(std::span<const Value> given) {
  for (std::size_t i = 0; i < given.size(); ++i)
    if (given[i] != unspecified) inputs_[i] = given[i];
  const auto most_draws = 1000 + 50 * model_.assumptions.size();
  for (std::size_t draw = 0;; ++draw) {
    auto result = interpreter_.step(now_, inputs_);
    if (!result.refusal || draw == most_draws) return result;
    redraw(*result.refusal, given);
  }
}

void InputCompleter::redraw(const Mishap& refusal, std::span<const Value> given) {
  const auto broken = std::ranges::find_if(model_.assumptions, [&](const Condition& assumption) {
    return std::tie(assumption.where.file, assumption.where.line, assumption.where.column) ==
           std::tie(refusal.where.file, refusal.where.line, refusal.where.column);
  });
  if (broken == model_.assumptions.end()) return;
  for (const auto id : variables_read(model_.expressions, broken->expr)) {
    const auto place = static_cast<std::size_t>(std::ranges::find(model_.inputs, id) - model_.inputs.begin());
    const auto& input = model_.variables[id];
    if (place == given.size() || given[place] != unspecified || (input.role == Role::FixedInput && now_.started))
      continue;
    const auto last = now_.values[id];
    const std::array values{last,
                            last - 1,
                            last + 1,
                            input.range.low,
                            input.range.high,
                            input.range.low +
                                static_cast<Value>(random_.below(static_cast<std::uint64_t>(input.range.size())))};
    inputs_[place] = std::clamp(values[random_.below(values.size())], input.range.low, input.range.high);
  }
}

std::vector<std::size_t> places_in(const Slice& slice, const std::vector<VariableId>& of_slice,
                                   const std::vector<VariableId>& of_whole) {
  std::vector<std::size_t> places;
  places.reserve(of_slice.size());
  for (const auto id : of_slice)
    places.push_back(static_cast<std::size_t>(std::ranges::find(of_whole, slice.origin(id)) - of_whole.begin()));
  return places;
}

Trace projected(const Trace& trace, std::span<const std::size_t> input_places) {
  Trace result;
  for (const auto& inputs : trace.cycles) {
    auto& own = result.cycles.emplace_back();
    for (const auto place : input_places) own.push_back(inputs[place]);
  }
  return result;
}

std::optional<Trace> lifted(const Model& whole, const Slice& slice, const Trace& trace, Ending ending) {
  const Interpreter interpreter(whole);
  InputCompleter completer(interpreter);
  const auto places = places_in(slice, slice.model.inputs, whole.inputs);
  Inputs given(whole.inputs.size(), unspecified);
  Trace result;
  const auto run = [&](std::size_t first, std::size_t end) {
    for (auto cycle = first; cycle < end; ++cycle) {
      for (std::size_t i = 0; i < places.size(); ++i) given[places[i]] = trace.cycles[cycle][i];
      const auto [refusal, error] = completer.step(given);
      if (refusal) return false;
      result.cycles.push_back(completer.inputs());
      if (error) return ending == Ending::MayFail;
    }
    return true;
  };
  if (!run(0, trace.loop_start.value_or(trace.cycles.size()))) return std::nullopt;
  // The loop closes in the slice. The rest of the model, which does not matter to it, gets a few rounds to settle.
  constexpr int most_rounds = 8;
  for (int round = 0; trace.loop_start && round < most_rounds; ++round) {
    const auto before = completer.now(); // NOLINT(performance-unnecessary-copy-initialization): the run changes it.
    result.loop_start = result.cycles.size();
    if (!run(*trace.loop_start, trace.cycles.size())) return std::nullopt;
    if (looks_the_same(whole, before, completer.now())) break;
  }
  return result;
}

} // namespace trapline

#pragma once

#include "suite/random_runs.hpp"
#include "transform/slice.hpp"

namespace trapline {

/// Runs a model on inputs of which only some are given. The others keep their values for as long as the assumptions
/// allow, and are then drawn again.
class InputCompleter {
public:
  explicit InputCompleter(const Interpreter& interpreter);

  /// `given` is `unspecified` for each free input. A refusal means only that no values were found.
  StepResult step(std::span<const Value> given);
  const Snapshot& now() const { return now_; }
  const Inputs& inputs() const { return inputs_; }

private:
  void redraw(const Mishap& refusal, std::span<const Value> given);

  const Interpreter& interpreter_;
  const Model& model_;
  RandomInputs random_;
  Snapshot now_;
  Inputs inputs_;
};

/// For each input or output of a slice, its place among those of the whole.
std::vector<std::size_t> places_in(const Slice& slice, const std::vector<VariableId>& of_slice,
                                   const std::vector<VariableId>& of_whole);

/// A run of the whole as a run of a slice.
Trace projected(const Trace& trace, std::span<const std::size_t> input_places);

constexpr std::string_view not_lifted =
    "its slice has such a run, but no inputs were found that take the whole model along it without an error";

enum class Ending { MustSucceed, MayFail };

/// A run of the slice as a run of the whole. Empty if none was found. With `MayFail`, it ends at the first error.
std::optional<Trace> lifted(const Model& whole, const Slice& slice, const Trace& trace,
                            Ending ending = Ending::MustSucceed);

} // namespace trapline

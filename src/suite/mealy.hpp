#pragma once

#include "model/model.hpp"
#include "search/finding.hpp"
#include "support/control.hpp"

namespace trapline {

/// A model as a table of numbers. It starts in state 0.
struct Mealy {
  static constexpr int undefined = -1;

  int input_count = 0;
  std::vector<int> targets; ///< By state, then input.
  std::vector<int> outputs;
  std::vector<Inputs> alphabet; ///< What each input stands for.

  int state_count() const { return static_cast<int>(targets.size()) / input_count; }
  std::size_t cell(int state, int input) const {
    return static_cast<std::size_t>(state) * static_cast<std::size_t>(input_count) + static_cast<std::size_t>(input);
  }
  int next(int state, int input) const { return targets[cell(state, input)]; }
  int output(int state, int input) const { return outputs[cell(state, input)]; }
};

/// Whether the model is one table of events, and nothing else that could affect an output.
bool is_plain_table(const Model& model);

/// With the machine's own state numbers, so the initial state need not be 0.
Mealy mealy_of_table(const Model& model);

/// Tries every input in every state that can be reached. Throws UsageError, saying why, if the inputs cannot be
/// enumerated or the behaviour is not fully specified.
Mealy enumerate(const Model& model, const Control& control);

/// A number for each state. Two have the same exactly if no inputs tell them apart.
std::vector<int> classes_of_states(const Mealy& machine);

/// The machine must be fully specified.
Mealy minimised(const Mealy& machine);

} // namespace trapline

#pragma once

#include "model/model.hpp"

namespace trapline {

/// All that some variables depend on. What lies outside cannot change their values, or refuse their inputs.
struct Cone {
  std::vector<VariableId> variables;    ///< Sorted.
  std::vector<std::size_t> assumptions; ///< Sorted indices.

  bool contains(VariableId variable) const { return std::ranges::binary_search(variables, variable); }
  bool contains(const Cone& other) const {
    return std::ranges::includes(variables, other.variables) && std::ranges::includes(assumptions, other.assumptions);
  }
  auto operator<=>(const Cone&) const = default;
};

/// Which variables decide which. The cost of a question grows with its answer, not with the model.
class Dependencies {
public:
  explicit Dependencies(const Model& model);

  /// An input brings in each assumption that reads it. Imported machines refuse inputs and end tests, so every cone
  /// holds them.
  Cone cone(std::vector<VariableId> variables, std::vector<std::size_t> assumptions = {}) const;
  /// These and the variables whose values they can change, sorted.
  std::vector<VariableId> influenced_by(std::vector<VariableId> variables) const;
  /// The variables whose next value this one helps to decide.
  const std::vector<VariableId>& readers_of(VariableId variable) const { return readers_[variable]; }

private:
  Indexed<VariableId, std::vector<VariableId>> sources_;
  Indexed<VariableId, std::vector<VariableId>> readers_;
  Indexed<VariableId, std::vector<std::size_t>> constraints_;
  std::vector<std::vector<VariableId>> read_by_assumption_;
  std::vector<VariableId> of_tables_;
};

/// The machine's state, and all that its actions assign.
std::vector<VariableId> written_by(const Machine& machine);
/// Its guards, and the values that its actions assign.
std::vector<ExprId> evaluated_by(const Machine& machine);

} // namespace trapline

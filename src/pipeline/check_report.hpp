#pragma once

#include "logic/property.hpp"
#include "pipeline/shown_trace.hpp"
#include "search/risky_stay.hpp"

namespace trapline {

struct CheckOptions {
  SearchSettings search;
  std::uint64_t seed = 1;
  int min_sil = 0; ///< Requirements below this level, or with none, are left out.
};

enum class Verdict { Holds, Violated, Vacuous, Unknown };
std::string_view name_of(Verdict verdict);

struct RequirementResult {
  std::size_t requirement = 0; ///< Its index in the model.
  Property property;
  Verdict verdict = Verdict::Unknown;
  std::string explanation; ///< The proof, why it is vacuous, or why it is unknown.
  ShownTrace trace;        ///< If violated.
};

/// A range error, a division by zero or a dead end.
struct ModelError {
  Mishap mishap;
  ShownTrace trace;
};

/// A state that is never entered, or a transition that is never taken.
struct DeadLogic {
  std::string id;
  std::string text;
  Location where;
  std::string proof;
};

struct CheckReport {
  std::vector<RequirementResult> requirements;
  std::size_t requirements_left_out = 0;
  std::vector<ModelError> errors;
  bool is_error_free = false; ///< Proved so.
  std::vector<DeadLogic> unreachable_states;
  std::vector<DeadLogic> dead_transitions;
  std::size_t undecided_logic = 0; ///< States and transitions neither reached nor proved dead.
  RiskyStay risky_stay;
  ShownTrace endless_stay;
  std::size_t slices = 1;
  std::size_t states = 0;
  bool is_complete = false; ///< The first search of every slice was. Otherwise each result has a proof of its own.
  std::string explanation;  ///< Why something is unknown.
  bool has_misfit = false;  ///< A run of a slice could not be made a run of the whole model.

  bool has(Verdict verdict) const;
  bool has_finding() const { return !errors.empty() || has(Verdict::Violated) || has(Verdict::Vacuous); }
  bool has_unknowns() const;
};

} // namespace trapline

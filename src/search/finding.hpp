#pragma once

#include "model/interval.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace trapline {

/// A value for each of the model's inputs.
using Inputs = std::vector<Value>;

/// A run from reset. The inputs decide everything else.
struct Trace {
  std::vector<Inputs> cycles;
  std::optional<std::size_t> loop_start; ///< Set if the cycles from this index on repeat for ever.
};

enum class Answer { Found, Absent, Unknown };

/// What a search for one kind of run came to.
struct Finding {
  Answer answer = Answer::Unknown;
  Trace trace;             ///< If found.
  std::string explanation; ///< The proof if absent; the reason if unknown.
  /// Instead of `trace`: a run that shows this among other things, perhaps before its last cycle.
  std::shared_ptr<const Trace> shared_run{};

  const Trace& run() const { return shared_run ? *shared_run : trace; }
};

} // namespace trapline

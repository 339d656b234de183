#pragma once

#include "search/exploration.hpp"

namespace trapline {

/// How long a model can stay in the risky subset: its fault reaction time.
struct RiskyStay {
  enum class Bound { Finite, None, Unknown, NotAsked };
  Bound bound = Bound::Unknown;
  Value cycles = 0;          ///< The longest stay found, unless there is no bound.
  std::string explanation{}; ///< The proof of a finite bound, or why it is unknown.
  Trace endless;             ///< A run that stays for ever, if there is one.
};

/// The longest path of risky cycles in the graph. `subset.risky` must be a probe.
RiskyStay longest_risky_stay(const Encoding& encoding, const Exploration& exploration);

} // namespace trapline

#pragma once

#include "goals/goal.hpp"
#include "pipeline/check.hpp"
#include "pipeline/shard.hpp"
#include "suite/suite.hpp"

namespace trapline {

struct GenerateOptions {
  CheckOptions check;
  std::set<GoalKind> kinds; ///< Empty for every kind that applies.
  std::size_t max_length = SIZE_MAX;
  Value hold = 260; ///< Cycles that a long stay goes beyond the state's time limits: an 8-bit counter wraps.
  std::optional<int> extra_states; ///< Asks for a complete suite.
  const Suite* earlier = nullptr;  ///< A suite to extend.
  Shard shard;
};

/// What became of the tests of an earlier suite.
struct Extension {
  struct Dropped {
    std::string id;
    std::string reason;
  };
  std::vector<std::string> kept;
  std::vector<Dropped> dropped;
};

struct Generation {
  CheckReport check;
  std::optional<Suite> suite; ///< Empty if the model has an error or violates a requirement.
  Extension extension;
  std::vector<std::string> remarks;
};

Generation generate_suite(Model& model, const GenerateOptions& options, const Control& control);

} // namespace trapline

#pragma once

#include "pipeline/check.hpp"
#include "suite/suite.hpp"

namespace trapline::cli {

/// The figures of one model in the summary of a batch.
struct Tally {
  std::array<std::size_t, 4> verdicts{}; ///< By Verdict.
  std::size_t model_errors = 0;
  bool has_suite = false;
  std::array<std::size_t, 3> goals{}; ///< By GoalStatus.
  std::size_t tests = 0;
  std::size_t cycles = 0;
  bool ran_out_of_memory = false;

  std::size_t count(Verdict verdict) const { return verdicts[index_of(verdict)]; }
  void add(const CheckReport& report);
  void add(const Suite& suite);
};

} // namespace trapline::cli

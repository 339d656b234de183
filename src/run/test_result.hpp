#pragma once

#include "run/system.hpp"

namespace trapline {

enum class TestVerdict { Pass, Fail, Error };
std::string_view name_of(TestVerdict verdict);

/// Cycles in a row in which the system was given, and answered, the same.
struct SeenCycles {
  std::size_t first = 0;
  Step step;
  Readings actual;
};

struct Failure {
  struct Violation {
    std::string requirement;
    std::size_t cycle;
  };

  std::vector<SeenCycles> around;
  std::size_t wrong_row = 0; ///< It is one cycle, and expects of each wrong output the value that was due.
  std::vector<std::size_t> wrong_outputs;
  std::vector<Violation> violations; ///< By the system's own outputs.
  std::size_t watched_until = 0;     ///< The last cycle in which they were looked for; 0 without a model.
  std::vector<std::string> undecidable;
};

struct TestResult {
  std::string id;
  TestVerdict verdict = TestVerdict::Error;
  std::size_t cycle = 0; ///< The first wrong cycle, or that of the error; 0 for the reset.
  std::string message{};
  std::size_t cycles_run = 0;
  Seconds time{};
  std::optional<Failure> failure{};
  std::optional<Test> shrunk{};
  std::string saved{}; ///< If it comes from an earlier run, its record as JSON. There are then no details here.
};

/// The indices of the requirements that speak of a wrong output.
std::vector<std::size_t> requirements_concerned(const Suite& suite, const Failure& failure);

} // namespace trapline

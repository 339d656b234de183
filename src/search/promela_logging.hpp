#pragma once

#include "search/promela_process.hpp"

namespace trapline {

/// An exhaustive search tries every class of input in every state. A guided one follows templates/promela/guide.c.
enum class Steering { Exhaustive, Guided };

/// A model with no claim, which logs what its search finds; see templates/promela/log.c. It holds none of the user's
/// names, so two slices of one shape are equal.
struct LoggingProcess {
  LoggingProcess(const Encoding& encoding, Steering steering, const FreeTimers& free_timers);

  std::map<std::string, Interval> variables;
  std::vector<std::string> embedded_c;
  std::string body;
  /// For each word of a state, of the inputs and of a label, the C that gives it.
  std::vector<std::string> state;
  std::vector<std::string> inputs;
  std::vector<std::string> label;

  bool operator==(const LoggingProcess&) const = default;
};

/// One program, in which the job picks the process to run. All must have this steering.
PromelaProgram write_logging_program(std::span<const LoggingProcess> processes, Steering steering);

} // namespace trapline

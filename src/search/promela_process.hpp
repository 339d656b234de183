#pragma once

#include "search/promela_choices.hpp"
#include "search/promela_cycle.hpp"
#include "search/timers.hpp"

namespace trapline {

struct PromelaVariable {
  std::string name;
  Interval range;
  Value initial = 0;
  std::string note;

  std::string declaration() const;
};

/// The parts of one model's process, which a program adds to and then puts together.
struct PromelaProcess {
  PromelaProcess(const Encoding& encoding, const FreeTimers& free_timers);

  std::vector<PromelaVariable> variables;
  std::vector<std::string> embedded_c; ///< Declarations, to stand after the variables.
  std::string choices;
  PromelaCycle cycle;

  /// What stands between the process's braces. `after_start` runs once; `may_go_on` guards each cycle.
  std::string body(const std::string& after_start, std::string_view may_go_on) const;
};

struct PromelaProgram {
  std::string text;
  std::map<std::string, std::string> includes;
  std::size_t variable_count = 0;
  std::size_t claim_count = 0;
  bool is_breadth_first = false;
};

/// Enough for pan's VECTORSZ.
constexpr std::size_t vector_size(std::size_t variable_count) {
  return std::max<std::size_t>(1024, 4 * variable_count + 128);
}

} // namespace trapline

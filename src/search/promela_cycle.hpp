#pragma once

#include "search/encoding.hpp"
#include "search/promela_statements.hpp"

namespace trapline {

/// The model's behaviour in Promela. The first range error or division by zero sets `failure` to a number of its own.
struct PromelaCycle {
  Statements start;  ///< Cycle 0.
  Statements permit; ///< Sets `allowed`, and changes nothing that lasts.
  Statements step;   ///< The machines, the probes, the memories and the timers.
  Statements tidy;   ///< Clears the inputs and the moves, which would tell equal states apart.
};

PromelaCycle write_cycle(const Encoding& encoding);

std::string probe_name(std::size_t index);

} // namespace trapline

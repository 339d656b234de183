#pragma once

#include "logic/buchi.hpp"
#include "search/promela_process.hpp"

namespace trapline {

/// SPIN cannot find a 256th claim.
constexpr std::size_t most_claims_per_file = 250;

/// A never claim that matches the runs that satisfy `formula`.
struct Claim {
  std::string name;
  std::string description;
  ExprId formula;
  Buchi automaton;
};

/// A name that Promela accepts, and that differs for each number.
std::string claim_name(std::size_t number, std::string_view id);

/// The model with claims, as one file that stock SPIN can check. The encoding's probes must be the claims' atoms.
PromelaProgram write_claim_program(const Encoding& encoding, std::span<const Claim> claims,
                                   const FreeTimers& free_timers = {});

/// Replaying a trail prints a line that starts with this for each cycle, and then a line for each input.
constexpr std::string_view replayed_cycle = "cycle:";

} // namespace trapline

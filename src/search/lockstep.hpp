#pragma once

#include "search/run_pool.hpp"

namespace trapline {

/// Offers short seeded runs that move all inputs at once: all low, all high, at random, or steady past every time
/// limit. Hundreds of machines are too many for a solver, but such runs take many of them through the same change
/// together.
void offer_lockstep_runs(const Model& model, RunPool& pool);

} // namespace trapline

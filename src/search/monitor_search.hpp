#pragma once

#include "logic/monitor.hpp"
#include "search/exploration.hpp"

namespace trapline {

/// A monitor that reads a search's labels.
class BoundMonitor {
public:
  /// The monitor's atoms must be among the probes.
  BoundMonitor(Monitor monitor, const Encoding& encoding);

  Monitor::State next(Monitor::State state, Row label) const {
    return monitor_.next(state, [&](std::size_t probe) { return encoding_->probe_in(label, probe); });
  }
  /// After the same label for this many cycles, or as soon as it accepts or dies.
  Monitor::State next(Monitor::State state, Row label, std::size_t cycles) const {
    for (auto before = state; cycles > 0; --cycles, before = state)
      if (state = next(state, label); state == before || state < Monitor::State::Start) break;
    return state;
  }
  /// Its branches name probes, not atoms.
  const Monitor& tables() const { return monitor_; }

private:
  Monitor monitor_;
  const Encoding* encoding_;
};

/// For each monitor, has SPIN look for a run that it accepts. One search follows many monitors, one after another, so
/// their costs add up instead of multiplying. `exploration` only sizes the searches.
std::vector<Finding> find_accepted_runs(const SearchContext& context, const Encoding& encoding,
                                        const LoggingVerifier& verifier, const SearchPlan& plan,
                                        const Exploration& exploration, std::span<const BoundMonitor* const> monitors);

} // namespace trapline

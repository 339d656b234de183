#include "logic/recording.hpp"

namespace trapline {

void Recording::add(const Snapshot& observation) {
  for (std::size_t probe = 0; probe < truths_.size(); ++probe) truths_[probe].push_back(observation.probes[probe]);
  ++length_;
}

Valuations Recording::valuations() const {
  return [this](ExprId part) -> const std::vector<bool>& { return truths_[probe_numbers_->at(part)]; };
}

std::optional<std::size_t> Recording::shows(ExprId formula, bool truth) const {
  return shown_by(*expressions_, formula, truth, valuations(), length_);
}

bool Recording::holds_looping_from(ExprId formula, std::size_t loop_start) const {
  return holds_on_lasso(*expressions_, formula, valuations(), length_, loop_start);
}

} // namespace trapline

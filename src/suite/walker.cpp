#include "suite/walker.hpp"

namespace trapline {

Walker::Walker(const TargetSearch& search, const Replayer& replayer, const Trials& trials,
               std::vector<bool> open_targets)
    : search_(search), graph_(search.graph()), interpreter_(replayer.interpreter()), watch_(trials),
      open_(std::move(open_targets)) {
  for (std::size_t target = 0; target < open_.size(); ++target)
    if (open_[target] && search.monitor(target) != nullptr && search.finding(target).answer != Answer::Absent)
      sequences_[target] = {};
  finish_test();
}

Trace Walker::finish_test() {
  for (auto& [target, state] : sequences_) state = Monitor::State::Start;
  watch_.start_test();
  node_ = initial_node;
  now_ = interpreter_.initial();
  return std::exchange(test_, {});
}

bool Walker::matches(const Edge& edge) const {
  return std::ranges::equal(search_.encoding().state_of(next_), graph_.nodes[edge.target]) &&
         std::ranges::equal(search_.encoding().label_of(next_), graph_.labels[edge.label]);
}

bool Walker::try_instead(const Edge& edge, const Inputs& inputs) {
  next_ = now_;
  if (!interpreter_.step(next_, inputs).succeeded() || !matches(edge)) return false;
  commit(inputs);
  node_ = edge.target;
  return true;
}

void Walker::take(const Edge& edge) {
  const auto inputs = graph_.inputs_of(edge.inputs);
  for (auto left = edge.cycles; left > 1; --left) step(inputs);
  if (!try_instead(edge, inputs)) fail_cross_check("they do different things in a cycle of a test");
}

void Walker::step(const Inputs& inputs) {
  next_ = now_;
  if (!interpreter_.step(next_, inputs).succeeded()) fail_cross_check("the interpreter refuses a cycle of a test");
  commit(inputs);
}

void Walker::take(const Inputs& inputs) {
  step(inputs);
  node_ = graph_.nodes.find(search_.encoding().state_of(now_));
}

void Walker::commit(const Inputs& inputs) {
  const auto label = search_.encoding().label_of(next_);
  search_.cycle_targets().for_each_met(label, [&](std::size_t target) { open_[target] = false; });
  for (auto& [target, state] : sequences_) {
    state = search_.monitor(target)->next(state, label);
    open_[target] = state != Monitor::State::Accepted;
  }
  std::erase_if(sequences_, [&](const auto& entry) { return !open_[entry.first]; });
  watch_.observe(now_, inputs, next_, label);
  test_.cycles.push_back(inputs);
  std::swap(now_, next_);
}

} // namespace trapline

#include "run/matcher.hpp"

namespace trapline {

bool OutputMatcher::accepts(std::size_t cycle, Value expected, Value actual) {
  due_ = expected;
  if (tolerance_ == 0) return expected == unspecified || expected == actual;
  if (expected != stretches_.back().value) stretches_.push_back({expected, cycle, false});
  for (auto at = stretches_.size(); at-- > 0;) {
    auto& stretch = stretches_[at];
    const bool is_overdue = at + 1 < stretches_.size() && cycle >= stretches_[at + 1].start + tolerance_;
    if (is_overdue && stretch.may_be_current) due_ = stretches_[at + 1].value;
    const bool can_be_here = (stretch.may_be_current && !is_overdue) || (at > 0 && stretches_[at - 1].may_be_current);
    stretch.may_be_current = can_be_here && (stretch.value == unspecified || stretch.value == actual);
  }
  while (stretches_.size() > 1 && !stretches_.front().may_be_current) stretches_.pop_front();
  return stretches_.front().may_be_current;
}

} // namespace trapline

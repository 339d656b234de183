#pragma once

#include "model/interval.hpp"

#include <deque>

namespace trapline {

/// Compares one output with what is expected of it. The system must show every expected value, in order, and each no
/// earlier than its cycle and at most `tolerance` cycles later.
class OutputMatcher {
public:
  explicit OutputMatcher(std::size_t tolerance) : tolerance_(tolerance) {}

  /// Takes the cycles in turn, from 1. After a false, it is of no further use.
  bool accepts(std::size_t cycle, Value expected, Value actual);
  /// After a false: the value that should have been there.
  Value due() const { return due_; }
  /// Whether a change has not been seen yet, and still has time.
  bool is_waiting() const { return !stretches_.back().may_be_current; }

private:
  struct Stretch {
    Value value;
    std::size_t start;
    bool may_be_current; ///< More than one may, since `any` matches everything.
  };

  std::size_t tolerance_;
  std::deque<Stretch> stretches_{{unspecified, 0, true}};
  Value due_ = unspecified;
};

} // namespace trapline

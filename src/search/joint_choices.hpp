#pragma once

#include "model/model.hpp"

#include <map>

namespace trapline {

struct Encoding;

/// The combinations of some inputs that a search must try. Every other combination is refused, or does just what one of
/// these does, whatever the other inputs are.
struct JointChoice {
  struct Span {
    std::size_t first = 0;
    std::size_t count = 0; ///< At least 1.
  };

  std::vector<VariableId> inputs;
  std::vector<std::vector<Value>> rows;
  /// States of machines, small variables and fixed inputs. Their ranges have at most `INT32_MAX` combinations.
  std::vector<VariableId> context;
  /// The rows to try, by the values that the context has at the start of a cycle. No run reaches values that are
  /// missing.
  std::map<std::vector<Value>, Span> spans;

  std::size_t most_rows() const;
};

/// No two share an input. Inputs for which nothing would be gained, or for which finding out takes too long, are in
/// none. It reads all of the encoding but `joint_choices`.
std::vector<JointChoice> choose_jointly(const Encoding& encoding);

} // namespace trapline

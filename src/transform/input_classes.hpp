#pragma once

#include "transform/slew_limits.hpp"
#include "transform/views.hpp"

#include <map>

namespace trapline {

/// The values of one input that a search must try: one for each class that the expressions tell apart.
struct InputChoice {
  VariableId input{};
  std::vector<Value> values;     ///< Ascending. Empty if there are too many to list, and so the whole range is tried.
  std::optional<SlewLimit> slew; ///< If set, only the values that it allows are tried.

  Value count(const Model& model) const;
};

/// A variable or the memory of a `prev`, named as the nodes that read it name it.
using Slot = std::pair<Op, Value>;
constexpr Slot slot_of(VariableId variable) { return {Op::Read, static_cast<Value>(variable)}; }
constexpr Slot slot_of(const Node& reader) { return {reader.op, reader.value}; }

struct ValueClasses {
  std::vector<InputChoice> choices; ///< One for each input.
  std::map<Slot, Stretches>
      roundings; ///< No guard, note, probe or check can tell these slots from their rounded values.
};

/// Two values of an input or a slot share a class only if each largest expression that reads it and nothing else has
/// the same value for both. Where that expression is only stored, it is enough that the stored values share a class.
ValueClasses classify_values(const Model& model, std::span<const ExprId> probes);

} // namespace trapline

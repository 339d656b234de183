#include "transform/notes.hpp"

namespace trapline {
namespace {

/// `sum` adds up distinct bits, each under a condition.
std::optional<ExprId> condition_of_bit(Expressions& x, ExprId sum, Value bit) {
  const auto node = x[sum];
  const auto [a, b, c] = node.operand;
  if (const auto value = x.constant_value(sum)) return x.truth((*value & bit) != 0);
  if (node.op == Op::If && x.constant_value(b) && x.constant_value(c) == 0)
    return x.constant_value(b) == bit ? a : x.truth(false);
  if (node.op != Op::Add) return std::nullopt;
  const auto left = condition_of_bit(x, a, bit);
  const auto right = condition_of_bit(x, b, bit);
  return left && right ? std::optional(x.either(*left, *right)) : std::nullopt;
}

std::optional<ExprId> read_bit(Model& model, VariableId note, Value bit) {
  auto& x = model.expressions;
  const auto machine = model.variables[note].machine;
  for (auto& state : model.machines[machine].states) {
    const auto packed = std::ranges::find(state.notes, note, &Action::target);
    if (packed == state.notes.end()) continue;
    const auto sum = packed->value;
    const auto condition = sum ? condition_of_bit(x, *sum, bit) : std::nullopt;
    if (!condition) break;
    const auto own =
        model.notes.emplace_back(model.variables.add({"note", Role::Note, bool_type, any_truth, 0, {}, machine}));
    state.notes.push_back({own, condition});
    return x.make(Op::If, {model.read(own), x.constant(integer_type, 1), x.constant(integer_type, 0)});
  }
  return std::nullopt;
}

} // namespace

ExprId unpack_notes(Model& model, ExprId formula) {
  auto& x = model.expressions;
  if (model.notes.empty()) return formula;
  return x.rewrite(formula, [&](ExprId id) -> std::optional<ExprId> {
    const auto remainder = x[id];
    if (remainder.op != Op::Modulo || x[remainder.operand[0]].op != Op::Divide) return std::nullopt;
    const auto quotient = x[remainder.operand[0]];
    const auto dividend = x[quotient.operand[0]];
    const auto variable = static_cast<VariableId>(dividend.value);
    if (dividend.op != Op::Read || model.variables[variable].role != Role::Note) return std::nullopt;
    return read_bit(model, variable, x[quotient.operand[1]].range.low);
  });
}

void drop_unread_notes(Model& model, std::span<const ExprId> formulas) {
  if (model.notes.empty()) return;
  const auto read = variables_read(model.expressions, formulas);
  const auto is_unread = [&](VariableId note) { return !std::ranges::binary_search(read, note); };
  std::erase_if(model.notes, is_unread);
  for (auto& machine : model.machines)
    for (auto& state : machine.states)
      std::erase_if(state.notes, [&](const Action& note) { return is_unread(note.target); });
}

} // namespace trapline

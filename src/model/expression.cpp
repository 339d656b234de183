#include "model/expression.hpp"

#include "model/decimals.hpp"
#include "support/row_table.hpp"

#include <cassert>
#include <unordered_set>

namespace trapline {
namespace {

Type result_type(Op op, std::span<const Node> operands) {
  if ((op == Op::Multiply || op == Op::Divide) && operands[0].type == operands[1].type) {
    const auto [a, b] = std::pair(operands[0].type.step, operands[1].type.step);
    if (a.is_decimal() || b.is_decimal())
      return decimal_type((op == Op::Divide ? quotient(a, b) : product(a, b)).value_or(StepSize{}));
  }
  if (op == Op::Multiply) return operands[0].type == duration_type ? duration_type : operands[1].type;
  if (op == Op::Divide) return integer_type;
  if (op == Op::If) return operands[1].type;
  const bool keeps_type = op == Op::Named || op == Op::Prev || (op >= Op::Negate && op <= Op::Max);
  return keeps_type ? operands[0].type : bool_type;
}

Node combine(Op op, std::span<const ExprId> operands, const Indexed<ExprId, Node>& nodes) {
  assert(operands.size() <= 3);
  Node node{.op = op, .arity = static_cast<std::uint8_t>(operands.size())};
  std::array<Node, 3> parts{};
  std::array<Interval, 3> ranges{};
  // Promela has no abs, min or max, so their operands are written more than once.
  const std::uint64_t copies = op == Op::Abs || op == Op::Min || op == Op::Max ? 2 : 1;
  std::uint64_t size = 1;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const auto& part = parts[i] = nodes[operands[i]];
    node.operand[i] = operands[i];
    ranges[i] = part.range;
    node.depth = std::max(node.depth, part.depth + 1);
    size += copies * part.size;
    node.traits.varies |= part.traits.varies;
    node.traits.parametric |= part.traits.parametric;
    node.traits.temporal |= part.traits.temporal;
    node.traits.may_divide_by_zero |= part.traits.may_divide_by_zero;
    node.traits.reads_subset |= part.traits.reads_subset;
    node.traits.too_wide |= part.traits.too_wide;
  }
  node.size = static_cast<std::uint32_t>(std::min<std::uint64_t>(size, UINT32_MAX));
  node.type = result_type(op, parts);
  node.traits.varies |= op == Op::Held;
  node.traits.temporal |= op >= Op::Always;
  node.traits.may_divide_by_zero |= (op == Op::Divide || op == Op::Modulo) && ranges[1].contains(0);
  node.range = result_range(op, ranges);
  node.traits.too_wide |= node.range.low == -largest_magnitude || node.range.high == largest_magnitude;
  return node;
}

} // namespace

std::size_t Expressions::IdentityHash::operator()(const Identity& identity) const {
  auto hash = mix_hash(index_of(identity.op) + 64 * index_of(identity.type.enumeration), 1);
  for (const auto operand : identity.operand) hash = mix_hash(hash, index_of(operand));
  return mix_hash(hash, static_cast<std::uint64_t>(identity.value));
}

ExprId Expressions::intern(Node node) {
  const auto [entry, added] = ids_.try_emplace({node.op, node.type, node.type.step, node.operand, node.value});
  if (!added) return entry->second;
  if (node.op == Op::Prev) node.value = static_cast<Value>(memory_count_++);
  if (node.op == Op::Held) {
    const auto [counter, is_new] = counters_.try_emplace(node.operand[0], static_cast<Value>(memory_count_));
    if (is_new) ++memory_count_;
    node.value = counter->second;
  }
  return entry->second = nodes_.add(node);
}

ExprId Expressions::constant(Type type, Value value) {
  return intern({.op = Op::Constant, .type = type, .value = value, .range = Interval::of(value)});
}

ExprId Expressions::read(VariableId variable, Type type, Interval range) {
  return intern({.op = Op::Read,
                 .traits = {.varies = true},
                 .type = type,
                 .value = static_cast<Value>(variable),
                 .range = range});
}

ExprId Expressions::parameter(std::size_t index, Type type) {
  return intern({.op = Op::Parameter,
                 .traits = {.varies = type == bool_type, .parametric = true},
                 .type = type,
                 .value = static_cast<Value>(index),
                 .range = type == bool_type ? any_truth : Interval{0, INT32_MAX}});
}

ExprId Expressions::named(const std::string& name, ExprId body, bool is_subset) {
  const auto [entry, added] = name_numbers_.try_emplace(name, static_cast<Value>(names_.size()));
  if (added) names_.push_back(name);
  auto node = combine(Op::Named, std::array{body}, nodes_);
  node.value = entry->second;
  node.traits.reads_subset |= is_subset;
  return intern(node);
}

ExprId Expressions::make(Op op, std::span<const ExprId> operands) { return intern(combine(op, operands, nodes_)); }

ExprId Expressions::negation(ExprId condition) {
  const auto node = nodes_[condition];
  if (node.op == Op::Constant) return truth(node.value == 0);
  return node.op == Op::Not ? node.operand[0] : make(Op::Not, {condition});
}

ExprId Expressions::both(ExprId a, ExprId b) {
  if (nodes_[a].op == Op::Constant) return nodes_[a].value != 0 ? b : a;
  if (nodes_[b].op == Op::Constant) return nodes_[b].value != 0 ? a : b;
  return a == b ? a : make(Op::And, {a, b});
}

ExprId Expressions::either(ExprId a, ExprId b) {
  if (nodes_[a].op == Op::Constant) return nodes_[a].value != 0 ? a : b;
  if (nodes_[b].op == Op::Constant) return nodes_[b].value != 0 ? b : a;
  return a == b ? a : make(Op::Or, {a, b});
}

ExprId Expressions::join(Op op, std::span<const ExprId> operands) {
  if (operands.size() == 1) return operands[0];
  const auto half = (operands.size() + 1) / 2;
  return make(op, {join(op, operands.first(half)), join(op, operands.subspan(half))});
}

ExprId Expressions::rewrite(ExprId id, const std::function<std::optional<ExprId>(ExprId)>& replace) {
  if (const auto replacement = replace(id)) return *replacement;
  const auto node = nodes_[id];
  auto operands = node.operand;
  for (std::size_t i = 0; i < node.arity; ++i) operands[i] = rewrite(operands[i], replace);
  if (operands == node.operand) return id;
  if (node.op == Op::Named) return named(std::string(name_of(node)), operands[0], node.traits.reads_subset);
  return node.op == Op::Not ? negation(operands[0]) : make(node.op, std::span(operands).first(node.arity));
}

ExprId Expressions::unwrapped(ExprId id) const {
  while (nodes_[id].op == Op::Named || nodes_[id].op == Op::Atom) id = nodes_[id].operand[0];
  return id;
}

std::optional<Value> Expressions::constant_value(ExprId id) const {
  const auto& node = nodes_[id];
  if (!node.range.is_single() || node.traits.may_divide_by_zero || node.traits.temporal) return std::nullopt;
  return node.range.low;
}

std::vector<ExprId> Expressions::reachable(std::span<const ExprId> roots) const {
  std::unordered_set<ExprId> seen(roots.begin(), roots.end());
  std::vector<ExprId> found(seen.begin(), seen.end());
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const auto operand : nodes_[found[next]].operands())
      if (seen.insert(operand).second) found.push_back(operand);
  std::ranges::sort(found);
  return found;
}

std::vector<ExprId> Expressions::memories_in(std::span<const ExprId> roots) const {
  std::vector<ExprId> owners;
  std::unordered_set<Value> numbers;
  for (const auto id : reachable(roots))
    if ((nodes_[id].op == Op::Prev || nodes_[id].op == Op::Held) && numbers.insert(nodes_[id].value).second)
      owners.push_back(id);
  std::ranges::reverse(owners);
  return owners;
}

std::vector<ExprId> Expressions::state_parts(ExprId formula) const {
  std::vector<ExprId> parts;
  std::unordered_set<ExprId> seen{formula};
  for (std::vector pending{formula}; !pending.empty();) {
    const auto id = pending.back();
    pending.pop_back();
    if (!nodes_[id].traits.temporal) {
      if (nodes_[id].type == bool_type) parts.push_back(id);
      continue;
    }
    for (const auto operand : nodes_[id].operands())
      if (seen.insert(operand).second) pending.push_back(operand);
  }
  std::ranges::sort(parts);
  return parts;
}

bool is_finitely_decided(const Expressions& expressions, ExprId formula, bool truth) {
  // For each part, whether its being false and its being true are shown finitely.
  std::unordered_map<ExprId, std::array<bool, 2>> shown;
  for (const auto id : expressions.reachable(std::array{formula})) {
    const auto node = expressions[id];
    auto result = std::array{true, true};
    for (std::size_t i = 0; node.traits.temporal && i < node.arity; ++i) {
      auto [as_false, as_true] = shown.at(node.operand[i]);
      if (node.op == Op::Not || (node.op == Op::Implies && i == 0)) std::swap(as_false, as_true);
      if (node.op == Op::Xor || node.op == Op::Occurs) as_false = as_true = as_false && as_true;
      result = {result[0] && as_false, result[1] && as_true};
    }
    if (node.op == Op::Always || node.op == Op::WeakUntil) result[1] = false;
    if (node.op == Op::Eventually || node.op == Op::Until || node.op == Op::Occurs) result[0] = false;
    shown[id] = result;
  }
  return shown.at(formula)[truth ? 1 : 0];
}

} // namespace trapline

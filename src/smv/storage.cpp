#include "smv/storage.hpp"

#include <fmt/format.h>

namespace trapline::smv {
namespace {

bool is_wide(const Node& node) {
  constexpr int most_narrow_bits = 5;
  return node.type == integer_type && node.traits.varies && width_of(node.range) > most_narrow_bits;
}

std::string group_name(ExprId group) { return fmt::format("__bits{}", index_of(group)); }

} // namespace

Storage::Storage(Module& module, const Model& model, std::span<const ExprId> roots) : module_(module), model_(model) {
  const auto& x = model.expressions;
  const auto parts = x.reachable(roots);
  for (const auto id : parts) {
    const auto node = x[id];
    if (node.op == Op::Read) readers_[static_cast<VariableId>(node.value)] = id;
    for (const auto operand : node.operands())
      if (is_wide(x[operand])) unite(id, operand);
  }
  for (const auto& machine : model.machines)
    for_each_action(machine, [&](const Action& action) {
      const auto target = reader_of(action.target);
      if (target && action.value && is_wide(x[*action.value])) unite(*target, *action.value);
    });
  for (const auto id : parts)
    if ((x[id].op == Op::Read || x[id].op == Op::Prev) && is_wide(x[id])) ++sources_in_group_[group_of(id)];
}

std::optional<ExprId> Storage::reader_of(VariableId variable) const {
  const auto found = readers_.find(variable);
  return found == readers_.end() ? std::nullopt : std::optional(found->second);
}

ExprId Storage::group_of(ExprId id) const {
  for (auto link = links_.find(id); link != links_.end(); link = links_.find(id)) id = link->second;
  return id;
}

void Storage::unite(ExprId a, ExprId b) {
  const auto [first, second] = std::minmax({group_of(a), group_of(b)});
  if (first != second) links_[second] = first;
}

Term Storage::constant(Type type, Value value) {
  if (type.kind == Kind::Bool) return value != 0 ? always : never;
  if (type.kind != Kind::Enumeration) return number(value);
  return {module_.literal(model_.enumerations[type.enumeration].literals[static_cast<std::size_t>(value)])};
}

Term Storage::add(const std::string& name, Type type, Interval range, std::optional<ExprId> source, bool is_frozen) {
  const std::string section = is_frozen ? "FROZENVAR" : "VAR";
  if (source && is_wide(model_.expressions[*source]) && sources_in_group_[group_of(*source)] > 1)
    return add_bits(name, range, group_of(*source), section);
  const bool is_number = type.kind == Kind::Integer || type.kind == Kind::Duration;
  auto type_text = is_number ? word_type(range) : "boolean";
  if (type.kind == Kind::Enumeration) {
    std::vector<std::string> literals;
    for (const auto& value : model_.enumerations[type.enumeration].literals) literals.push_back(module_.literal(value));
    type_text = fmt::format("{{{}}}", fmt::join(literals, ", "));
  }
  module_.declare(name, fmt::format("{} {} : {};\n", section, name, type_text));
  return {name, is_number ? std::optional(range) : std::nullopt};
}

Term Storage::add_bits(const std::string& name, Interval range, ExprId group, const std::string& section) {
  auto& bits = bits_[name];
  for (int bit = 0; bit < width_of(range); ++bit)
    bits.push_back(module_.new_name("__", fmt::format("{}_bit{}", name, bit)));
  if (!groups_.contains(group))
    module_.declare(group_name(group),
                    fmt::format("-- {}: related numbers, with their bits in turn\n", group_name(group)));
  groups_[group].push_back({section, bits});
  // Naming the group has it written.
  module_.declare(name, fmt::format("DEFINE {} := {}({}); -- see {}\n", name, range.low < 0 ? "signed" : "",
                                    fmt::join(bits.rbegin(), bits.rend(), " :: "), group_name(group)));
  return {name, range};
}

void Storage::assign(const Term& variable, const Term& initial, const Term& next) {
  const auto& name = variable.text;
  const auto add_one = [&](const std::string& target, const std::string& first, const std::string& then) {
    module_.declare(name, fmt::format("ASSIGN init({0}) := {1}; next({0}) := {2};\n", target, first, then));
  };
  const auto first = converted(initial, variable.range);
  const auto then = module_.shared(converted(next, variable.range));
  const auto bits = bits_.find(name);
  if (bits == bits_.end()) {
    add_one(name, first, then);
    return;
  }
  for (std::size_t bit = 0; bit < bits->second.size(); ++bit)
    add_one(bits->second[bit], fmt::format("({0})[{1}:{1}]", first, bit), fmt::format("({0})[{1}:{1}]", then, bit));
}

void Storage::finish() {
  for (const auto& [group, members] : groups_)
    for (std::size_t bit = 64; bit-- > 0;)
      for (const auto& [section, bits] : members)
        if (bit < bits.size())
          module_.declare(group_name(group), fmt::format("{} {} : unsigned word[1];\n", section, bits[bit]));
}

} // namespace trapline::smv

#include "model/printer.hpp"

#include "model/decimals.hpp"
#include "support/text.hpp"
#include "syntax/parser.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

/// From loosest to tightest.
enum class Binding {
  Choice,
  Implication,
  Disjunction,
  Conjunction,
  Until,
  Prefix,
  Comparison,
  Sum,
  Product,
  Sign,
  Leaf
};

constexpr Binding tighter(Binding binding) { return static_cast<Binding>(static_cast<int>(binding) + 1); }

struct Spelling {
  std::string_view word;
  Binding binding;
};

Spelling spelling_of(Op op) {
  switch (op) {
  case Op::Implies: return {"implies", Binding::Implication};
  case Op::Or: return {"or", Binding::Disjunction};
  case Op::Xor: return {"xor", Binding::Disjunction};
  case Op::And: return {"and", Binding::Conjunction};
  case Op::Until: return {"until", Binding::Until};
  case Op::WeakUntil: return {"weak_until", Binding::Until};
  case Op::Not: return {"not", Binding::Prefix};
  case Op::Always: return {"always", Binding::Prefix};
  case Op::Eventually: return {"eventually", Binding::Prefix};
  case Op::Next: return {"next", Binding::Prefix};
  case Op::Equal: return {"==", Binding::Comparison};
  case Op::NotEqual: return {"!=", Binding::Comparison};
  case Op::Less: return {"<", Binding::Comparison};
  case Op::LessEqual: return {"<=", Binding::Comparison};
  case Op::Greater: return {">", Binding::Comparison};
  case Op::GreaterEqual: return {">=", Binding::Comparison};
  case Op::Add: return {"+", Binding::Sum};
  case Op::Subtract: return {"-", Binding::Sum};
  case Op::Multiply: return {"*", Binding::Product};
  case Op::Divide: return {"/", Binding::Product};
  case Op::Modulo: return {"mod", Binding::Product};
  case Op::Abs: return {"abs", Binding::Leaf};
  case Op::Min: return {"min", Binding::Leaf};
  case Op::Max: return {"max", Binding::Leaf};
  case Op::Prev: return {"prev", Binding::Leaf};
  case Op::Held: return {"held", Binding::Leaf};
  case Op::Within: return {"within", Binding::Leaf};
  case Op::Lasts: return {"lasts", Binding::Leaf};
  default: return {"occurs", Binding::Leaf};
  }
}

class Printer {
public:
  explicit Printer(const Model& model) : model_(model), nodes_(model.expressions.nodes()) {}

  std::string print(ExprId id, Binding needed = Binding::Choice) const {
    auto [text, binding] = phrase(nodes_[id]);
    return binding < needed ? "(" + text + ")" : text;
  }

private:
  struct Phrase {
    std::string text;
    Binding binding = Binding::Leaf;
  };

  Phrase phrase(const Node& node) const {
    if (const auto inner = converted_operand(model_.expressions, node)) return phrase(nodes_[node.operand[*inner]]);
    if (auto shorthand = shorthand_for(node)) return *shorthand;
    const auto [a, b, c] = node.operand;
    switch (node.op) {
    case Op::Constant:
      if (!places_of(node.type.step)) return {constant(node), Binding::Product};
      return {constant(node), node.value < 0 ? Binding::Sign : Binding::Leaf};
    case Op::Read: return {variable(model_.variables[static_cast<VariableId>(node.value)])};
    case Op::Parameter: return {fmt::format("${}", node.value)};
    case Op::Named: return {model_.expressions.name_of(node)};
    case Op::Atom: return phrase(nodes_[a]);
    case Op::Negate: return {"-" + print(a, Binding::Leaf), Binding::Sign};
    case Op::If: return {fmt::format("if {} then {} else {}", print(a), print(b), print(c)), Binding::Choice};
    default: return operation(node);
    }
  }

  Phrase operation(const Node& node) const {
    const auto [word, binding] = spelling_of(node.op);
    const auto [a, b, c] = node.operand;
    if (binding == Binding::Leaf) {
      std::vector<std::string> arguments;
      for (const auto operand : node.operands()) arguments.push_back(print(operand));
      if (node.op == Op::Within && nodes_[c].op == Op::Constant && nodes_[c].value != 0) arguments.pop_back();
      return {fmt::format("{}({})", word, fmt::join(arguments, ", "))};
    }
    // Parentheses that the grammar could do without stay where they help a reader.
    if (binding == Binding::Prefix) {
      const bool stacked = spelling_of(nodes_[a].op).binding == Binding::Prefix;
      return {fmt::format("{} {}", word, print(a, stacked ? Binding::Prefix : Binding::Sum)), binding};
    }
    const bool chains_left = binding == Binding::Sum || binding == Binding::Product;
    const auto side = [&](ExprId id, bool may_chain) {
      const auto inner = nodes_[id].op == Op::Atom ? nodes_[id].operand[0] : id;
      if (node.op == Op::Implies && nodes_[inner].op == Op::Always) return print(id, Binding::Leaf);
      const bool associates = nodes_[inner].op == node.op && (node.op == Op::And || node.op == Op::Or);
      if (may_chain || associates) return print(id, binding);
      return print(id, binding == Binding::Disjunction || binding == Binding::Conjunction ? Binding::Prefix
                                                                                          : tighter(binding));
    };
    return {fmt::format("{} {} {}", side(a, chains_left), word, side(b, false)), binding};
  }

  std::string constant(const Node& node) const {
    const auto text = value_text(model_, node.type, node.value);
    return node.type.kind == Kind::Enumeration ? name_text(text) : text;
  }

  std::string variable(const Variable& read) const {
    if (read.role == Role::Elapsed) return name_text(model_.machines[read.machine].name) + ".elapsed";
    return name_text(read.name);
  }

  bool is_prev_of(ExprId id, ExprId operand) const {
    return nodes_[id].op == Op::Prev && nodes_[id].operand[0] == operand;
  }

  /// The forms that the checker spelled out.
  std::optional<Phrase> shorthand_for(const Node& node) const {
    if (node.arity != 2) return std::nullopt;
    const auto& left = nodes_[node.operand[0]];
    const auto& right = nodes_[node.operand[1]];
    if (node.op == Op::And && right.op == Op::Not && is_prev_of(right.operand[0], node.operand[0]))
      return Phrase{fmt::format("rise({})", print(node.operand[0]))};
    if (node.op == Op::And && left.op == Op::Not && is_prev_of(node.operand[1], left.operand[0]))
      return Phrase{fmt::format("fall({})", print(left.operand[0]))};
    if (node.op == Op::NotEqual && is_prev_of(node.operand[1], node.operand[0]))
      return Phrase{fmt::format("changed({})", print(node.operand[0]))};
    if (node.op != Op::Equal || left.op != Op::Read || right.op != Op::Constant) return std::nullopt;
    const auto& read = model_.variables[static_cast<VariableId>(left.value)];
    if (read.role == Role::State) return Phrase{fmt::format("{}.{}", name_text(read.name), constant(right))};
    if (read.role != Role::Move) return std::nullopt;
    const auto& machine = model_.machines[read.machine];
    const auto taken =
        right.value == 0 ? "no transition" : move_text(model_, machine, static_cast<MoveId>(right.value - 1));
    return Phrase{fmt::format("[{} takes {}]", name_text(machine.name), taken)};
  }

  const Model& model_;
  const Indexed<ExprId, Node>& nodes_;
};

} // namespace

std::string to_text(const Model& model, ExprId id) { return Printer(model).print(id); }

std::string quotient_text(const Model& model, ExprId dividend, ExprId divisor) {
  const Printer printer(model);
  return fmt::format("{} / {}", printer.print(dividend, Binding::Product), printer.print(divisor, Binding::Sign));
}

std::string value_text(const Model& model, Type type, Value value) {
  if (value == unspecified) return "any";
  switch (type.kind) {
  case Kind::Bool: return value != 0 ? "true" : "false";
  case Kind::Enumeration: return model.enumerations[type.enumeration].literals[static_cast<std::size_t>(value)];
  case Kind::Duration: return duration_text(model, value);
  default: return type.step.is_decimal() ? number_text({value, type.step}) : std::to_string(value);
  }
}

std::string duration_text(const Model& model, Value cycles) {
  if (!model.cycle_nanoseconds) return fmt::format("{} cycles", cycles);
  const double milliseconds = static_cast<double>(cycles) * static_cast<double>(*model.cycle_nanoseconds) / 1e6;
  return milliseconds >= 1000 ? fmt::format("{:.12g} s", milliseconds / 1000) : fmt::format("{:.12g} ms", milliseconds);
}

std::string name_text(const std::string& name) { return syntax::is_plain_name(name) ? name : "`" + name + "`"; }

std::string type_text(const Model& model, Type type) {
  switch (type.kind) {
  case Kind::Bool: return "a condition (bool)";
  case Kind::Integer: return "a number";
  case Kind::Duration: return "a duration";
  default: break;
  }
  const auto& enumeration = model.enumerations[type.enumeration];
  if (!enumeration.name.empty()) return "a value of " + name_text(enumeration.name);
  return fmt::format("one of {{{}}}", list_some(enumeration.literals, 6));
}

std::string move_text(const Model& model, const Machine& machine, MoveId move) {
  const auto& transition = machine.transitions[machine.moves[move].transition];
  auto text = fmt::format("{} -> {}", name_text(model.state_name(machine, machine.moves[move].source)),
                          transition.target ? name_text(model.state_name(machine, *transition.target)) : "stay");
  const auto guard = model.expressions[transition.guard];
  if (guard.op == Op::Constant && guard.value != 0) return text;
  if (machine.has_cubes) return text + " on " + transition.cube;
  return text + " when " +
         replace_all(to_text(model, transition.guard), name_text(machine.name) + ".elapsed", "elapsed");
}

std::string output_cube(const Model& model, const Transition& row) {
  std::string cube;
  for (const auto& action : row.actions)
    cube += action.value ? static_cast<char>('0' + model.expressions[*action.value].value) : '-';
  return cube;
}

} // namespace trapline

#pragma once

#include "model/interval.hpp"
#include "support/indexed.hpp"

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

namespace trapline {

enum class ExprId : std::uint32_t {};
enum class VariableId : std::uint32_t {};
enum class EnumerationId : std::uint32_t {};

enum class Kind : std::uint8_t { Bool, Integer, Enumeration, Duration };

/// A decimal number is kept as a count of steps, so only the checker and what users see need to know its step.
struct StepSize {
  std::uint32_t numerator = 0; ///< 0 for anything but a decimal number.
  std::uint32_t denominator = 1;

  constexpr bool is_decimal() const { return numerator != 0; }
  bool operator==(const StepSize&) const = default;
};

struct Type {
  Kind kind = Kind::Bool;
  EnumerationId enumeration{};
  StepSize step{};
  /// All numbers are of one type, whatever their steps.
  constexpr bool operator==(const Type& other) const { return kind == other.kind && enumeration == other.enumeration; }
};
constexpr Type bool_type{Kind::Bool};
constexpr Type integer_type{Kind::Integer};
constexpr Type duration_type{Kind::Duration};

// clang-format off
enum class Op : std::uint8_t {
  Constant,  ///< `value`.
  Read,      ///< The variable numbered `value`.
  Parameter, ///< The pattern parameter numbered `value`.
  Named,     ///< Its operand, shown by the name numbered `value`.
  Atom,      ///< Its operand, which a temporal formula treats as one proposition.
  Not, And, Or, Xor, Implies,
  Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual,
  Negate, Abs, Add, Subtract, Multiply, Divide, Modulo, Min, Max,
  If,
  Prev,      ///< Owns the memory numbered `value`.
  Held,      ///< held(a, b). Counts in the memory numbered `value`, as does every `held` of the same a.
  Always, Eventually, Next, Until, WeakUntil,
  Within,    ///< a comes 0 to b cycles from now, and c holds until then.
  Lasts,     ///< a holds for b cycles, from this one on.
  Occurs,    ///< a holds in at least b separate stretches.
};
// clang-format on

constexpr bool is_comparison(Op op) { return op >= Op::Equal && op <= Op::GreaterEqual; }
constexpr bool is_connective(Op op) { return op >= Op::Not && op <= Op::Implies; }

/// What an expression holds, at any depth.
struct Traits {
  bool varies : 1 = false; ///< It reads a variable or a memory.
  bool parametric : 1 = false;
  bool temporal : 1 = false;
  bool may_divide_by_zero : 1 = false;
  bool reads_subset : 1 = false;
  bool too_wide : 1 = false; ///< It may reach largest_magnitude.
};

struct Node {
  Op op = Op::Constant;
  std::uint8_t arity = 0;
  Traits traits;
  Type type;
  std::array<ExprId, 3> operand{};
  Value value = 0;
  Interval range;
  std::uint32_t depth = 1;
  std::uint32_t size = 1; ///< Written out in full; it saturates.

  std::span<const ExprId> operands() const { return {operand.data(), arity}; }
};

/// The values that an operator can give for operands in these ranges. Exact when each is a single value.
Interval result_range(Op op, const std::array<Interval, 3>& operands);

/// All expressions and formulas of a model. Equal ones have equal ids, and operands have smaller ids than their users.
class Expressions {
public:
  /// By value, because making an expression moves the nodes.
  Node operator[](ExprId id) const { return nodes_[id]; }
  const Indexed<ExprId, Node>& nodes() const { return nodes_; }
  const std::string& name_of(const Node& named) const { return names_[static_cast<std::size_t>(named.value)]; }
  std::size_t memory_count() const { return memory_count_; }

  ExprId constant(Type type, Value value);
  ExprId truth(bool value) { return constant(bool_type, value ? 1 : 0); }
  ExprId cycles(Value count) { return constant(duration_type, count); }
  ExprId read(VariableId variable, Type type, Interval range);
  ExprId parameter(std::size_t index, Type type);
  ExprId named(const std::string& name, ExprId body, bool is_subset = false);
  ExprId make(Op op, std::span<const ExprId> operands);
  ExprId make(Op op, std::initializer_list<ExprId> operands) { return make(op, std::span(operands)); }

  // These drop constants and double negations.
  ExprId negation(ExprId condition);
  ExprId both(ExprId a, ExprId b);
  ExprId either(ExprId a, ExprId b);
  /// Joins operands with an associative operator, in order, as a balanced tree. There must be at least one.
  ExprId join(Op op, std::span<const ExprId> operands);

  /// The expression with `replace` applied from the top down. Where that gives nothing, the operands are tried.
  ExprId rewrite(ExprId id, const std::function<std::optional<ExprId>(ExprId)>& replace);

  /// The node behind any Named and Atom.
  ExprId unwrapped(ExprId id) const;
  /// The value, if it can have only one and evaluating it cannot fail.
  std::optional<Value> constant_value(ExprId id) const;
  /// Every expression inside the roots, them included, each once and after its operands.
  std::vector<ExprId> reachable(std::span<const ExprId> roots) const;
  /// One `prev` or `held` for each memory inside the roots. Outer ones come first, so that if they are brought up to
  /// date in this order, each still reads the old value of those inside it.
  std::vector<ExprId> memories_in(std::span<const ExprId> roots) const;
  /// The largest parts of a formula that hold no temporal operator, each once.
  std::vector<ExprId> state_parts(ExprId formula) const;

private:
  struct Identity {
    Op op;
    Type type;
    StepSize step;
    std::array<ExprId, 3> operand;
    Value value;
    bool operator==(const Identity&) const = default;
  };
  struct IdentityHash {
    std::size_t operator()(const Identity& identity) const;
  };

  ExprId intern(Node node);

  Indexed<ExprId, Node> nodes_;
  std::unordered_map<Identity, ExprId, IdentityHash> ids_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, Value> name_numbers_;
  std::unordered_map<ExprId, Value> counters_;
  std::size_t memory_count_ = 0;
};

/// Whether, by its form alone, every run on which the formula has this truth value shows it in finitely many cycles.
bool is_finitely_decided(const Expressions& expressions, ExprId formula, bool truth);

} // namespace trapline

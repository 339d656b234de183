#pragma once

#include "support/diagnostics.hpp"

#include <optional>
#include <string>
#include <variant>
#include <vector>

/// What a file says, before any name is looked up.
namespace trapline::ast {

struct Name {
  std::string text;
  Location where;
};

enum class ExprKind {
  Number,    ///< `text` holds the digits, and `detail` the unit, if any.
  Truth,     ///< `text` is "true" or "false".
  Reference, ///< `text` is the name.
  State,     ///< `text` is the machine, and `detail` the state.
  Elapsed,   ///< `text` is the machine; empty inside it.
  Subset,    ///< `detail` is the subset.
  Call,      ///< `text` is the function.
  Operator,  ///< `text` is the operator in its usual spelling. `and` and `or` take any number of operands.
};

struct Expr {
  ExprKind kind = ExprKind::Truth;
  std::string text;
  Name detail;
  std::vector<Expr> operands;
  Location where; ///< The operator, or the whole of a leaf.
  bool parenthesised = false;
  int depth = 1;
};

/// An enumeration, a range, or (with `low` alone) a type's name.
struct TypeSpec {
  std::vector<Name> literals;
  std::optional<Expr> low;
  std::optional<Expr> high;
  std::optional<Expr> step;
};

struct ModelName {
  Name name;
};
struct CycleTime {
  Expr duration;
};
struct Import {
  Name path;
};
struct Definition {
  bool is_constant = false;
  Name name;
  Expr body;
};
struct TypeDefinition {
  Name name;
  TypeSpec type;
};

enum class SignalKind { Input, Var, Output };
struct Signals {
  SignalKind kind = SignalKind::Input;
  std::vector<Name> names;
  TypeSpec type;
  std::optional<Expr> initial;
  std::optional<Expr> derived;
  std::optional<Location> fixed;
};

struct Assumption {
  Expr condition;
};
struct SubsetCondition {
  bool risky = false;
  Expr condition;
};

struct Action {
  Name target;
  std::optional<Expr> value; ///< Empty for `any`.
};
struct State {
  Name name;
  std::vector<Name> modifiers;
  std::vector<Action> entry;
};
struct Transition {
  Location where;
  std::optional<Name> label;
  bool from_any = false;
  std::vector<Name> sources;  ///< With `from_any`, the exceptions.
  std::optional<Name> target; ///< Empty for `stay`.
  std::optional<Expr> guard;
  std::vector<Action> actions;
};
struct Machine {
  Name name;
  std::vector<State> states;
  std::vector<Transition> transitions;
};

enum class ScopeKind { Globally, Before, After, Between, AfterUntil };
struct Requirement {
  Name id;
  std::optional<Name> sil;
  std::string text;
  std::optional<Name> pattern; ///< Empty for plain LTL, whose formula is the one argument.
  std::vector<Expr> arguments;
  ScopeKind scope = ScopeKind::Globally;
  std::optional<Expr> opening;
  std::optional<Expr> closing;
};

enum class WitnessPlace { Inside, Entering, Leaving };
struct Witness {
  struct Iteration {
    Name variable;
    Name source;
    Expr of;
  };
  Name id;
  WitnessPlace place = WitnessPlace::Inside;
  std::optional<Iteration> iteration;
  Name text;
  Expr body;
};
struct Pattern {
  struct Parameter {
    Name name;
    std::optional<Name> kind;
  };
  Name name;
  std::vector<Parameter> parameters;
  std::vector<Name> readings;
  std::vector<Expr> formulas;
  std::vector<Expr> triggers;
  std::vector<Witness> witnesses;
};

/// A deterministic Mealy machine from another tool. The numbers index the three lists of names.
struct MachineTable {
  struct Row {
    int source;
    int event;
    int reply;
    int target;
  };
  Location where;
  std::vector<std::string> states;
  std::vector<std::string> events;
  std::vector<std::string> replies;
  std::vector<Row> rows;
  int initial_state = 0;
  int initial_reply = 0;
};

/// A Mealy machine whose inputs and outputs are bits. In each state, the first row that matches says all.
struct CubeTable {
  struct Row {
    std::string inputs;
    int source;
    int target;
    std::string outputs;
    Location where;
  };
  Location where;
  std::vector<Name> states;
  std::vector<Row> rows; ///< There is at least one.
  int initial_state = 0;
};

using Declaration = std::variant<ModelName, CycleTime, Import, Definition, TypeDefinition, Signals, Assumption,
                                 SubsetCondition, Machine, Requirement, Pattern, MachineTable, CubeTable>;

} // namespace trapline::ast

#pragma once

#include "model/expression.hpp"
#include "syntax/loader.hpp"

namespace trapline {

enum class MachineId : std::uint32_t {};
enum class StateId : std::uint32_t {};
enum class TransitionId : std::uint32_t {};
/// A transition taken from one of its sources. A machine's move variable holds the id plus 1, or 0 for none.
enum class MoveId : std::uint32_t {};
enum class PatternId : std::uint32_t {};

enum class Subset { Normal, Failsafe, Risky };
inline constexpr std::array all_subsets{Subset::Normal, Subset::Failsafe, Subset::Risky};
/// As the language spells it.
std::string_view keyword_of(Subset subset);
/// As prose spells it.
std::string_view label_of(Subset subset);

struct Enumeration {
  std::string name; ///< Empty if it was written in place.
  std::vector<std::string> literals;
};

enum class Role { Input, FixedInput, Var, StoredOutput, DerivedOutput, State, Elapsed, Move, Note };

struct Variable {
  std::string name;
  Role role = Role::Input;
  Type type;
  Interval range;
  Value initial = 0;
  std::optional<ExprId> definition; ///< Of a derived output.
  MachineId machine{};              ///< Of a state, elapsed or move variable.
  Location where;
};

struct Action {
  VariableId target{};
  std::optional<ExprId> value; ///< Empty for `any`.
  Location where;
};

struct State {
  Subset subset = Subset::Normal;
  std::vector<Action> entry;
  std::vector<MoveId> moves; ///< In order of priority.
  Location where;
  /// Goals look into the middle of a cycle through these. They run once the move is chosen, before its actions, and
  /// assign note variables, which are 0 at the start of each cycle. They cannot fail.
  std::vector<Action> notes;
};

struct Transition {
  std::string label;
  ExprId guard{};
  std::vector<Action> actions;
  std::optional<StateId> target; ///< Empty for `stay`.
  Location where;
  // Only mutants do these:
  bool skips_entry = false;
  bool keeps_time = false;
  std::string cube{}; ///< Of a KISS2 row: its guard, as `0`, `1` or `-` for each of the table's inputs.
};

struct Move {
  TransitionId transition;
  StateId source;
};

constexpr Value move_value(MoveId move) { return static_cast<Value>(move) + 1; }

struct Machine {
  std::string name;
  VariableId state{};
  VariableId elapsed{};
  VariableId move{};
  Indexed<StateId, State> states;
  Indexed<TransitionId, Transition> transitions;
  Indexed<MoveId, Move> moves; ///< Those of one transition are neighbours.
  /// As imported: guards read inputs only, and an input that no transition takes is assumed not to happen, unless the
  /// state has no way out.
  bool is_table = false;
  /// A KISS2 table: each transition has one source and a cube, and sets each output to a constant or to `any`. Cubes
  /// may overlap. Any other table has guards `event == constant`, and one action, which sets the reply.
  bool has_cubes = false;

  bool is_event_table() const { return is_table && !has_cubes; }
  void add_transition(Transition transition, std::span<const StateId> sources);
  StateId destination(MoveId id) const { return transitions[moves[id].transition].target.value_or(moves[id].source); }
};

/// An expression, and the place to blame if evaluating it fails.
struct Condition {
  ExprId expr{};
  Location where;
};

/// How a witness is repeated: once for each way of making an expression true, or for each in which the system reacts.
enum class Repetition { Once, Ways, Reactions };

struct Witness {
  std::string name;
  std::string text;
  ast::WitnessPlace place = ast::WitnessPlace::Inside;
  Repetition repetition = Repetition::Once;
  std::string variable; ///< Its parameter number follows the pattern's own.
  ExprId repeated_over{};
  ExprId formula{};
};

struct Pattern {
  struct Parameter {
    std::string name;
    Type type;
  };
  std::string name;
  std::vector<Parameter> parameters;
  std::string reading;
  ExprId formula{};
  std::optional<ExprId> trigger;
  std::vector<Witness> witnesses;
};

struct Scope {
  ast::ScopeKind kind = ast::ScopeKind::Globally;
  ExprId opening{};
  ExprId closing{};
};

struct Requirement {
  std::string id;
  std::optional<int> sil;
  std::string text;
  std::optional<PatternId> pattern; ///< Empty for plain LTL, whose formula is the one argument.
  std::vector<ExprId> arguments;
  Scope scope;
  Location where;
};

/// A model whose names and types are all checked.
struct Model {
  std::string name;
  std::optional<Value> cycle_nanoseconds;
  Expressions expressions;
  Indexed<EnumerationId, Enumeration> enumerations;
  Indexed<VariableId, Variable> variables;
  std::vector<VariableId> inputs;
  std::vector<VariableId> outputs;
  std::vector<VariableId> notes;
  Indexed<MachineId, Machine> machines;
  std::vector<Condition> assumptions;
  std::vector<Condition> risky_conditions;
  std::vector<Condition> failsafe_conditions;
  std::array<ExprId, 3> subset_tests{};
  /// What the requirements read. It is evaluated in every observation, so a division by zero in it is an error.
  std::vector<Condition> watched;
  Indexed<PatternId, Pattern> patterns;
  std::vector<Requirement> requirements;
  std::vector<syntax::LoadedFile> files;

  ExprId in_subset(Subset subset) const { return subset_tests[index_of(subset)]; }
  ExprId read(VariableId variable);
  ExprId has_value(VariableId variable, Value value);
  const std::string& state_name(const Machine& machine, StateId state) const;
  /// Adds a machine with these states and its three variables.
  MachineId add_machine(const std::string& machine_name, std::vector<std::string> state_names, StateId initial);
  /// Every expression that running the model evaluates, with where it stands.
  std::vector<Condition> evaluated() const;
  /// The same without the places, and with the notes and these probes.
  std::vector<ExprId> roots(std::span<const ExprId> probes = {}) const;
  /// The longest duration, in cycles, that the model compares a time with.
  Value longest_duration() const;
  /// Whether one imported machine gives all the outputs.
  bool is_one_table() const;
  /// True in an observation in which an imported machine had no way out. A test ends before it.
  ExprId idling();
  /// Covers the text of every file.
  std::string fingerprint() const;
};

/// Calls `visit` for each entry action and each action of a transition.
template <class SomeMachine, class Visit>
void for_each_action(SomeMachine& machine, const Visit& visit) {
  for (auto& state : machine.states)
    for (auto& action : state.entry) visit(action);
  for (auto& transition : machine.transitions)
    for (auto& action : transition.actions) visit(action);
}

/// The variables that an expression reads, in order.
std::vector<VariableId> variables_read(const Expressions& expressions, ExprId id);
std::vector<VariableId> variables_read(const Expressions& expressions, std::span<const ExprId> roots);

} // namespace trapline

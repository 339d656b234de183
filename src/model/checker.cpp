#include "model/checker.hpp"

#include "model/expression_checker.hpp"
#include "model/machine_checker.hpp"
#include "model/printer.hpp"
#include "model/requirement_checker.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

Role role_of(const ast::Signals& signals) {
  if (signals.kind == ast::SignalKind::Input) return signals.fixed ? Role::FixedInput : Role::Input;
  if (signals.kind == ast::SignalKind::Var) return Role::Var;
  return signals.derived ? Role::DerivedOutput : Role::StoredOutput;
}

/// First enters every name, then works out what each stands for.
class ProgramChecker {
public:
  ProgramChecker(const syntax::Program& program, Model& model) : program_(program), model_(model), symbols_{model} {}

  void check() {
    symbols_.subsets.compute = [&] { return subset_tests(); };
    symbols_.types["bool"].result = {bool_type, any_truth};
    for (const auto& declaration : program_.declarations)
      symbols_.attempt([&] { std::visit([&](const auto& each) { declare(each); }, declaration); });
    for (const auto& literal : written_literals_) refuse_clash(literal);
    for (const auto& check_later : pending_) symbols_.attempt(check_later);
    symbols_.attempt([&] { model_.subset_tests = symbols_.force(symbols_.subsets, "subset", {}); });
    check_requirements(program_, symbols_);
    symbols_.diagnostics.throw_if_any();
  }

private:
  void declare(const ast::ModelName& /*read by the loader*/) {}
  void declare(const ast::Import& /*read by the loader*/) {}
  void declare(const ast::Requirement& /*read by check_requirements*/) {}
  void declare(const ast::Pattern& /*read by check_requirements*/) {}
  void declare(const ast::MachineTable& table) { declare_table(table, symbols_); }
  void declare(const ast::CubeTable& table) { declare_table(table, symbols_); }
  void declare(const ast::SubsetCondition& condition) { subset_conditions_.push_back(&condition); }

  void declare(const ast::CycleTime& cycle) {
    const auto& unit = cycle.duration.detail.text;
    if (unit.empty() || unit == "cycles")
      symbols_.fail(cycle.duration.where, "the cycle time needs a unit: ms, s or min", "for example: cycle 10 ms");
    const auto time = nanoseconds_of(cycle.duration, symbols_);
    if (time == 0) symbols_.fail(cycle.duration.where, "the cycle time cannot be zero");
    if (model_.cycle_nanoseconds.value_or(time) != time)
      symbols_.fail(cycle.duration.where, fmt::format("the cycle time is already {}", duration_text(model_, 1)));
    model_.cycle_nanoseconds = time;
  }

  void declare(const ast::Assumption& assumption) {
    pending_.emplace_back([&] {
      model_.assumptions.push_back(
          {ExpressionChecker(symbols_).condition(assumption.condition), assumption.condition.where});
    });
  }

  void declare(const ast::Machine& machine) {
    if (const auto id = declare_machine(machine, symbols_))
      pending_.emplace_back([&, id = *id] { check_machine(machine, id, symbols_); });
  }

  void declare(const ast::Definition& definition) {
    const auto compute = [&] {
      ExpressionChecker checker(symbols_);
      const auto body = checker.infer(definition.body);
      if (definition.is_constant) checker.require_constant(body, definition.body.where);
      return model_.expressions.named(name_text(definition.name.text), body);
    };
    if (!symbols_.declare_value(definition.name, {.expr = {.compute = compute}, .body = &definition.body})) return;
    pending_.emplace_back([&] {
      if (!ExpressionChecker(symbols_).needs_hint(definition.body)) force_value(definition.name);
    });
  }

  void declare(const ast::TypeDefinition& definition) {
    const auto& name = definition.name;
    const auto [entry, added] =
        symbols_.types.try_emplace(name.text, Lazy{name.where, declare_type(name.text, definition.type)});
    if (!added && name.text == "bool") symbols_.fail(name.where, "'bool' is built in");
    if (!added) symbols_.report_duplicate(name, entry->second.where);
    pending_.emplace_back([&] { symbols_.force(symbols_.types.at(name.text), name.text, name.where); });
  }

  void declare(const ast::Signals& signals) {
    if (signals.fixed && signals.kind != ast::SignalKind::Input)
      symbols_.diagnostics.error(*signals.fixed, "only an input can be 'fixed'");
    if (signals.derived && signals.kind != ast::SignalKind::Output)
      symbols_.diagnostics.error(signals.derived->where, "only an output can be defined with '='",
                                 "give a starting value with ':=', or name an expression with 'define'");
    const auto type = declare_type("", signals.type);
    for (const auto& name : signals.names) {
      const auto id = model_.variables.add({.name = name.text, .role = role_of(signals), .where = name.where});
      const auto compute = [&, id, type] { return define_signal(id, type(), signals); };
      if (!symbols_.declare_value(name, {.expr = {.compute = compute}, .variable = id})) continue;
      if (signals.kind == ast::SignalKind::Input) model_.inputs.push_back(id);
      if (signals.kind == ast::SignalKind::Output) model_.outputs.push_back(id);
      pending_.emplace_back([&] { force_value(name); });
    }
  }

  void force_value(const ast::Name& name) { symbols_.force(symbols_.values.at(name.text).expr, name.text, name.where); }

  /// Literals are entered at once, since any expression may use them. The rest waits until it is asked for.
  std::function<DeclaredType()> declare_type(const std::string& name, const ast::TypeSpec& spec) {
    if (spec.low)
      return [&, &low = *spec.low] { return spec.high ? range_type(low, *spec.high, spec.step) : named_type(low); };
    std::vector<std::string> literals;
    std::map<std::string, Location> seen;
    for (const auto& literal : spec.literals) {
      if (const auto [first, added] = seen.try_emplace(literal.text, literal.where); !added)
        symbols_.report_duplicate(literal, first->second);
      literals.push_back(literal.text);
      written_literals_.push_back(literal);
    }
    const Interval positions{0, static_cast<Value>(literals.size()) - 1};
    const DeclaredType result{{Kind::Enumeration, symbols_.enumeration(name, std::move(literals))}, positions};
    return [result] { return result; };
  }

  DeclaredType range_type(const ast::Expr& low, const ast::Expr& high, const std::optional<ast::Expr>& step) {
    ExpressionChecker checker(symbols_);
    const auto type = step ? decimal_type(checker.step_size(*step)) : integer_type;
    const auto end = [&](const ast::Expr& written) {
      const auto node = model_.expressions[checker.infer(written)];
      if (!step && node.type.step.is_decimal())
        symbols_.fail(written.where, "a range of decimals needs a step", "for example: 0.0..350.0 step 0.1");
      if (node.type == type && !node.traits.varies && !count_in(Decimal{node.range.low, node.type.step}, type.step))
        symbols_.fail(
            written.where,
            fmt::format("this end of the range is not a multiple of the step {}", number_text({1, type.step})),
            "move the end, or choose a finer step");
      return checker.constant(written, type);
    };
    const Interval range{end(low), end(high)};
    if (range.low > range.high)
      symbols_.fail(low.where, fmt::format("the range {} is empty", range_text(range, type.step)),
                    "the lower end comes first");
    if (!storable_range.contains(range))
      symbols_.fail(low.where, "this range does not fit in a signed 32-bit integer",
                    fmt::format("the widest is {}", range_text(storable_range, type.step)));
    return {type, range};
  }

  DeclaredType named_type(const ast::Expr& name) {
    const auto found = name.kind == ast::ExprKind::Reference ? symbols_.types.find(name.text) : symbols_.types.end();
    if (found != symbols_.types.end()) return symbols_.force(found->second, name.text, name.where);
    const auto suggestion = did_you_mean(name.text == "boolean" ? "Bool" : name.text, keys_of(symbols_.types));
    symbols_.fail(name.where, fmt::format("'{}' is not a type", name.text),
                  suggestion.empty() ? "write bool, a range such as 0..255, or a list such as {off, on}" : suggestion);
  }

  ExprId define_signal(VariableId id, DeclaredType declared, const ast::Signals& signals) {
    auto& variable = model_.variables[id];
    variable.type = declared.type;
    variable.range = declared.range;
    variable.initial = declared.range.low;
    if (signals.derived) {
      variable.definition =
          ExpressionChecker(symbols_, {.without_subsets = "an output"}).check(*signals.derived, declared.type);
      return model_.expressions.named(name_text(variable.name), *variable.definition);
    }
    if (signals.initial) {
      variable.initial = ExpressionChecker(symbols_).constant(*signals.initial, declared.type);
      if (!declared.range.contains(variable.initial))
        symbols_.diagnostics.error(signals.initial->where,
                                   fmt::format("{} is outside the range {} of '{}'",
                                               value_text(model_, declared.type, variable.initial),
                                               range_text(declared.range, declared.type.step), variable.name));
    }
    return model_.read(id);
  }

  void refuse_clash(const ast::Name& literal) {
    if (const auto value = symbols_.values.find(literal.text); value != symbols_.values.end())
      symbols_.diagnostics.error(value->second.expr.where,
                                 fmt::format("'{}' is also a literal of a type", literal.text),
                                 fmt::format("rename this, or the literal at {}", to_string(literal.where)));
  }

  std::array<ExprId, 3> subset_tests() {
    ExpressionChecker checker(symbols_, {.without_subsets = "the condition of a subset"});
    for (const auto* const written : subset_conditions_)
      symbols_.attempt([&] {
        (written->risky ? model_.risky_conditions : model_.failsafe_conditions)
            .push_back({checker.condition(written->condition), written->condition.where});
      });
    auto& expressions = model_.expressions;
    const auto risky = any_reason_for(Subset::Risky, model_.risky_conditions);
    const auto failsafe = any_reason_for(Subset::Failsafe, model_.failsafe_conditions);
    const auto not_risky = expressions.negation(risky);
    return {expressions.named("subset.normal", expressions.both(not_risky, expressions.negation(failsafe)), true),
            expressions.named("subset.failsafe", expressions.both(not_risky, failsafe), true),
            expressions.named("subset.risky", risky, true)};
  }

  ExprId any_reason_for(Subset subset, const std::vector<Condition>& conditions) {
    std::vector<ExprId> reasons;
    for (const auto& machine : model_.machines)
      for (const auto state : machine.states.ids())
        if (machine.states[state].subset == subset)
          reasons.push_back(model_.has_value(machine.state, static_cast<Value>(state)));
    for (const auto& condition : conditions) reasons.push_back(condition.expr);
    return reasons.empty() ? model_.expressions.truth(false) : model_.expressions.join(Op::Or, reasons);
  }

  const syntax::Program& program_;
  Model& model_;
  Symbols symbols_;
  std::vector<std::function<void()>> pending_;
  std::vector<const ast::SubsetCondition*> subset_conditions_;
  std::vector<ast::Name> written_literals_;
};

} // namespace

Model check_program(const syntax::Program& program) {
  Model model{.name = program.name, .files = program.files};
  ProgramChecker(program, model).check();
  return model;
}

} // namespace trapline

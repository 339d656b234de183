// Leaves, and the rules that every expression follows. operator_checker.cpp has the operators and functions.
#include "model/expression_checker.hpp"

#include "model/printer.hpp"
#include "support/text.hpp"
#include "syntax/parser.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

using ast::ExprKind;

constexpr std::uint32_t most_size = 200'000;
constexpr Value longest_duration = 1'000'000'000;

/// Digits as a whole number, and the power of ten to divide it by.
std::pair<Value, Value> decimal(const ast::Expr& number, Symbols& symbols) {
  auto digits = number.text;
  Value scale = 1;
  if (const auto point = digits.find('.'); point != std::string::npos) {
    while (digits.back() == '0') digits.pop_back();
    digits.erase(point, 1);
    for (auto places = digits.size() - point; places > 0 && scale != 0; --places)
      scale = scale < longest_duration ? scale * 10 : 0;
  }
  const auto value = parse_integer(digits);
  if (!value || *value == largest_magnitude || scale == 0)
    symbols.fail(number.where, "this number has too many digits", "numbers must fit in 64 bits");
  return {*value, scale};
}

} // namespace

Value nanoseconds_of(const ast::Expr& quantity, Symbols& symbols) {
  const auto& unit = quantity.detail.text;
  const Value per_unit =
      std::map<std::string, Value>{{"ms", 1'000'000}, {"s", 1'000'000'000}, {"min", 60'000'000'000}}.at(unit);
  const auto [digits, scale] = decimal(quantity, symbols);
  Value result = 0;
  if (per_unit % scale != 0) symbols.fail(quantity.where, "this duration is finer than a nanosecond");
  if (__builtin_mul_overflow(digits, per_unit / scale, &result))
    symbols.fail(quantity.where, "this duration is too long");
  return result;
}

ExprId ExpressionChecker::infer(const ast::Expr& expr, std::optional<Type> hint) {
  if (++symbols_.depth > 2 * syntax::most_depth)
    symbols_.fail(expr.where, fmt::format("with its definitions written out, this expression is deeper than the limit "
                                          "of {} operators",
                                          syntax::most_depth));
  const auto id = dispatch(expr, hint);
  --symbols_.depth;
  enforce_limits(id, expr.where);
  return id;
}

ExprId ExpressionChecker::dispatch(const ast::Expr& expr, std::optional<Type> hint) {
  switch (expr.kind) {
  case ExprKind::Number: return number(expr);
  case ExprKind::Truth: return expressions_.truth(expr.text == "true");
  case ExprKind::Reference: return reference(expr, hint);
  case ExprKind::Elapsed: return elapsed(expr);
  case ExprKind::Subset: return subset(expr);
  case ExprKind::Call: return call(expr, hint);
  case ExprKind::Operator: return operation(expr, hint);
  case ExprKind::State: break;
  }
  const auto& machine = symbols_.machine(expr.text, expr.where);
  return model_.has_value(model_.machines[machine.id].state, static_cast<Value>(symbols_.state(machine, expr.detail)));
}

void ExpressionChecker::enforce_limits(ExprId id, const Location& where) {
  const auto node = expressions_[id];
  if (node.traits.reads_subset && !context_.without_subsets.empty())
    symbols_.fail(where, fmt::format("{} cannot read the subset", context_.without_subsets),
                  "the subset is known only at the end of a cycle; test the states or signals themselves");
  if (node.depth > syntax::most_depth || node.size > most_size)
    symbols_.fail(where, "with its definitions written out, this expression is too large",
                  fmt::format("the limits are {} operators, {} deep; keep a part in a 'var'", grouped(most_size),
                              grouped(syntax::most_depth)));
  if (node.traits.too_wide)
    symbols_.fail(where, "this result may not fit in 64 bits", "narrow the ranges that it uses");
  if (node.type == duration_type && !node.traits.parametric && !is_elapsed(id) && node.range.high > longest_duration)
    symbols_.fail(where, fmt::format("this duration may exceed the limit of {} cycles", grouped(longest_duration)));
}

void ExpressionChecker::expect(ExprId id, Type wanted, const ast::Expr& expr) {
  const auto found = expressions_[id].type;
  if (found == wanted) return;
  const auto text = to_text(model_, id);
  std::string hint;
  if (wanted == duration_type && found == integer_type)
    hint = fmt::format("give it a unit, as in '{} {}'", expr.kind == ExprKind::Number ? text : "5",
                       model_.cycle_nanoseconds ? "ms" : "cycles");
  else if (wanted == bool_type && expr.kind == ExprKind::Number)
    hint = "write 'true' or 'false'";
  else if (wanted == bool_type)
    hint = fmt::format("compare it with something, as in '{} == ...'", text);
  else if (wanted == integer_type && found == bool_type)
    hint = fmt::format("to count it, write 'if {} then 1 else 0'", text);
  else
    hint = "conditions, numbers, durations and values of different enumerations do not mix";
  symbols_.fail(expr.where,
                fmt::format("expected {}, but '{}' is {}", type_text(model_, wanted), text, type_text(model_, found)),
                hint);
}

ExprId ExpressionChecker::check(const ast::Expr& expr, Type wanted) {
  const auto id = wanted == bool_type ? infer(expr, wanted) : plain(expr, wanted);
  expect(id, wanted, expr);
  return in_steps(id, wanted.step, expr.where);
}

bool ExpressionChecker::is_elapsed(ExprId id) const {
  const auto node = expressions_[expressions_.unwrapped(id)];
  return node.op == Op::Read && node.type == duration_type;
}

ExprId ExpressionChecker::plain(const ast::Expr& expr, std::optional<Type> hint) {
  const auto id = infer(expr, hint);
  if (is_elapsed(id))
    symbols_.fail(expr.where, "'elapsed' can only be compared with a duration", "for example: elapsed >= 50 ms");
  if (expressions_[id].traits.temporal)
    symbols_.fail(expr.where, "a temporal formula cannot stand here",
                  "only not, and, or, xor, implies and the temporal words apply to it");
  return id;
}

ExprId ExpressionChecker::numeric(const ast::Expr& expr) {
  const auto id = plain(expr);
  if (expressions_[id].type != duration_type) expect(id, integer_type, expr);
  return id;
}

void ExpressionChecker::require_constant(ExprId id, const Location& where) {
  const auto traits = expressions_[id].traits;
  if (traits.varies)
    symbols_.fail(where, fmt::format("'{}' is not a constant", to_text(model_, id)),
                  "only numbers, literals and 'const' names can stand here");
  if (traits.may_divide_by_zero) symbols_.fail(where, "division by zero");
}

Value ExpressionChecker::constant(const ast::Expr& expr, Type wanted) {
  const auto id = check(expr, wanted);
  require_constant(id, expr.where);
  return expressions_[id].range.low;
}

ExprId ExpressionChecker::bound(const ast::Expr& expr, Type wanted) {
  constexpr Value most_stretches = 200;
  const auto id = check(expr, wanted);
  require_constant(id, expr.where);
  const auto node = expressions_[id];
  if (node.traits.parametric) return id;
  if (node.range.low < 0) symbols_.fail(expr.where, "this must not be negative");
  if (wanted == integer_type && node.range.low > most_stretches)
    symbols_.fail(expr.where, fmt::format("this count is above the limit of {}", most_stretches),
                  "count in a 'var' instead");
  return id;
}

ExprId ExpressionChecker::number(const ast::Expr& expr) {
  const auto& unit = expr.detail.text;
  if (unit.empty() && expr.text.find('.') != std::string::npos) {
    const auto written = parse_decimal(expr.text);
    if (!written)
      symbols_.fail(expr.where, "this number has too many digits",
                    "at most 9 may follow the point, and all must fit in 64 bits");
    return expressions_.constant(decimal_type(written->step), written->count);
  }
  if (unit.empty() || unit == "cycles") {
    const auto [digits, scale] = decimal(expr, symbols_);
    if (scale != 1)
      symbols_.fail(expr.where, fmt::format("{} is not a whole number", expr.text),
                    "cycles cannot be split; only durations in ms, s or min may have decimals");
    return expressions_.constant(unit.empty() ? integer_type : duration_type, digits);
  }
  if (!model_.cycle_nanoseconds)
    symbols_.fail(expr.where, fmt::format("'{} {}' needs a cycle time", expr.text, unit),
                  "add a line such as 'cycle 10 ms', or count in 'cycles'");
  const auto time = nanoseconds_of(expr, symbols_);
  const auto cycles = time / *model_.cycle_nanoseconds;
  if (time % *model_.cycle_nanoseconds != 0)
    symbols_.fail(
        expr.where,
        fmt::format("{} {} is not a whole number of cycles of {}", expr.text, unit, duration_text(model_, 1)),
        fmt::format("the nearest are {} and {}", duration_text(model_, cycles), duration_text(model_, cycles + 1)));
  return expressions_.cycles(cycles);
}

bool ExpressionChecker::needs_hint(const ast::Expr& expr, int definitions_followed) const {
  constexpr int most_followed = 8;
  if (expr.kind == ExprKind::Operator && expr.text == "if")
    return needs_hint(expr.operands[1], definitions_followed) && needs_hint(expr.operands[2], definitions_followed);
  if (expr.kind != ExprKind::Reference) return false;
  if (const auto value = symbols_.values.find(expr.text); value != symbols_.values.end())
    return value->second.body != nullptr && definitions_followed < most_followed &&
           needs_hint(*value->second.body, definitions_followed + 1);
  const auto literal = symbols_.literals.find(expr.text);
  return literal != symbols_.literals.end() && literal->second.size() > 1;
}

ExprId ExpressionChecker::reference(const ast::Expr& expr, std::optional<Type> hint) {
  const auto parameters = context_.parameters;
  if (const auto found = std::ranges::find(parameters, expr.text, &Pattern::Parameter::name); found != parameters.end())
    return expressions_.parameter(static_cast<std::size_t>(found - parameters.begin()), found->type);
  const auto value = symbols_.values.find(expr.text);
  // An imported machine's symbols are free text, so one may be spelt like a signal.
  const auto same = symbols_.literals.find(expr.text);
  const bool wanted_literal =
      hint && hint->kind == Kind::Enumeration && same != symbols_.literals.end() &&
      std::ranges::find(same->second, hint->enumeration, &Symbols::Literal::enumeration) != same->second.end();
  if (value == symbols_.values.end() || wanted_literal) return literal(expr, hint);
  if (symbols_.left_open.contains(expr.text))
    symbols_.fail(expr.where, fmt::format("'{}' is assigned 'any', so nothing may read it", expr.text),
                  "keep the value that you need in a 'var'");
  if (needs_hint(expr))
    return expressions_.named(name_text(expr.text), ExpressionChecker(symbols_).infer(*value->second.body, hint));
  return symbols_.force(value->second.expr, expr.text, expr.where);
}

ExprId ExpressionChecker::literal(const ast::Expr& expr, std::optional<Type> hint) {
  const auto found = symbols_.literals.find(expr.text);
  if (found == symbols_.literals.end()) unknown_name(expr, hint);
  const bool hinted = hint && hint->kind == Kind::Enumeration;
  auto meant = found->second.front();
  for (const auto& candidate : found->second)
    if (hinted && candidate.enumeration == hint->enumeration) meant = candidate;
  if (!hint && found->second.size() > 1)
    symbols_.fail(expr.where, fmt::format("'{}' belongs to several types, and nothing here says which", expr.text),
                  "compare it with a signal, or assign it to one");
  return expressions_.constant({Kind::Enumeration, meant.enumeration}, meant.position);
}

void ExpressionChecker::unknown_name(const ast::Expr& expr, std::optional<Type> hint) {
  const auto& name = expr.text;
  const auto message = fmt::format("'{}' is not declared", name);
  if (symbols_.machines.contains(name))
    symbols_.fail(expr.where, fmt::format("'{}' is a machine, not a value", name),
                  fmt::format("write '{0}.STATE' or '{0} in {{...}}'", name));
  for (const auto& [machine_name, machine] : symbols_.machines)
    if (machine.states.contains(name))
      symbols_.fail(expr.where, message, fmt::format("did you mean '{}.{}'?", machine_name, name));
  if (hint && hint->kind == Kind::Enumeration)
    symbols_.fail(expr.where, message,
                  suggest_or_list(name, model_.enumerations[hint->enumeration].literals, "the values here are"));
  auto candidates = keys_of(symbols_.values);
  for (const auto& parameter : context_.parameters) candidates.push_back(parameter.name);
  for (const auto& [literal_name, uses] : symbols_.literals) candidates.push_back(literal_name);
  candidates.insert(candidates.end(), {"true", "false", "elapsed"});
  const auto suggestion = did_you_mean(name, candidates);
  symbols_.fail(expr.where, message,
                suggestion.empty() ? "declare it with input, var, output, const or define" : suggestion);
}

ExprId ExpressionChecker::elapsed(const ast::Expr& expr) {
  if (!expr.text.empty()) return model_.read(model_.machines[symbols_.machine(expr.text, expr.where).id].elapsed);
  if (!context_.machine)
    symbols_.fail(expr.where, "outside a machine, 'elapsed' needs the machine's name",
                  fmt::format("write '{}.elapsed'", model_.machines.empty() ? "M" : model_.machines.begin()->name));
  return model_.read(model_.machines[*context_.machine].elapsed);
}

ExprId ExpressionChecker::subset(const ast::Expr& expr) {
  const auto* const found = std::ranges::find(all_subsets, expr.detail.text, keyword_of);
  if (found == all_subsets.end())
    symbols_.fail(expr.detail.where, fmt::format("there is no subset '{}'", expr.detail.text),
                  suggest_or_list(expr.detail.text, {"normal", "failsafe", "risky"}, "the subsets are"));
  // A stand-in lets enforce_limits refuse it, where the real thing might be defined in terms of this very expression.
  if (!context_.without_subsets.empty()) return expressions_.named("subset", expressions_.truth(false), true);
  return symbols_.force(symbols_.subsets, "subset", expr.where)[index_of(*found)];
}

} // namespace trapline

#include "smv/operators.hpp"

#include <fmt/format.h>

#include <bit>

namespace trapline::smv {
namespace {

/// NuSMV recurses once for each arm of a case and each operand of a chain.
constexpr std::ptrdiff_t most_in_a_row = 200;

bool is_signed(Interval range) { return range.low < 0; }

std::string word_constant(Value value, Interval range) {
  return fmt::format("{}0{}d{}_{}", value < 0 ? "-" : "", is_signed(range) ? 's' : 'u', width_of(range),
                     std::abs(value));
}

std::string_view sign_of(Op op) {
  if (is_comparison(op)) return std::array{"=", "!=", "<", "<=", ">", ">="}[index_of(op) - index_of(Op::Equal)];
  return std::array{"+", "-", "*", "/", "mod"}[index_of(op) - index_of(Op::Add)];
}

} // namespace

int width_of(Interval range) {
  const auto magnitude = static_cast<std::uint64_t>(std::max({-range.low, range.high, Value{1}}));
  return static_cast<int>(std::bit_width(magnitude)) + (is_signed(range) ? 1 : 0);
}

std::string word_type(Interval range) {
  return fmt::format("{} word[{}]", is_signed(range) ? "signed" : "unsigned", width_of(range));
}

Term number(Value value) { return {word_constant(value, Interval::of(value)), Interval::of(value)}; }

std::string converted(const Term& term, std::optional<Interval> range) {
  if (!range || !term.range) return term.text;
  if (term.range->is_single()) return word_constant(std::clamp(term.range->low, range->low, range->high), *range);
  auto text = is_signed(*term.range) && !is_signed(*range) ? fmt::format("unsigned({})", term.text) : term.text;
  if (width_of(*term.range) != width_of(*range)) text = fmt::format("resize({}, {})", text, width_of(*range));
  return is_signed(*range) && !is_signed(*term.range) ? fmt::format("signed({})", text) : text;
}

Term Operators::negation(const Term& condition) {
  if (condition == always || condition == never) return condition == always ? never : always;
  return {condition.text.starts_with('!') ? condition.text.substr(1) : "!" + condition.text};
}

Term Operators::join(std::vector<Term> conditions, std::string_view sign, const Term& neutral, const Term& decisive) {
  std::erase(conditions, neutral);
  if (std::ranges::count(conditions, decisive) > 0) return decisive;
  if (conditions.size() < 2) return conditions.empty() ? neutral : conditions[0];
  if (std::ssize(conditions) > most_in_a_row) {
    const auto middle = conditions.begin() + std::ssize(conditions) / 2;
    conditions = {join({conditions.begin(), middle}, sign, neutral, decisive),
                  join({middle, conditions.end()}, sign, neutral, decisive)};
  }
  return {module_.shared(fmt::format("({})", fmt::join(conditions | std::views::transform(&Term::text), sign)))};
}

Term Operators::infix(const Term& a, std::string_view sign, const Term& b, std::optional<Interval> range) {
  return {module_.shared(fmt::format("({} {} {})", converted(a, range), sign, converted(b, range))), range};
}

Term Operators::compare(Op op, const Term& a, const Term& b) {
  if (!a.range || !b.range) return infix(a, sign_of(op), b, std::nullopt);
  if (const auto result = result_range(op, {*a.range, *b.range}); result.is_single())
    return result.low != 0 ? always : never;
  return {infix(a, sign_of(op), b, a.range->hull(*b.range)).text};
}

Term Operators::calculate(Op op, const Term& a, const Term& b) {
  if (op == Op::Min || op == Op::Max) {
    const auto chosen = select({{compare(op == Op::Min ? Op::LessEqual : Op::GreaterEqual, a, b), a}}, b);
    return narrowed(chosen, result_range(op, {a.range.value_or(Interval()), b.range.value_or(Interval())}));
  }
  const auto left = a.range.value_or(Interval());
  const auto right = b.range.value_or(Interval());
  const bool divides = op == Op::Divide || op == Op::Modulo;
  const auto is_zero = divides ? compare(Op::Equal, b, number(0)) : never;
  if (is_zero == always) return number(0);
  const auto result = result_range(op, {left, right});
  if (result.is_single()) return select({{is_zero, number(0)}}, number(result.low));
  // NuSMV refuses a divisor whose word could be 0, even if its range cannot.
  const auto safe = divides && !right.is_single()
                        ? select({{{fmt::format("({} = {})", b.text, word_constant(0, right))}, number(1)}}, b)
                        : b;
  const auto exact = infix(a, sign_of(op), safe, result.hull(left).hull(safe.range.value_or(right)));
  return select({{is_zero, number(0)}}, narrowed(exact, result));
}

Term Operators::select(std::vector<Arm> arms, Term otherwise) {
  std::erase_if(arms, [](const Arm& arm) { return arm.first == never; });
  if (const auto sure = std::ranges::find(arms, always, &Arm::first); sure != arms.end()) {
    otherwise = sure->second;
    arms.erase(sure, arms.end());
  }
  while (!arms.empty() && arms.back().second == otherwise) arms.pop_back();
  if (arms.empty()) return otherwise;
  while (std::ssize(arms) > most_in_a_row) {
    otherwise = select({arms.end() - most_in_a_row, arms.end()}, otherwise);
    otherwise.text = module_.named(otherwise.text);
    arms.erase(arms.end() - most_in_a_row, arms.end());
  }
  auto range = otherwise.range;
  for (const auto& arm : arms)
    if (range && arm.second.range) range = range->hull(*arm.second.range);
  std::string text = "case ";
  for (const auto& [condition, value] : arms) text += fmt::format("{} : {}; ", condition.text, converted(value, range));
  return {module_.shared(fmt::format("{}TRUE : {}; esac", text, converted(otherwise, range))), range};
}

} // namespace trapline::smv

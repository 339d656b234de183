#include "search/timers.hpp"

#include "search/promela_expressions.hpp"

namespace trapline {
namespace {

using Values = std::optional<std::set<Value>>;

/// Every value that the expression can have, if they are few.
Values values_of(const Expressions& x, ExprId id) {
  constexpr std::size_t most = 128;
  const auto node = x[x.unwrapped(id)];
  std::set<Value> result;
  if (node.range.high - static_cast<Value>(most) < node.range.low && (node.arity == 0 || node.range.is_single())) {
    for (auto value = node.range.low; value <= node.range.high; ++value) result.insert(value);
    return result;
  }
  if (node.op == Op::Prev) return values_of(x, node.operand[0]);
  if (node.arity == 0 || node.size > 2 * most) return std::nullopt;
  const auto left = values_of(x, node.operand[node.op == Op::If ? 1 : 0]);
  const auto right = values_of(x, node.operand[node.arity - 1]);
  if (!left || !right) return std::nullopt;
  for (const auto a : *left) {
    for (const auto b : *right) {
      if (node.op == Op::If)
        result.insert({a, b});
      else
        result.insert(result_range(node.op, {Interval::of(a), Interval::of(b)}).low);
    }
  }
  return result.size() <= most ? Values(std::move(result)) : std::nullopt;
}

/// What each timer is compared with.
std::map<TimerId, Values> limits_in(const Encoding& encoding) {
  const auto& x = encoding.model.expressions;
  std::map<TimerId, Values> limits;
  const auto add = [&](TimerId timer, ExprId limit) {
    auto& known = limits.try_emplace(timer, std::set<Value>{0}).first->second;
    auto more = values_of(x, limit);
    if (known && more)
      known->merge(*more);
    else
      known.reset();
  };
  for (const auto id : x.reachable(encoding.model.roots(encoding.probes))) {
    const auto node = x[id];
    if (node.op == Op::Held) add(node.operand[0], node.operand[1]);
    for (std::size_t side = 0; is_comparison(node.op) && side < 2; ++side)
      if (const auto timer = x[x.unwrapped(node.operand[side])]; timer.op == Op::Read && timer.type == duration_type)
        add(static_cast<VariableId>(timer.value), node.operand[1 - side]);
  }
  return limits;
}

} // namespace

std::vector<Interval> Timer::gaps() const {
  constexpr Value shortest = 6;
  std::vector<Interval> result;
  for (std::size_t i = 1; i < marks.size(); ++i)
    if (const Interval gap{marks[i - 1] + 2, marks[i] - 2}; gap.size() >= shortest) result.push_back(gap);
  return result;
}

std::vector<Timer> timers_of(const Encoding& encoding) {
  const auto& model = encoding.model;
  auto limits = limits_in(encoding);
  std::vector<Timer> timers;
  const auto add = [&](Timer timer, const std::vector<Value>& stops) {
    if (auto& marks = limits[timer.id]) {
      marks->insert(stops.begin(), stops.end());
      timer.marks.assign(marks->lower_bound(0), marks->upper_bound(timer.cap));
    }
    timers.push_back(std::move(timer));
  };
  for (std::size_t word = 0; word < encoding.kept.size(); ++word) {
    const auto id = encoding.kept[word];
    if (model.variables[id].role != Role::Elapsed) continue;
    std::vector<Value> stops;
    for (const auto cap : encoding.caps[model.variables[id].machine]) stops.push_back(cap - 1);
    add({id, word, promela_name(model, id), encoding.largest_cap(model.variables[id].machine)}, stops);
  }
  for (std::size_t i = 0; i < encoding.memories.size(); ++i)
    if (const auto node = model.expressions[encoding.memories[i]]; node.op == Op::Held)
      add({node.operand[0], encoding.kept.size() + i, memory_name(node), encoding.held_cap(node)},
          {encoding.held_cap(node)});
  return timers;
}

ExprId timers_run_out(Model& model, const Encoding& encoding, const FreeTimers& timers) {
  auto& x = model.expressions;
  auto formula = x.truth(true);
  for (const auto& timer : timers_of(encoding)) {
    if (!timers.contains(timer.id)) continue;
    auto running = x.truth(false);
    if (const auto* const counted = std::get_if<ExprId>(&timer.id)) {
      running = x.both(*counted, x.negation(x.make(Op::Held, {*counted, x.cycles(timer.cap)})));
    } else {
      const auto id = model.variables[std::get<VariableId>(timer.id)].machine;
      const auto elapsed = model.read(model.machines[id].elapsed);
      for (const auto state : model.machines[id].states.ids())
        if (const auto cap = encoding.caps[id][state]; cap > 1)
          running = x.either(running, x.both(model.has_value(model.machines[id].state, static_cast<Value>(state)),
                                             x.make(Op::Less, {elapsed, x.cycles(cap - 1)})));
      running = x.both(running, x.make(Op::Greater, {elapsed, x.cycles(0)}));
    }
    formula = x.both(formula, x.make(Op::Always, {x.make(Op::Eventually, {x.negation(x.make(Op::Atom, {running}))})}));
  }
  return formula;
}

} // namespace trapline

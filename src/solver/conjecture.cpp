#include "solver/conjecture.hpp"

#include "solver/drift.hpp"

namespace trapline {
namespace {

// The forms are cut down as the model grows, so that there are never too many facts to try.
constexpr Value most_values_as_literals = 12;
constexpr std::size_t most_literals = 600;
constexpr std::size_t most_literals_in_all_pairs = 40;
constexpr std::size_t most_pairs = 1500;
constexpr std::size_t most_numbers_to_add = 6;
constexpr std::size_t most_numbers_with_any_distance = 10;
constexpr std::size_t most_numbers_to_compare = 100;
constexpr std::size_t most_bounds = 12'000;
constexpr std::size_t most_landmarks_to_combine = 64;
constexpr Value steepest_rate = 1 << 20;

/// The values near each mark, since a cycle more or less depends on the order of the machines.
std::vector<Value> steps_around(const std::set<Value>& marks, Value reach) {
  std::set<Value> steps;
  for (const auto mark : marks)
    for (auto step = mark - reach; step <= mark + reach; ++step) steps.insert(step);
  return {steps.begin(), steps.end()};
}

/// Beyond every landmark, but small enough to multiply by a rate.
Value tamed(Value value) { return std::min(value, Value{1} << 40); }

std::set<Value> signed_marks(const std::set<Value>& marks, Value sign) {
  std::set<Value> result{0};
  for (const auto mark : marks) result.insert(sign * mark);
  return result;
}

std::set<Value> sums_of(std::set<Value> a, const std::set<Value>& b) {
  std::set<Value> sums;
  if (a.size() * b.size() <= most_landmarks_to_combine)
    for (const auto left : a)
      for (const auto right : b) sums.insert(left + right);
  a.insert(b.begin(), b.end());
  for (const auto mark : a) sums.insert({mark, -mark});
  return sums;
}

} // namespace

Term Fact::in(z3::context& z3, const TermRow& cells) const {
  std::vector<Term> ways;
  for (const auto [cell, value] : when)
    ways.push_back(
        compare(Op::NotEqual, cells[cell], constant_term(z3, cells[cell].is_bool() ? bool_type : integer_type, value)));
  if (measure) {
    Term total = z3.int_val(0);
    for (std::size_t i = 0; i < 2; ++i)
      if (const auto& cell = cells[measure->cells[i]]; measure->factors[i] != 0)
        total = sum(total, measure->factors[i] == 1 ? cell : Term(z3.int_val(measure->factors[i]) * cell));
    ways.push_back(compare(Op::LessEqual, total, z3.int_val(most)));
  }
  return any_of(z3, ways);
}

Conjecture::Conjecture(const SymbolicModel& symbolic, const Landmarks& landmarks, Detail detail) : symbolic_(symbolic) {
  choose_literals();
  measure_cells(landmarks);
  if (const auto singles = scales_.size(); detail != Detail::SingleCells) {
    measure_pairs(landmarks, singles);
    measure_ramps(landmarks, singles);
  }
  choose_cases(detail);
}

/// An observer's flags are the literals that most facts about a sequence depend on.
bool Conjecture::is_flag(std::size_t literal) const {
  const auto& cell = symbolic_.cells()[literals_[literal].cell];
  if (cell.holds != Cell::Holds::Prev || literals_[literal].value != 1) return false;
  const auto& model = symbolic_.model();
  const auto remembered = model.expressions[model.expressions[cell.owner].operand[0]];
  return remembered.op == Op::Read && model.variables[static_cast<VariableId>(remembered.value)].role == Role::Note;
}

/// Whether they say different things of one cell or machine.
bool Conjecture::are_rivals(std::size_t a, std::size_t b) const {
  const auto& first = symbolic_.cells()[literals_[a].cell];
  const auto& second = symbolic_.cells()[literals_[b].cell];
  return &first == &second ||
         (first.holds == Cell::Holds::State && second.holds == Cell::Holds::State && first.variable == second.variable);
}

bool Conjecture::owns_timer(std::size_t literal, std::size_t cell) const {
  const auto& state = symbolic_.cells()[literals_[literal].cell];
  const auto& timer = symbolic_.cells()[cell];
  const auto& variables = symbolic_.model().variables;
  return state.holds == Cell::Holds::State && timer.holds == Cell::Holds::Elapsed &&
         variables[state.variable].machine == variables[timer.variable].machine;
}

void Conjecture::choose_literals() {
  const auto& cells = symbolic_.cells();
  // Memories come first among the cells, and so the flags come before the states here.
  for (std::size_t i = 0; i < cells.size() && literals_.size() < most_literals; ++i) {
    if (cells[i].holds == Cell::Holds::State)
      literals_.push_back({i, 1});
    else if (!cells[i].counts_cycles() && storable_range.contains(cells[i].range) &&
             cells[i].range.size() <= most_values_as_literals) {
      const auto range = cells[i].is_condition ? any_truth : cells[i].range;
      for (auto value = range.low; value <= range.high; ++value) literals_.push_back({i, value});
    }
  }
}

void Conjecture::measure_cells(const Landmarks& landmarks) {
  const auto& cells = symbolic_.cells();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].is_condition || !(cells[i].counts_cycles() || storable_range.contains(cells[i].range))) continue;
    for (const Value sign : {1, -1})
      scales_.push_back(
          {{{i, i}, {sign, 0}}, steps_around(signed_marks(landmarks.of_cell[i], sign), 1), cells[i].counts_cycles()});
  }
}

void Conjecture::measure_pairs(const Landmarks& landmarks, std::size_t singles) {
  const auto& cells = symbolic_.cells();
  const auto numbers = singles / 2;
  for (std::size_t a = 0; a < singles && numbers <= most_numbers_to_compare; ++a) {
    for (auto b = (a | 1U) + 1; b < singles; ++b) {
      const Measure measure{{scales_[a].measure.cells[0], scales_[b].measure.cells[0]},
                            {scales_[a].measure.factors[0], scales_[b].measure.factors[0]}};
      const auto [first, second] = measure.cells;
      const bool are_timers = cells[first].counts_cycles() && cells[second].counts_cycles();
      const bool has_timer = cells[first].counts_cycles() || cells[second].counts_cycles();
      if (measure.factors[0] == measure.factors[1] && (has_timer || numbers > most_numbers_to_add)) continue;
      if (has_timer && !are_timers && numbers > most_numbers_to_add) continue;
      if (numbers > most_numbers_with_any_distance) {
        scales_.push_back({measure, {0, 1}, false, {a, b}});
        continue;
      }
      const auto marks = sums_of(signed_marks(landmarks.of_cell[first], measure.factors[0]),
                                 signed_marks(landmarks.of_cell[second], measure.factors[1]));
      scales_.push_back({measure, steps_around(marks, are_timers ? 2 : 1), are_timers, {a, b}});
    }
  }
}

/// How far a number can have come since a timer started, at its steepest rate.
void Conjecture::measure_ramps(const Landmarks& landmarks, std::size_t singles) {
  if (singles / 2 > most_numbers_with_any_distance) return;
  const Drift drift(symbolic_);
  for (std::size_t a = 0; a < singles; ++a) {
    const auto number = scales_[a].measure.cells[0];
    const auto sign = scales_[a].measure.factors[0];
    const auto rate = *signed_marks(drift.of_cell[number], sign).rbegin();
    if (rate == 0 || rate > steepest_rate) continue;
    std::set<Value> marks;
    for (const auto mark : signed_marks(landmarks.of_cell[number], sign))
      marks.insert({mark - rate, mark, mark + rate});
    for (std::size_t b = 1; b < singles; b += 2)
      if (const auto timer = scales_[b].measure.cells[0]; symbolic_.cells()[timer].counts_cycles())
        scales_.push_back({{{number, timer}, {sign, -rate}}, steps_around(marks, 1), false, {a, b}});
  }
}

void Conjecture::add_case(std::vector<std::size_t> literals, bool bounds_everything) {
  Case added{std::move(literals), false, std::vector<bool>(literals_.size())};
  for (std::size_t i = 0; i < scales_.size(); ++i) {
    const auto& measure = scales_[i].measure;
    const auto concerns = [&](std::size_t literal) {
      return is_flag(literal) || owns_timer(literal, measure.cells[0]) || owns_timer(literal, measure.cells[1]);
    };
    const bool is_plain = added.literals.size() == 1 && measure.factors[1] == 0 &&
                          !symbolic_.cells()[measure.cells[0]].counts_cycles() &&
                          symbolic_.cells()[measure.cells[0]].range.size() > most_values_as_literals;
    if (bounds_everything || is_plain || std::ranges::all_of(added.literals, concerns)) added.bounds.push_back({i});
  }
  cases_.push_back(std::move(added));
}

void Conjecture::choose_cases(Detail detail) {
  add_case({}, true);
  for (std::size_t i = 0; i < literals_.size(); ++i)
    add_case({i}, detail == Detail::TwoLiterals && literals_.size() * scales_.size() <= most_bounds);
  if (detail != Detail::TwoLiterals) return;
  const auto has_timer = [&](std::size_t literal) {
    return std::ranges::any_of(scales_,
                               [&](const Scale& scale) { return owns_timer(literal, scale.measure.cells[0]); });
  };
  std::vector<std::vector<std::size_t>> pairs;
  for (std::size_t a = 0; a < literals_.size(); ++a)
    for (auto b = a + 1; b < literals_.size() && pairs.size() < most_pairs; ++b)
      if (!are_rivals(a, b) &&
          (literals_.size() <= most_literals_in_all_pairs || is_flag(a) || (has_timer(a) && has_timer(b))))
        pairs.push_back({a, b});
  for (auto& pair : pairs) add_case(std::move(pair), pairs.size() * scales_.size() <= most_bounds);
}

bool Conjecture::raise(Bound& bound, Value value, bool is_from_solver) const {
  if (value <= bound.most) return false;
  const auto& scale = scales_[bound.measure];
  constexpr int patient_raises = 2;
  constexpr int most_raises_of_a_sum = 12;
  if (is_from_solver) ++bound.raises;
  const bool may_rest = scale.takes_any_value && (!is_from_solver || bound.raises <= patient_raises);
  const auto step = std::ranges::lower_bound(scale.steps, value);
  if (step == scale.steps.end() || (scale.measure.factors[1] != 0 && bound.raises > most_raises_of_a_sum))
    bound.most = unbounded;
  else
    bound.most = may_rest ? value : *step;
  return true;
}

bool Conjecture::admit(const std::vector<Value>& cells, bool is_from_solver) {
  std::vector<std::size_t> holding;
  std::vector<bool> holds(literals_.size());
  for (std::size_t i = 0; i < literals_.size(); ++i)
    if (cells[literals_[i].cell] == literals_[i].value) holds[holding.emplace_back(i)] = true;
  bool is_new = false;
  for (auto& known : cases_) {
    if (!std::ranges::all_of(known.literals, [&](std::size_t literal) { return holds[literal]; })) continue;
    is_new = !std::exchange(known.is_seen, true) || is_new;
    for (const auto literal : holding) {
      is_new = is_new || !known.seen_with[literal];
      known.seen_with[literal] = true;
    }
    for (auto& bound : known.bounds) {
      if (bound.most == unbounded) continue;
      const auto& [which, factors] = scales_[bound.measure].measure;
      const auto total = factors[0] * tamed(cells[which[0]]) + factors[1] * tamed(cells[which[1]]);
      is_new = raise(bound, total, is_from_solver) || is_new;
    }
  }
  return is_new;
}

/// What the cell's range and the cases with fewer literals say.
Value Conjecture::inherited_bound(const Case& known, std::size_t measure) const {
  if (known.literals.size() == 2)
    return std::min(bound_in(case_of(known.literals[0]), measure), bound_in(case_of(known.literals[1]), measure));
  if (known.literals.size() == 1) return bound_in(cases_[0], measure);
  const auto& [cells, factors] = scales_[measure].measure;
  if (factors[1] != 0) return unbounded;
  const auto range = symbolic_.cells()[cells[0]].range;
  return factors[0] > 0 ? range.high : -range.low;
}

Value Conjecture::bound_in(const Case& known, std::size_t measure) const {
  const auto own = std::ranges::lower_bound(known.bounds, measure, {}, &Bound::measure);
  const auto inherited = inherited_bound(known, measure);
  return own != known.bounds.end() && own->measure == measure ? std::min(own->most, inherited) : inherited;
}

void Conjecture::add_facts(const Case& known, std::vector<Fact>& facts) const {
  std::vector<Literal> when;
  for (const auto literal : known.literals) when.push_back(literals_[literal]);
  for (auto other = known.literals.empty() ? 0 : known.literals.back() + 1; other < literals_.size(); ++other) {
    if (known.seen_with[other] || (!known.literals.empty() && !case_of(other).is_seen)) continue;
    const auto follows = [&](std::size_t literal) {
      return are_rivals(literal, other) || (known.literals.size() == 2 && !case_of(literal).seen_with[other]);
    };
    if (std::ranges::none_of(known.literals, follows)) facts.emplace_back(Fact{when}).when.push_back(literals_[other]);
  }
  for (const auto& bound : known.bounds) {
    if (bound.most == unbounded || bound.most >= inherited_bound(known, bound.measure)) continue;
    const auto& scale = scales_[bound.measure];
    if (scale.measure.factors[1] != 0) {
      const auto first = bound_in(known, scale.parts[0]);
      const auto second = bound_in(known, scale.parts[1]);
      if (first != unbounded && second != unbounded &&
          first + std::abs(scale.measure.factors[1]) * second <= bound.most)
        continue;
    }
    facts.push_back({when, scale.measure, bound.most});
  }
}

std::vector<Fact> Conjecture::facts() const {
  std::vector<Fact> facts;
  // That a case was never seen is said by one with a literal less.
  for (const auto& known : cases_)
    if (known.is_seen) add_facts(known, facts);
  return facts;
}

} // namespace trapline

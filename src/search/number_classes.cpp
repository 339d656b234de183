#include "search/number_classes.hpp"

#include "solver/session.hpp"
#include "support/partition.hpp"
#include "transform/range_tape.hpp"
#include "transform/views.hpp"

#include <numeric>
#include <unordered_set>

namespace trapline {
namespace {

/// Finds the terms through which everything else sees the wide inputs: each reads only those, and has few values.
class ViewFinder {
public:
  ViewFinder(Folder& folder, const std::set<ExprId>& wide) : folder_(folder), wide_(wide) {}

  std::vector<ExprId> views;
  std::set<ExprId> seen_whole; ///< The inputs of which every value counts.

  void visit(ExprId term) {
    if (!reads(term).wide || !visited_.insert(term).second) return;
    const auto node = folder_[term];
    if (wide_.contains(term)) {
      seen_whole.insert(term);
    } else if (!reads(term).other && has_few_values(term, 16) && folder_[node.operand[0]].type != bool_type) {
      views.push_back(term);
    } else if (const auto part = is_comparison(node.op) ? small_part_of_numbers(term) : std::nullopt) {
      // `a > b + margin(mode)` is decided by `a > b + m` for each margin m.
      visit(*part);
      for (auto value = folder_[*part].range.low; value <= folder_[*part].range.high; ++value) {
        std::array instance{term};
        folder_.replace(std::array{std::pair(*part, folder_.constant(folder_[*part].type, value))}, instance);
        ++instances_;
        visit(instance[0]);
      }
    } else {
      for (const auto operand : node.operands()) visit(operand);
    }
  }

private:
  struct Reads {
    bool wide = false;
    bool other = false;
  };

  Reads reads(ExprId term) {
    if (!folder_.reads_input(term)) return {.other = folder_[term].op != Op::Constant};
    if (const auto known = reads_.find(term); known != reads_.end()) return known->second;
    Reads all{wide_.contains(term), folder_[term].op == Op::Read && !wide_.contains(term)};
    for (const auto operand : folder_[term].operands()) {
      const auto [wide, other] = reads(operand);
      all = {all.wide || wide, all.other || other};
    }
    return reads_[term] = all;
  }

  bool has_few_values(ExprId term, Value most) const {
    const auto range = folder_[term].range;
    return storable_range.contains(range) && range.size() <= most;
  }

  /// A part of a comparison of numbers that has few values, and reads something else than the wide inputs.
  std::optional<ExprId> small_part_of_numbers(ExprId comparison) {
    constexpr std::size_t most_instances = 4000;
    if (instances_ > most_instances || folder_[folder_[comparison].operand[0]].type == bool_type) return std::nullopt;
    std::unordered_set<ExprId> seen;
    std::vector queue{comparison};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const auto operand : folder_[queue[next]].operands()) {
        if (!reads(operand).other || !seen.insert(operand).second) continue;
        // The parts of a choice have fewer values than the span of its results.
        const bool is_whole = folder_[operand].op == Op::Read || folder_[operand].type == bool_type;
        if (is_whole ? has_few_values(operand, 256) : !reads(operand).wide && has_few_values(operand, 8))
          return operand;
        queue.push_back(operand);
      }
    }
    return std::nullopt;
  }

  Folder& folder_;
  const std::set<ExprId>& wide_;
  std::unordered_map<ExprId, Reads> reads_;
  std::unordered_set<ExprId> visited_;
  std::size_t instances_ = 0;
};

/// Finds a point for each combination of values that the views can have. Most are found by walking across the limits of
/// those already known. Z3 finds the rest, and proves that none is left.
class ClassSearch {
public:
  using Point = std::vector<Value>;

  ClassSearch(const Expressions& terms, const std::vector<ExprId>& inputs, const std::vector<ExprId>& views)
      : terms_(terms), inputs_(inputs), views_(views),
        tape_(terms, views, [&](ExprId input) { return number_of(input); }) {}

  /// Adds a point, and every class that can be reached from it across limits. False if there are too many.
  bool spread_from(const Point& point, std::size_t most_classes) {
    constexpr std::size_t most_steps = 200'000'000;
    // Z3's value for a term differs from ours only where the term overflows.
    if (classify(point) < walked_) return false;
    for (; walked_ < points_.size(); ++walked_) {
      if (points_.size() > most_classes || steps_ > most_steps) return false;
      walk_to_limits(walked_);
    }
    return true;
  }

  /// True once no class is missing.
  bool complete(Session& session, z3::solver& solver, Terms& translation, std::size_t most_classes) {
    constexpr Session::Effort most_for_one = 3'000'000;
    for (const auto input : inputs_) solver.add(is_within(translation.value(input), terms_[input].range));
    for (std::size_t excluded = 0;;) {
      for (; excluded < points_.size(); ++excluded)
        solver.add(differs_from(*signatures_[excluded], translation, session.z3()));
      if (const auto answer = session.check(solver, {}, most_for_one); answer != z3::sat) return answer == z3::unsat;
      const auto solution = solver.get_model();
      Point point;
      for (const auto input : inputs_) point.push_back(value_in(solution, translation.value(input)));
      if (!spread_from(point, most_classes)) return false;
    }
  }

  const std::vector<Point>& points() const { return points_; }

private:
  using Signature = std::vector<Value>;

  std::size_t number_of(ExprId input) const {
    return static_cast<std::size_t>(std::ranges::find(inputs_, input) - inputs_.begin());
  }

  z3::expr differs_from(const Signature& signature, Terms& translation, z3::context& z3) const {
    z3::expr_vector differences(z3);
    for (std::size_t i = 0; i < views_.size(); ++i) {
      const auto view = translation.value(views_[i]);
      differences.push_back(compare(Op::NotEqual, view, constant_term(z3, terms_[views_[i]].type, signature[i])));
    }
    return z3::mk_or(differences);
  }

  /// The number of the point's class, which is added if it is new.
  std::size_t classify(const Point& point) {
    std::vector<Interval> leaves;
    std::ranges::transform(point, std::back_inserter(leaves), Interval::of);
    tape_.run(leaves);
    steps_ += tape_.size();
    Signature signature(views_.size());
    for (std::size_t i = 0; i < signature.size(); ++i) signature[i] = tape_.result(i).low;
    const auto [entry, added] = classes_.try_emplace(std::move(signature), points_.size());
    if (added) {
      points_.push_back(point);
      signatures_.push_back(&entry->first);
    }
    return entry->second;
  }

  /// Moves the class's point beside a limit, where it finds more mistakes.
  void walk_to_limits(std::size_t number) {
    const auto start = points_[number];
    for (std::size_t input = start.size(); input-- > 0;) {
      const auto range = terms_[inputs_[input]].range;
      for (auto outside : {range.low, range.high}) {
        auto point = start;
        const auto is_inside = [&](Value value) {
          point[input] = value;
          return classify(point) == number;
        };
        if (is_inside(outside)) continue;
        auto inside = start[input];
        while (std::abs(outside - inside) > 1) {
          const auto middle = inside + (outside - inside) / 2;
          (is_inside(middle) ? inside : outside) = middle;
        }
        point[input] = inside;
        points_[number] = point;
      }
    }
  }

  const Expressions& terms_;
  const std::vector<ExprId>& inputs_;
  const std::vector<ExprId>& views_;
  RangeTape tape_;
  std::map<Signature, std::size_t> classes_;
  std::vector<const Signature*> signatures_;
  std::vector<Point> points_;
  std::size_t walked_ = 0;
  std::size_t steps_ = 0;
};

} // namespace

struct NumberClasses::Prover {
  explicit Prover(const Expressions& terms)
      : translation(session.z3(), terms, [this](ExprId) { return session.unknown(false); }) {
    constexpr Session::Effort most_effort = 40'000'000;
    session.allow(most_effort);
  }

  Control never_stopped;
  Session session{never_stopped, Deadline::max()};
  z3::solver solver = session.new_solver();
  Terms translation;
};

NumberClasses::NumberClasses(Folder& folder) : folder_(folder) {}
NumberClasses::~NumberClasses() = default;

std::vector<const Cases*> NumberClasses::of(std::span<const ExprId> terms, std::set<ExprId> inputs,
                                            std::size_t most_rows) {
  ViewFinder finder(folder_, inputs);
  for (const auto term : terms) finder.visit(term);
  auto failed = finder.seen_whole;
  std::vector<const Cases*> result;
  if (failed.empty()) {
    std::ranges::sort(finder.views);
    std::vector<std::vector<ExprId>> inputs_of_view;
    for (const auto view : finder.views)
      std::ranges::copy_if(folder_.terms().reachable(std::array{view}),
                           std::back_inserter(inputs_of_view.emplace_back()),
                           [&](ExprId part) { return inputs.contains(part); });
    for (const auto& related : linked_parts(inputs, inputs_of_view)) {
      std::vector<ExprId> views;
      for (std::size_t i = 0; i < finder.views.size(); ++i)
        if (std::ranges::binary_search(related, inputs_of_view[i][0])) views.push_back(finder.views[i]);
      if (const auto& cases = classes_of(related, views, most_rows))
        result.push_back(&*cases);
      else
        failed.insert(related.begin(), related.end());
    }
  }
  // What failed now stands in the way of the inputs that are compared with it.
  const bool must_repeat = std::erase_if(inputs, [&](ExprId input) { return failed.contains(input); }) > 0;
  return must_repeat ? of(terms, inputs, most_rows) : result;
}

const std::optional<Cases>& NumberClasses::classes_of(const std::vector<ExprId>& inputs,
                                                      const std::vector<ExprId>& views, std::size_t most_rows) {
  const auto [entry, added] = known_.try_emplace({inputs, views, most_rows});
  auto& cases = entry->second;
  if (!added) return cases;
  if (inputs.size() == 1) {
    std::vector<View> exact;
    for (const auto view : views) exact.push_back({view});
    const auto range = folder_[inputs[0]].range;
    Cases found{inputs};
    for (const auto value : values_told_apart(folder_.terms(), exact, range, range.low)) found.rows.push_back({value});
    if (!found.rows.empty()) cases = std::move(found);
    return cases;
  }
  ClassSearch search(folder_.terms(), inputs, views);
  ClassSearch::Point middle;
  for (const auto input : inputs) middle.push_back(std::midpoint(folder_[input].range.low, folder_[input].range.high));
  if (!search.spread_from(middle, most_rows)) return cases;
  if (!prover_) prover_ = std::make_unique<Prover>(folder_.terms());
  prover_->solver.push();
  prover_->session.attempt([&] {
    if (search.complete(prover_->session, prover_->solver, prover_->translation, most_rows))
      entry->second = {inputs, search.points()};
  });
  prover_->solver.pop();
  return cases;
}

} // namespace trapline

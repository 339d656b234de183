#include "goals/mistakes.hpp"
#include "goals/pieces.hpp"
#include "model/printer.hpp"
#include "model/step_size.hpp"

#include <fmt/format.h>

#include <cmath>

namespace trapline {
namespace {

class BoundaryFinder {
public:
  BoundaryFinder(MistakeBook& book, const Site& site)
      : book_(book), model_(book.model), x_(model_.expressions), site_(site) {}

  void add_goals() {
    const auto parts = parts_of(model_, site_.expr);
    for (const auto& part : parts) {
      const auto node = x_[part.expr];
      const bool has_limit = is_comparison(node.op) || node.op == Op::Min || node.op == Op::Max;
      if (!has_limit || !node.traits.varies || x_[node.operand[0]].type != integer_type) continue;
      add_limit(part, node);
      if (is_comparison(node.op)) add_range_ends(part);
    }
    if (x_[site_.expr].type == integer_type) add_range_ends(parts[0]);
  }

private:
  /// One piece of the difference between the two sides of a comparison, `min` or `max`.
  struct Border {
    const Part& part;
    ExprId subject;
    ExprId limit;
    const Piece& piece;
    ExprId region;
    std::string region_tag;
    std::string region_text;
  };

  ExprId number(Value value) { return x_.constant(integer_type, value); }

  /// A decimal may be counted far more finely than any signal, and an error of one count would then seldom show.
  Value least_error(const Node& node) const {
    if (!node.type.step.is_decimal()) return 1;
    const auto size_of = [](Type type) { return type == integer_type ? to_double({1, type.step}) : 0; };
    auto coarsest = size_of(x_[site_.expr].type);
    for (const auto id : variables_read(x_, site_.expr))
      coarsest = std::max(coarsest, size_of(model_.variables[id].type));
    return std::llround(std::clamp<double>(coarsest / size_of(node.type), 1, INT32_MAX));
  }

  /// The mistake is to get the part wrong exactly when `point` is true.
  void add(const Part& part, const std::string& name, const std::string& where, ExprId point) {
    const auto node = x_[part.expr];
    if (x_[point].range.high == 0 || x_[point].traits.too_wide || !points_.insert({part.expr, point}).second) return;
    auto wrong = part.expr;
    if (node.type == bool_type) {
      wrong = x_.negation(part.expr);
    } else {
      const auto error = least_error(node);
      const auto has_room = x_.make(Op::Greater, {part.expr, number(node.range.low + error - 1)});
      wrong = x_.make(Op::Add, {part.expr, x_.make(Op::If, {has_room, number(-error), number(error)})});
    }
    const auto variation = part.replaced(x_.make(Op::If, {point, wrong, part.expr}));
    if (x_[variation.changed].traits.too_wide) return;
    book_.add_goal(GoalKind::Boundaries, fmt::format("{}/{}-{}", site_.id, tag_of(part.text), name),
                   fmt::format("with {}, '{}' decides {}", where, part.text, site_.text), site_.vary(variation));
  }

  void add_limit(const Part& part, const Node& node) {
    const bool limit_is_left = !x_[node.operand[0]].traits.varies;
    const auto subject = node.operand[limit_is_left ? 1 : 0];
    const auto limit = node.operand[limit_is_left ? 0 : 1];
    const auto difference = x_.make(Op::Subtract, {subject, limit});
    if (x_[difference].traits.too_wide) return;
    for (const auto& piece : pieces_of(x_, difference)) {
      if (piece.factors.empty()) continue;
      const bool is_whole = piece.conditions.empty();
      const auto region = is_whole ? x_.truth(true) : x_.join(Op::And, piece.conditions);
      const auto text = to_text(model_, region);
      const Border border{
          part, subject, limit, piece, region, is_whole ? "" : "-in-" + tag_of(text), is_whole ? "" : " where " + text};
      add_nearest_points(border);
      if (is_comparison(node.op) && !limit_is_left) add_ends(border, node.op);
    }
  }

  /// True where the subject exceeds the limit by one of these amounts.
  ExprId exceeds_by(const Border& border, Interval amounts) {
    const auto compared = [&](Op op, Value amount) {
      const auto sum = x_.make(Op::Add, {border.limit, number(amount)});
      const auto value = x_.constant_value(sum);
      return x_.make(op, {x_.unwrapped(border.subject), value && !x_[sum].traits.too_wide ? number(*value) : sum});
    };
    return x_.both(border.region, amounts.is_single() ? compared(Op::Equal, amounts.low)
                                                      : x_.both(compared(Op::GreaterEqual, amounts.low),
                                                                compared(Op::LessEqual, amounts.high)));
  }

  std::string position_text(const Border& border, std::string_view position) const {
    return fmt::format("{} {} {}", to_text(model_, border.subject), position, to_text(model_, border.limit));
  }

  /// The difference can only be its constant plus multiples of its spacing, so these are the smallest that there are.
  void add_nearest_points(const Border& border) {
    const auto spacing = border.piece.spacing();
    const auto rest = border.piece.constant % spacing;
    const auto add_point = [&](const std::string& name, Value amount) {
      add(border.part, name + border.region_tag,
          position_text(border, amount == 0 ? name : "just " + name) + border.region_text,
          exceeds_by(border, Interval::of(amount)));
    };
    add_point("below", rest < 0 ? rest : rest - spacing);
    if (rest == 0) add_point("at", 0);
    add_point("above", rest > 0 ? rest : rest + spacing);
  }

  /// A limit that moves with another number is a line. Points on both sides of it, at both its ends, pin it down.
  void add_ends(const Border& border, Op op) {
    const auto is_number = [&](VariableId id) {
      return model_.variables[id].type == integer_type && model_.variables[id].role <= Role::StoredOutput;
    };
    auto movers = variables_read(x_, border.region);
    if (std::ranges::none_of(movers, is_number)) movers = variables_read(x_, border.limit);
    for (const auto id : movers) {
      const auto width = border.piece.spacing(model_.read(id));
      if (!is_number(id) || width == 0) continue;
      const bool equal_is_below = op == Op::Greater || op == Op::LessEqual;
      const bool equal_is_above = op == Op::Less || op == Op::GreaterEqual;
      add_ends(border, id, "below", equal_is_below ? "at or just below" : "just below",
               equal_is_below ? Interval{1 - width, 0} : Interval{-width, -1});
      if (!equal_is_below && !equal_is_above) add_ends(border, id, "at", "at", Interval::of(0));
      add_ends(border, id, "above", equal_is_above ? "at or just above" : "just above",
               equal_is_above ? Interval{0, width - 1} : Interval{1, width});
    }
  }

  void add_ends(const Border& border, VariableId id, std::string_view name, std::string_view position,
                Interval amounts) {
    const auto point = exceeds_by(border, amounts);
    const auto mover = model_.variables[id];
    for (const auto& [is_highest, end] : {std::pair{false, "lowest"}, {true, "highest"}}) {
      const auto value = extreme_value(x_, point, id, mover.range, is_highest);
      if (!value) continue;
      add(border.part, fmt::format("{}{}-{}-{}", name, border.region_tag, end, mover.name),
          fmt::format("{} and {} at {}, the {} for that{}", position_text(border, position), mover.name,
                      value_text(model_, mover.type, *value), end, border.region_text),
          x_.both(model_.has_value(id, *value), point));
    }
  }

  void add_range_ends(const Part& part) {
    for (const auto id : variables_read(x_, part.expr)) {
      const auto variable = model_.variables[id];
      if (variable.type != integer_type || variable.role > Role::StoredOutput) continue;
      const auto add_value = [&](Value value, const char* remark) {
        const auto text = value_text(model_, variable.type, value);
        add(part, fmt::format("{}={}", variable.name, text), fmt::format("{} at {}, {}", variable.name, text, remark),
            model_.has_value(id, value));
      };
      add_value(variable.range.low, "the bottom of its range");
      add_value(variable.range.high, "the top of its range");
      if (variable.role > Role::FixedInput) continue;
      add_value(256, "where 8 bits wrap");
      add_value(65536, "where 16 bits wrap");
    }
  }

  MistakeBook& book_;
  Model& model_;
  Expressions& x_;
  const Site& site_;
  std::set<std::pair<ExprId, ExprId>> points_;
};

} // namespace

void add_boundary_goals(MistakeBook& book) {
  for (const auto& site : book.sites(true)) BoundaryFinder(book, site).add_goals();
}

} // namespace trapline

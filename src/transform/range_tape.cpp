#include "transform/range_tape.hpp"

namespace trapline {

RangeTape::RangeTape(const Expressions& expressions, std::span<const ExprId> roots,
                     const std::function<std::size_t(ExprId)>& leaf_number) {
  std::unordered_map<ExprId, std::size_t> places;
  const std::function<std::size_t(ExprId)> place_of = [&](ExprId id) {
    if (const auto known = places.find(id); known != places.end()) return known->second;
    const auto node = expressions[id];
    if (node.traits.varies && (node.op == Op::Read || node.op == Op::Prev)) {
      steps_.push_back({Op::Read, {leaf_number(id)}, ranges_.size()});
    } else if (node.traits.varies) {
      Step step{node.op};
      std::ranges::transform(node.operands(), step.operand.begin(), std::ref(place_of));
      step.result = ranges_.size();
      steps_.push_back(step);
    }
    ranges_.push_back(node.range);
    return places[id] = ranges_.size() - 1;
  };
  std::ranges::transform(roots, std::back_inserter(roots_), std::ref(place_of));
}

void RangeTape::run(std::span<const Interval> leaves) {
  for (const auto& [op, operand, result] : steps_)
    ranges_[result] = op == Op::Read
                          ? leaves[operand[0]]
                          : result_range(op, {ranges_[operand[0]], ranges_[operand[1]], ranges_[operand[2]]});
}

} // namespace trapline

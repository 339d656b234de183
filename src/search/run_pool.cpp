#include "search/run_pool.hpp"

#include "logic/recording.hpp"

#include <numeric>

namespace trapline {

RunPool::RunPool(const Model& model, std::span<const ExprId> formulas, std::function<void()> check_stop)
    : open(formulas.size()), formulas_(formulas), check_stop_(std::move(check_stop)),
      interpreter_(model, number_parts(model.expressions)) {
  std::iota(open.begin(), open.end(), 0);
}

std::vector<ExprId> RunPool::number_parts(const Expressions& expressions) {
  std::vector<ExprId> parts;
  for (const auto formula : formulas_)
    for (const auto part : expressions.state_parts(formula))
      if (numbers_.try_emplace(part, parts.size()).second) parts.push_back(part);
  return parts;
}

bool RunPool::offer(Trace trace) {
  Recording recording(interpreter_, numbers_);
  auto snapshot = interpreter_.initial();
  for (const auto& inputs : trace.cycles) {
    check_stop_();
    if (!interpreter_.step(snapshot, inputs).succeeded()) break;
    recording.add(snapshot);
  }
  std::vector<std::size_t> lengths;
  for (const auto formula : formulas_) {
    check_stop_();
    const auto last = recording.shows(formula);
    lengths.push_back(last ? *last + 1 : 0);
  }
  if (std::erase_if(open, [&](std::size_t formula) { return lengths[formula] > 0; }) == 0) return false;
  runs_.push_back({std::move(trace), std::move(lengths)});
  return true;
}

SharedRuns RunPool::take_fewest() {
  std::vector<std::size_t> showings(formulas_.size());
  for (const auto& run : runs_)
    for (std::size_t i = 0; i < formulas_.size(); ++i) showings[i] += run.lengths_needed[i] > 0 ? 1 : 0;
  SharedRuns result{.run_of_formula = std::vector<std::optional<std::size_t>>(formulas_.size())};
  for (auto& [trace, lengths] : runs_) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < formulas_.size(); ++i)
      if (lengths[i] > 0 && --showings[i] == 0 && !result.run_of_formula[i]) length = std::max(length, lengths[i]);
    if (length == 0) continue;
    for (std::size_t i = 0; i < formulas_.size(); ++i)
      if (lengths[i] > 0 && lengths[i] <= length && !result.run_of_formula[i])
        result.run_of_formula[i] = result.runs.size();
    trace.cycles.resize(length);
    result.runs.push_back(std::move(trace));
  }
  return result;
}

} // namespace trapline

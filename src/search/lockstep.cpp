#include "search/lockstep.hpp"

#include <random>

namespace trapline {
namespace {

enum class Stroke { Low, High, Random, Wait };
using Shape = std::vector<Stroke>;

class LockstepWalker {
public:
  explicit LockstepWalker(const Model& model) : model_(model) {}

  /// Only the last stroke waits, since waiting is what costs.
  Shape new_shape() {
    constexpr Value most_values = 20'000'000;
    Shape shape(static_cast<std::size_t>(2 + below(4)));
    for (auto& stroke : shape) stroke = static_cast<Stroke>(below(3));
    if (below(3) == 0 && model_.longest_duration() * std::ssize(model_.inputs) < most_values)
      shape.push_back(Stroke::Wait);
    return shape;
  }

  Trace run_of(const Shape& shape) {
    Trace trace;
    for (const auto stroke : shape) {
      if (stroke == Stroke::Wait) {
        trace.cycles.resize(trace.cycles.size() + static_cast<std::size_t>(model_.longest_duration()) + 2,
                            Inputs(trace.cycles.back()));
        continue;
      }
      Inputs inputs;
      for (const auto id : model_.inputs) {
        const auto& input = model_.variables[id];
        const std::array values{input.range.low, input.range.high, input.range.low + below(input.range.size())};
        inputs.push_back(input.role == Role::FixedInput && !trace.cycles.empty() ? trace.cycles[0][inputs.size()]
                                                                                 : values[index_of(stroke)]);
      }
      trace.cycles.push_back(std::move(inputs));
    }
    return trace;
  }

private:
  Value below(Value limit) { return static_cast<Value>(random_() % static_cast<std::uint64_t>(limit)); }

  const Model& model_;
  std::mt19937_64 random_;
};

} // namespace

void offer_lockstep_runs(const Model& model, RunPool& pool) {
  constexpr int most_vain_shapes = 60;
  constexpr int most_vain_runs = 6;
  LockstepWalker walker(model);
  for (int vain_shapes = 0; vain_shapes < most_vain_shapes && !pool.open.empty(); ++vain_shapes) {
    const auto shape = walker.new_shape();
    if (!pool.offer(walker.run_of(shape))) continue;
    // What served some machines will serve others, with other random values.
    vain_shapes = 0;
    for (int vain_runs = 0; vain_runs < most_vain_runs && !pool.open.empty();)
      vain_runs = pool.offer(walker.run_of(shape)) ? 0 : vain_runs + 1;
  }
}

} // namespace trapline

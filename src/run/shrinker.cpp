#include "run/shrinker.hpp"

#include "run/runner.hpp"

namespace trapline {
namespace {

using Steps = std::vector<Step>;

class Shrinker {
public:
  Shrinker(const Rules& rules, const Model& model, const TestResult& original, System& system, Deadline deadline,
           const Control& control)
      : rules_{rules.suite, rules.tolerance}, model_(model), interpreter_(model), original_(original), system_(system),
        deadline_(deadline), control_(control) {}

  std::optional<Test> run(const Test& test) {
    if (!try_instead(test.steps)) return std::nullopt;
    for (auto before = SIZE_MAX; std::exchange(before, size()) > size();) {
      drop_steps();
      shorten_steps();
      steady_inputs();
    }
    return with_outputs(best_, SIZE_MAX);
  }

private:
  /// Cycles count most, and then changes of inputs.
  std::size_t size() const {
    std::size_t total = 0;
    for (std::size_t at = 0; at < best_.size(); ++at) {
      total += best_[at].cycles * (model_.inputs.size() + 1);
      for (std::size_t input = 0; input < model_.inputs.size(); ++input)
        total += best_[at].inputs[input] == value_before(at, input) ? 0 : 1;
    }
    return total;
  }

  Value value_before(std::size_t at, std::size_t input) const {
    return at == 0 ? model_.variables[model_.inputs[input]].initial : best_[at - 1].inputs[input];
  }

  /// As far as the model allows these inputs.
  Test with_outputs(const Steps& steps, std::size_t most_cycles) const {
    Test test{original_.id};
    auto snapshot = interpreter_.initial();
    for (const auto& step : steps) {
      for (std::size_t repeat = 0; repeat < step.cycles; ++repeat) {
        if (most_cycles-- == 0 || !interpreter_.step(snapshot, step.inputs).succeeded() || is_idling(model_, snapshot))
          return test;
        append_cycle(test, model_, snapshot);
      }
    }
    return test;
  }

  bool is_alike(const TestResult& result) const {
    if (!result.failure || !original_.failure)
      return result.verdict == original_.verdict && result.message == original_.message && result.cycle > 0;
    const auto& wrong = result.failure->wrong_outputs;
    return std::ranges::find_first_of(wrong, original_.failure->wrong_outputs) != wrong.end();
  }

  bool try_instead(const Steps& steps) {
    if (Clock::now() >= deadline_) return false;
    const auto test = with_outputs(steps, SIZE_MAX);
    if (test.steps.empty()) return false;
    const auto result = run_test(rules_, test, system_, control_);
    if (!is_alike(result)) return false;
    const auto needed = with_outputs(steps, result.cycle);
    best_.clear();
    for (const auto& step : needed.steps) {
      if (best_.empty() || best_.back().inputs != step.inputs) best_.push_back({step.inputs, {}, 0});
      best_.back().cycles += step.cycles;
    }
    control_.progress("shrinking " + original_.id + ": " + std::to_string(result.cycle) + " cycles");
    return true;
  }

  /// A detour can only go whole, so in a short test every start and length is tried.
  void drop_steps() {
    constexpr std::size_t few = 32;
    for (auto count = best_.size() - 1; count > 0;
         count = count <= few && best_.size() <= few ? count - 1 : count / 2) {
      for (std::size_t first = 0; first + count <= best_.size() && Clock::now() < deadline_;) {
        auto steps = best_;
        const auto start = steps.begin() + static_cast<std::ptrdiff_t>(first);
        steps.erase(start, start + static_cast<std::ptrdiff_t>(count));
        if (!try_instead(steps)) first += best_.size() <= few ? 1 : (count + 1) / 2;
      }
    }
  }

  void shorten_steps() {
    for (std::size_t at = 0; at < best_.size(); ++at) {
      for (auto cut = best_[at].cycles - 1; cut > 0 && at < best_.size();) {
        auto steps = best_;
        const bool can_cut = cut < steps[at].cycles;
        steps[at].cycles -= can_cut ? cut : 0;
        if (!can_cut || !try_instead(steps)) cut /= 2;
      }
    }
  }

  /// Lets an input keep its value where a change makes no difference.
  void steady_inputs() {
    for (std::size_t input = 0; input < model_.inputs.size(); ++input) {
      for (std::size_t at = 0; at < best_.size() && Clock::now() < deadline_; ++at) {
        const auto changed = best_[at].inputs[input];
        const auto before = value_before(at, input);
        if (changed == before) continue;
        auto steps = best_;
        for (auto next = at; next < steps.size() && steps[next].inputs[input] == changed; ++next)
          steps[next].inputs[input] = before;
        try_instead(steps);
      }
    }
  }

  Rules rules_;
  const Model& model_;
  Interpreter interpreter_;
  const TestResult& original_;
  System& system_;
  Deadline deadline_;
  const Control& control_;
  Steps best_; ///< Without outputs.
};

} // namespace

std::optional<Test> shrink(const Rules& rules, const Model& model, const Test& test, const TestResult& result,
                           System& system, Deadline deadline, const Control& control) {
  return Shrinker(rules, model, result, system, deadline, control).run(test);
}

} // namespace trapline

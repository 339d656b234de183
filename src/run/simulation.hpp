#pragma once

#include "logic/monitor.hpp"
#include "search/finding.hpp"
#include "suite/suite.hpp"

#include <memory>

namespace trapline {

/// Steps a model by hand, and watches its requirements.
class Simulation {
public:
  struct Outcome {
    StepResult result;
    std::vector<std::size_t> violated; ///< The requirements that this cycle is the first to violate.
  };

  explicit Simulation(Model& model);
  /// Watches for these violations in place of the requirements'.
  Simulation(const Model& model, std::span<const ExprId> violations);

  const std::optional<Mishap>& initial_error() const { return interpreter_->initial_error(); }
  const Snapshot& now() const { return snapshot_; }
  std::size_t cycle() const { return cycle_; }
  /// The last cycle's, or the declared ones.
  Inputs current_inputs() const;

  bool watches(std::size_t requirement) const {
    return std::ranges::count(watches_, requirement, &Watch::requirement) > 0;
  }

  void reset();
  /// Unless it succeeds, nothing changes.
  Outcome step(const Inputs& inputs);

private:
  struct Watch {
    std::size_t requirement;
    std::shared_ptr<const Monitor> monitor;
    std::size_t first_probe;
    Monitor::State state;
  };

  const Model& model_;
  std::vector<Watch> watches_;
  std::shared_ptr<const Interpreter> interpreter_;
  Snapshot snapshot_;
  Snapshot next_;
  std::size_t cycle_ = 0;
};

/// For each requirement, what a run that violates it satisfies.
std::vector<ExprId> violations_of(Model& model);

} // namespace trapline

#include "run/simulation.hpp"

#include "logic/property.hpp"

namespace trapline {

std::vector<ExprId> violations_of(Model& model) {
  std::vector<ExprId> formulas;
  formulas.reserve(model.requirements.size());
  for (const auto& requirement : model.requirements)
    formulas.push_back(counterexample_formula(model.expressions, instantiate(model, requirement)));
  return formulas;
}

Simulation::Simulation(Model& model) : Simulation(model, violations_of(model)) {}

Simulation::Simulation(const Model& model, std::span<const ExprId> violations) : model_(model) {
  std::vector<ExprId> probes;
  for (std::size_t index = 0; index < violations.size(); ++index) {
    try {
      const auto monitor = std::make_shared<const Monitor>(build_monitor(model.expressions, violations[index]));
      watches_.push_back({index, monitor, probes.size()});
      const auto& atoms = monitor->atoms;
      probes.insert(probes.end(), atoms.begin(), atoms.end());
    } catch (const FormulaTooComplex&) {
      // Simulation claims nothing about a requirement that it does not report, and `check` names this one.
      continue;
    }
  }
  interpreter_ = std::make_shared<const Interpreter>(model, std::move(probes));
  reset();
}

Inputs Simulation::current_inputs() const {
  Inputs inputs;
  for (const auto input : model_.inputs) inputs.push_back(snapshot_.values[input]);
  return inputs;
}

void Simulation::reset() {
  snapshot_ = interpreter_->initial();
  cycle_ = 0;
  for (auto& watch : watches_) watch.state = Monitor::State::Start;
}

Simulation::Outcome Simulation::step(const Inputs& inputs) {
  next_ = snapshot_;
  Outcome outcome{interpreter_->step(next_, inputs)};
  if (!outcome.result.succeeded()) return outcome;
  std::swap(snapshot_, next_);
  ++cycle_;
  for (auto& watch : watches_) {
    if (watch.state == Monitor::State::Accepted) continue;
    watch.state =
        watch.monitor->next(watch.state, [&](std::size_t atom) { return snapshot_.probes[watch.first_probe + atom]; });
    if (watch.state == Monitor::State::Accepted) outcome.violated.push_back(watch.requirement);
  }
  return outcome;
}

} // namespace trapline

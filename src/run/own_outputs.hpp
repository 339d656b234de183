#pragma once

#include "run/simulation.hpp"

namespace trapline {

/// A model's requirements, read on a system's outputs in place of the model's. Those are further inputs here.
class OwnOutputs {
public:
  /// The suite's signals must be the model's.
  OwnOutputs(Model model, const Suite& suite);

  Simulation new_watch() const { return *simulation_; }
  /// Of each requirement that is watched.
  const std::string& id_of(std::size_t requirement) const { return model_.requirements[requirement].id; }
  /// Whether it also reads states or variables, which nobody knows once the system has left the model.
  bool reads_internals(std::size_t requirement) const { return reads_internals_[requirement]; }
  /// Those that a system's outputs cannot show to be violated.
  std::vector<std::string> undecidable() const;

private:
  Model model_;
  std::vector<bool> reads_internals_;
  std::unique_ptr<Simulation> simulation_;
};

} // namespace trapline

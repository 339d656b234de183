#pragma once

#include "model/model.hpp"

namespace trapline::smv {

/// Says that no run satisfies a formula.
struct Specification {
  std::string meaning; ///< What it means if NuSMV finds it true: "holds", "vacuous" or "unreachable".
  std::string id;
  ExprId formula;
};

/// NuSMV reads LTL on endless runs only. Where the assumptions end runs on purpose, finite ones must count too.
enum class Runs { Endless, MayEnd };

/// The model for NuSMV, with these specifications and one about its errors. Throws FormulaTooComplex if runs may end.
std::string write_program(const Model& model, std::span<const Specification> specifications, Runs runs);

} // namespace trapline::smv

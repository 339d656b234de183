#pragma once

#include "model/model.hpp"

namespace trapline {

/// An expression or a formula in the syntax of the language, with the user's names.
std::string to_text(const Model& model, ExprId id);
std::string quotient_text(const Model& model, ExprId dividend, ExprId divisor);
std::string value_text(const Model& model, Type type, Value value);
/// "50 ms", or "5 cycles" if the model has no cycle time.
std::string duration_text(const Model& model, Value cycles);
/// The name, between backticks if it needs them.
std::string name_text(const std::string& name);
/// "a condition", "a number", "a value of Lamp".
std::string type_text(const Model& model, Type type);
/// "Ready -> Running when valid_reset".
std::string move_text(const Model& model, const Machine& machine, MoveId move);

/// What a KISS2 row gives: "01-".
std::string output_cube(const Model& model, const Transition& row);

} // namespace trapline

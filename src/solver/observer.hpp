#pragma once

#include "model/model.hpp"

namespace trapline {

/// The condition, if the formula only says that it holds in some cycle, or that its opposite does not always hold.
std::optional<ExprId> plain_goal(Expressions& expressions, ExprId formula);

/// Turns a formula into a condition on one cycle, by adding inputs, notes and a machine that nothing else reads.
/// A run shows the formula exactly if some values of the new inputs make the condition true in one of its cycles.
/// A deadline becomes one `held`. Empty if the formula is not finitely decided.
std::optional<ExprId> add_observer(Model& model, ExprId formula);

} // namespace trapline

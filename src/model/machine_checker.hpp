#pragma once

#include "model/symbols.hpp"

namespace trapline {

/// Enters a machine and its states, so that expressions can name them. Empty if that fails.
std::optional<MachineId> declare_machine(const ast::Machine& machine, Symbols& symbols);

/// Fills in the actions and transitions, once every name is declared.
void check_machine(const ast::Machine& machine, MachineId id, Symbols& symbols);

/// Adds input `event`, output `reply` and machine `main`.
void declare_table(const ast::MachineTable& table, Symbols& symbols);
void declare_table(const ast::CubeTable& table, Symbols& symbols);

} // namespace trapline

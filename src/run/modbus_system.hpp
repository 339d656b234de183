#pragma once

#include "run/maps.hpp"

namespace trapline {

/// Drives a rig, in lock step if the map has a handshake, and otherwise in real time. `tolerance` is in cycles.
std::unique_ptr<System> make_modbus_system(const Suite& suite, const ModbusMap& map, Seconds timeout,
                                           std::size_t tolerance, const Control& control);

} // namespace trapline

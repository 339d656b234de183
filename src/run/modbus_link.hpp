#pragma once

#include "run/maps.hpp"

struct _modbus; // NOLINT(bugprone-reserved-identifier): libmodbus names it so.

namespace trapline {

/// A connection to a Modbus TCP server. All functions throw SystemFailure.
class ModbusLink {
public:
  ModbusLink(const ModbusMap& map, Seconds timeout);

  /// Neighbouring addresses go in one request, so that they change together.
  void write(std::span<const ModbusPlace> places, std::span<const double> values);
  std::vector<double> read(std::span<const ModbusPlace> places);

private:
  /// By table and address. A coil is a word of 0 or 1.
  using Words = std::map<std::pair<ModbusPlace::Table, int>, std::uint16_t>;

  void transfer(Words& words, bool writes);
  int request(ModbusPlace::Table table, int address, std::vector<std::uint16_t>& block, bool writes);
  /// Where the high and the low half of a number are.
  std::pair<int, int> halves(const ModbusPlace& place) const;

  const ModbusMap& map_;
  std::unique_ptr<_modbus, void (*)(_modbus*)> context_;
};

} // namespace trapline

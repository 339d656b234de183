#include "run/modbus_link.hpp"

#include <fmt/format.h>
#include <modbus.h>

#include <bit>
#include <cmath>
#include <ranges>

namespace trapline {
namespace {

using Table = ModbusPlace::Table;
using Type = ModbusPlace::Type;

constexpr unsigned word_bits = 16;

void disconnect(modbus_t* context) {
  modbus_close(context);
  modbus_free(context);
}

std::uint32_t encoded(Type type, double value) {
  return type == Type::Float32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                               : static_cast<std::uint32_t>(std::llround(value));
}

double decoded(Type type, std::uint32_t bits) {
  switch (type) {
  case Type::Int16: return static_cast<std::int16_t>(bits);
  case Type::Int32: return static_cast<std::int32_t>(bits);
  case Type::Float32: return std::bit_cast<float>(bits);
  default: return bits;
  }
}

} // namespace

ModbusLink::ModbusLink(const ModbusMap& map, Seconds timeout)
    : map_(map), context_(modbus_new_tcp_pi(map.host.c_str(), std::to_string(map.port).c_str()), disconnect) {
  const auto [seconds, microseconds] =
      std::lldiv(std::chrono::ceil<std::chrono::microseconds>(timeout).count(), 1'000'000);
  if (!context_ || modbus_set_slave(context_.get(), map.unit) != 0 ||
      modbus_set_response_timeout(context_.get(), static_cast<std::uint32_t>(seconds),
                                  static_cast<std::uint32_t>(microseconds)) != 0 ||
      modbus_connect(context_.get()) != 0)
    throw SystemFailure(fmt::format("cannot connect to unit {} at {}, port {}: {}", map.unit, map.host, map.port,
                                    errno == EINPROGRESS ? "no answer" : modbus_strerror(errno)));
}

std::pair<int, int> ModbusLink::halves(const ModbusPlace& place) const {
  return map_.has_low_word_first ? std::pair(place.address + 1, place.address)
                                 : std::pair(place.address, place.address + 1);
}

int ModbusLink::request(Table table, int address, std::vector<std::uint16_t>& block, bool writes) {
  auto* const context = context_.get();
  const auto count = static_cast<int>(block.size());
  if (table == Table::Input) return modbus_read_input_registers(context, address, count, block.data());
  if (table == Table::Holding)
    return writes ? modbus_write_registers(context, address, count, block.data())
                  : modbus_read_registers(context, address, count, block.data());
  std::vector<std::uint8_t> bits(block.begin(), block.end());
  if (writes) return modbus_write_bits(context, address, count, bits.data());
  const auto result =
      (table == Table::Coil ? modbus_read_bits : modbus_read_input_bits)(context, address, count, bits.data());
  std::ranges::copy(bits, block.begin());
  return result;
}

void ModbusLink::transfer(Words& words, bool writes) {
  for (auto next = words.begin(); next != words.end();) {
    const auto first = next;
    const auto [table, address] = first->first;
    const std::size_t most = table >= Table::Holding ? MODBUS_MAX_WRITE_REGISTERS : MODBUS_MAX_WRITE_BITS;
    std::vector<std::uint16_t> block;
    for (; next != words.end() && next->first == std::pair(table, address + static_cast<int>(block.size())) &&
           block.size() < most;
         ++next)
      block.push_back(next->second);
    if (request(table, address, block, writes) != std::ssize(block))
      throw SystemFailure(
          fmt::format("cannot {} {} {}: {}", writes ? "write" : "read",
                      std::array{"coil", "discrete input", "holding register", "input register"}[index_of(table)],
                      address, modbus_strerror(errno)));
    std::ranges::copy(block, std::views::values(std::ranges::subrange(first, next)).begin());
  }
}

void ModbusLink::write(std::span<const ModbusPlace> places, std::span<const double> values) {
  Words words;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto& place = places[i];
    const auto bits = encoded(place.type, values[i]) << static_cast<unsigned>(place.bit.value_or(0));
    const auto [high, low] = halves(place);
    if (place.width() == 2) words[{place.table, high}] = static_cast<std::uint16_t>(bits >> word_bits);
    words[{place.table, place.width() == 2 ? low : place.address}] |= static_cast<std::uint16_t>(bits);
  }
  transfer(words, true);
}

std::vector<double> ModbusLink::read(std::span<const ModbusPlace> places) {
  Words words;
  for (const auto& place : places)
    for (int word = 0; word < place.width(); ++word) words[{place.table, place.address + word}] = 0;
  transfer(words, false);
  std::vector<double> values;
  for (const auto& place : places) {
    const auto word_at = [&](int address) -> std::uint32_t { return words.at({place.table, address}); };
    const auto [high, low] = halves(place);
    const auto bits = place.width() == 2 ? word_at(high) << word_bits | word_at(low) : word_at(place.address);
    values.push_back(decoded(place.type, place.bit ? bits >> static_cast<unsigned>(*place.bit) & 1U : bits));
  }
  return values;
}

} // namespace trapline

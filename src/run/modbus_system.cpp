#include "run/modbus_system.hpp"

#include "run/modbus_link.hpp"

#include <fmt/format.h>

#include <thread>

namespace trapline {
namespace {

class ModbusSystem : public System {
public:
  ModbusSystem(const Suite& suite, const ModbusMap& map, Seconds timeout, std::size_t tolerance, const Control& control)
      : suite_(suite), map_(map), timeout_(timeout), control_(control),
        most_lateness_(map.period * std::max(1.0, static_cast<double>(tolerance) / 2)),
        readings_(suite.outputs.size()) {
    std::ranges::transform(map.inputs, std::back_inserter(input_places_), &ModbusMap::Wire::place);
    std::ranges::transform(map.outputs, std::back_inserter(output_places_), &ModbusMap::Wire::place);
  }

  void start(const Test& test) override {
    connect();
    was_driven_ = true;
    // A rig that runs by itself starts its first cycle as the reset ends, so that cycle's inputs must be there.
    if (!test.steps.empty()) write_inputs(test.steps[0].inputs);
    perform(map_.reset, "the reset", control_);
    // The reset may have cleared them.
    written_.clear();
    if (map_.handshake) counter_ = static_cast<std::uint16_t>(link_->read(std::array{map_.handshake->done})[0]);
    cycle_end_ = Clock::now();
    is_sound_ = true;
  }

  const Readings& step(std::span<const Value> inputs) override {
    is_sound_ = false;
    if (!std::ranges::equal(inputs, written_)) write_inputs(inputs);
    if (map_.handshake) {
      const double request = ++counter_;
      link_->write(std::array{map_.handshake->request}, std::array{request});
      await(map_.handshake->done, request, "the handshake", control_);
    } else {
      require_pace();
      cycle_end_ += std::chrono::round<Clock::duration>(map_.period);
      sleep_until(cycle_end_, control_);
    }
    const auto raw = link_->read(output_places_);
    if (!map_.handshake) require_pace();
    for (std::size_t i = 0; i < raw.size(); ++i)
      readings_[i] = map_.outputs[i].conversion.reading_of(suite_.outputs[i], raw[i]);
    is_sound_ = true;
    return readings_;
  }

  /// Also after Ctrl-C, which must not leave the rig running.
  std::string finish() override {
    if (map_.finish.empty() || !was_driven_) return {};
    try {
      connect();
      perform(map_.finish, "the finish", {});
    } catch (const SystemFailure& failure) {
      throw ToolError(fmt::format("the rig may still be running, since the map's 'finish' failed: {}", failure.what()));
    }
    return {};
  }

  bool may_run_on() const override { return false; }

private:
  /// A failure may have left half a reply on the old connection.
  void connect() {
    if (!std::exchange(is_sound_, false)) link_.reset();
    if (!link_) link_ = std::make_unique<ModbusLink>(map_, timeout_);
  }

  static void sleep_until(Deadline end, const Control& control) {
    constexpr Seconds longest_nap(0.05);
    for (; Clock::now() < end; std::this_thread::sleep_until(std::min(end, deadline_in(longest_nap))))
      control.throw_if_stopped();
  }

  /// A late input or a late look would put our delay down to the rig, or hide the rig's.
  void require_pace() const {
    if (const std::chrono::duration<double, std::milli> lateness = Clock::now() - cycle_end_; lateness > most_lateness_)
      throw SystemFailure(
          fmt::format("the test fell {:.0f} ms behind real time; the network, the rig or this computer is too slow",
                      lateness.count()));
  }

  void write_inputs(std::span<const Value> inputs) {
    std::vector<double> raw;
    raw.reserve(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i)
      raw.push_back(map_.inputs[i].conversion.raw_of(suite_.inputs[i], inputs[i]));
    link_->write(input_places_, raw);
    written_.assign(inputs.begin(), inputs.end());
  }

  void await(const ModbusPlace& place, double value, std::string_view what, const Control& control) {
    constexpr Seconds pause(0.0005);
    for (const auto deadline = deadline_in(timeout_);; sleep_until(deadline_in(pause), control)) {
      const auto found = link_->read(std::array{place})[0];
      if (found == value) return;
      if (Clock::now() >= deadline)
        throw SystemFailure(fmt::format("{} waited {:g} s (--timeout) for {} at address {}, which stayed {}", what,
                                        timeout_.count(), value, place.address, found));
    }
  }

  void perform(const std::vector<ModbusMap::Action>& actions, std::string_view what, const Control& control) {
    for (const auto& [place, value, is_awaited, pause] : actions) {
      if (!place)
        sleep_until(deadline_in(pause), control);
      else if (is_awaited)
        await(*place, value, what, control);
      else
        link_->write(std::array{*place}, std::array{value});
    }
  }

  const Suite& suite_;
  const ModbusMap& map_;
  Seconds timeout_;
  const Control& control_;
  Seconds most_lateness_;
  std::vector<ModbusPlace> input_places_;
  std::vector<ModbusPlace> output_places_;
  std::unique_ptr<ModbusLink> link_;
  bool is_sound_ = false;
  bool was_driven_ = false;
  std::vector<Value> written_;
  std::uint16_t counter_ = 0;
  Deadline cycle_end_;
  Readings readings_;
};

} // namespace

std::unique_ptr<System> make_modbus_system(const Suite& suite, const ModbusMap& map, Seconds timeout,
                                           std::size_t tolerance, const Control& control) {
  return std::make_unique<ModbusSystem>(suite, map, timeout, tolerance, control);
}

} // namespace trapline

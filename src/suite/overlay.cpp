#include "suite/overlay.hpp"
#include "suite/fitting.hpp"

#include "suite/completion.hpp"
#include "support/parallel.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

/// One signal's values from reset on.
class Track {
public:
  Track() = default;
  Track(const Test& test, std::vector<Value> Step::* side, std::size_t signal) {
    for (const auto& step : test.steps) {
      const auto end = length() + step.cycles;
      if (runs_.empty() || runs_.back().value != (step.*side)[signal]) runs_.push_back({(step.*side)[signal], end});
      runs_.back().end = end;
    }
  }

  std::size_t length() const { return runs_.empty() ? 0 : runs_.back().end; }

  /// Whether they are equal for as long as both last.
  bool agrees_with(const Track& other) const {
    const auto common = std::min(length(), other.length());
    for (std::size_t i = 0; common > 0; ++i) {
      if (runs_[i].value != other.runs_[i].value ||
          std::min(runs_[i].end, common) != std::min(other.runs_[i].end, common))
        return false;
      if (runs_[i].end >= common) break;
    }
    return true;
  }

  /// The value in the cycle with this index, and the index at which it ends.
  std::pair<Value, std::size_t> at(std::size_t cycle) const {
    const auto run = std::ranges::upper_bound(runs_, cycle, {}, &Run::end);
    return run == runs_.end() ? std::pair(unspecified, SIZE_MAX) : std::pair(run->value, run->end);
  }

private:
  struct Run {
    Value value;
    std::size_t end;
  };
  std::vector<Run> runs_;
};

struct Host {
  std::vector<Track> inputs;
  std::size_t length = 0;
  std::vector<const SliceTest*> guests;

  bool take(const SliceTest& guest, const std::vector<Track>& tracks) {
    for (std::size_t i = 0; i < tracks.size(); ++i)
      if (!tracks[i].agrees_with(inputs[guest.input_places[i]])) return false;
    for (std::size_t i = 0; i < tracks.size(); ++i)
      if (auto& own = inputs[guest.input_places[i]]; tracks[i].length() > own.length()) own = tracks[i];
    length = std::max(length, guest.test->cycles());
    guests.push_back(&guest);
    return true;
  }
};

/// Ends with the first cycle that does not succeed.
StepResult replay(const Host& host, const Interpreter& interpreter, const Control& control, Test& test) {
  InputCompleter completer(interpreter);
  Inputs given(host.inputs.size());
  for (std::size_t cycle = 0; cycle < host.length;) {
    control.throw_if_stopped();
    auto end = host.length;
    for (std::size_t i = 0; i < given.size(); ++i) {
      const auto [value, until] = host.inputs[i].at(cycle);
      given[i] = value;
      end = std::min(end, until);
    }
    for (; cycle < end; ++cycle) {
      auto result = completer.step(given);
      append_cycle(test, interpreter.model(), completer.now());
      if (!result.succeeded()) return result;
    }
  }
  return {};
}

void compare_outputs(const Host& host, const Test& test) {
  for (const auto* const guest : host.guests)
    for (std::size_t i = 0; i < guest->output_places.size(); ++i)
      if (!Track(*guest->test, &Step::outputs, i).agrees_with(Track(test, &Step::outputs, guest->output_places[i])))
        throw CrossCheckError("a slice and the whole model give different outputs for the same test");
}

} // namespace

std::optional<Overlay> overlay(const SearchContext& context, const Model& whole, std::span<const SliceTest> tests) {
  Overlay result;
  std::vector<Host> hosts;
  // Long tests go together, and short ones ride along with them.
  std::vector<std::pair<std::size_t, std::size_t>> order;
  for (const auto& guest : tests) order.emplace_back(SIZE_MAX - guest.test->cycles(), order.size());
  std::ranges::sort(order);
  result.hosts.resize(tests.size());
  for (const auto index : std::views::values(order)) {
    const auto& guest = tests[index];
    std::vector<Track> tracks;
    tracks.reserve(guest.input_places.size());
    for (std::size_t i = 0; i < guest.input_places.size(); ++i) tracks.emplace_back(*guest.test, &Step::inputs, i);
    std::size_t host = 0;
    while (host < hosts.size() && !hosts[host].take(guest, tracks)) ++host;
    if (host == hosts.size()) hosts.emplace_back(Host{std::vector<Track>(whole.inputs.size())}).take(guest, tracks);
    result.hosts[index] = host;
  }

  const Interpreter interpreter(whole);
  std::vector<StepResult> endings(hosts.size());
  result.tests.resize(hosts.size());
  parallel_for(hosts.size(), context.settings.jobs, [&](std::size_t index) {
    context.control.progress(fmt::format("replaying the tests on the whole model: {} of {}", index, hosts.size()));
    endings[index] = replay(hosts[index], interpreter, context.control, result.tests[index]);
    if (endings[index].succeeded()) compare_outputs(hosts[index], result.tests[index]);
  });
  for (std::size_t index = 0; index < hosts.size(); ++index) {
    if (endings[index].refusal) return std::nullopt;
    if (endings[index].error) return Overlay{.failing_run = trace_of(result.tests[index])};
  }
  return result;
}

} // namespace trapline

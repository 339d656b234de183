#include "exports/exporters.hpp"
#include "support/escapes.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace trapline {
namespace {

class WaveWriter {
public:
  WaveWriter(const Suite& suite, const TextSink& sink) : suite_(suite), sink_(sink) {}

  void write() {
    write_header();
    std::size_t cycle = 0;
    for (Value number = 1; const auto& test : suite_.tests) {
      std::vector<Value> values{number++, 1};
      values.resize(signals_.size(), unspecified);
      show(cycle++, values);
      for (const auto& step : test.steps) {
        values = {values[0], 0};
        for (const auto* more : {&step.inputs, &step.outputs}) values.insert(values.end(), more->begin(), more->end());
        show(std::exchange(cycle, cycle + step.cycles), values);
      }
    }
    sink_(fmt::format("#{}\n", cycle * ticks_per_cycle_));
  }

private:
  void comment(const std::string& text) const {
    sink_(fmt::format("$comment {} $end\n", replace_all(printable(text), "$", "(dollar)")));
  }

  void write_header() {
    // The coarsest unit in which a cycle is whole.
    constexpr std::array units{"ns", "us", "ms", "s"};
    constexpr std::size_t thousand = 1000;
    ticks_per_cycle_ = static_cast<std::size_t>(std::max(1LL, std::llround(suite_.cycle_ms.value_or(thousand) * 1e6)));
    std::size_t unit = 0;
    for (; unit + 1 < units.size() && ticks_per_cycle_ % thousand == 0; ++unit) ticks_per_cycle_ /= thousand;
    comment(fmt::format("Tests of {}, written by Trapline. Each starts with one cycle of reset.", suite_.model_name));
    for (std::size_t number = 1; const auto& test : suite_.tests)
      comment(fmt::format("test {} is {}", number++, test.id));
    sink_(fmt::format("$timescale 1 {} $end\n", units[unit]));
    declare("suite", {{"test", Kind::Integer}, {"reset", Kind::Bool}});
    declare("inputs", suite_.inputs);
    declare("expected", suite_.outputs);
    sink_("$enddefinitions $end\n");
  }

  void declare(std::string_view scope, const std::vector<Signal>& signals) {
    sink_(fmt::format("$scope module {} $end\n", scope));
    Identifiers names;
    for (const auto& signal : signals) {
      const auto* const number = signal.step.is_decimal() ? "real 64" : "integer 32";
      const auto name = names.add("", signal.name);
      sink_(fmt::format("$var {} s{} {} $end\n", signal.kind == Kind::Bool ? "wire 1" : number, signals_.size(), name));
      for (std::size_t value = 0; const auto& literal : signal.literals)
        comment(fmt::format("{} {} is {}", name, value++, literal));
      signals_.push_back(signal);
    }
    sink_("$upscope $end\n");
  }

  static std::string text_of(const Signal& signal, Value value) {
    const bool is_open = value == unspecified;
    if (signal.kind == Kind::Bool) return is_open ? "x" : std::to_string(value);
    if (signal.step.is_decimal()) return fmt::format("r{} ", is_open ? "nan" : signal.text_of(value));
    return is_open ? "bx " : fmt::format("b{:b} ", static_cast<std::uint32_t>(value));
  }

  void show(std::size_t cycle, const std::vector<Value>& values) {
    auto text = fmt::format("#{}\n", cycle * ticks_per_cycle_);
    for (std::size_t i = 0; i < values.size(); ++i)
      if (shown_.empty() || shown_[i] != values[i]) text += fmt::format("{}s{}\n", text_of(signals_[i], values[i]), i);
    shown_ = values;
    sink_(text);
  }

  const Suite& suite_;
  const TextSink& sink_;
  std::size_t ticks_per_cycle_ = 1;
  std::vector<Signal> signals_;
  std::vector<Value> shown_;
};

} // namespace

void write_vcd(const Suite& suite, const TextSink& sink) { WaveWriter(suite, sink).write(); }

} // namespace trapline

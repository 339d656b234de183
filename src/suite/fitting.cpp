#include "suite/fitting.hpp"

#include "model/printer.hpp"
#include "model/step_size.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

struct Misfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Carries values from a suite's signals over to a model's.
class Translation {
public:
  Translation(const std::vector<Signal>& theirs, const Model& model, const std::vector<VariableId>& variables)
      : theirs_(theirs) {
    for (const auto variable : variables) ours_.push_back(signal_of(model, variable));
    for (const auto& signal : theirs) {
      const auto ours = std::ranges::find(ours_, signal.name, &Signal::name);
      places_.push_back(static_cast<std::size_t>(ours - ours_.begin()));
      auto& positions = literals_.emplace_back();
      for (const auto& literal : ours == ours_.end() ? std::vector<std::string>() : ours->literals)
        positions.emplace(literal, positions.size());
    }
  }

  /// Throws Misfit.
  std::vector<Value> operator()(const std::vector<Value>& values) const {
    std::vector result(ours_.size(), unspecified);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] == unspecified) continue;
      if (places_[i] == ours_.size()) throw Misfit(fmt::format("the model has no '{}'", theirs_[i].name));
      const auto literal = literals_[i].find(theirs_[i].text_of(values[i]));
      const bool is_named = theirs_[i].kind == Kind::Enumeration;
      const auto count = count_in(Decimal{values[i], theirs_[i].step}, ours_[places_[i]].step);
      if (theirs_[i].kind != ours_[places_[i]].kind || !count || (is_named && literal == literals_[i].end()))
        throw Misfit(fmt::format("{} is not a value of '{}'", theirs_[i].text_of(values[i]), theirs_[i].name));
      result[places_[i]] = is_named ? literal->second : *count;
    }
    return result;
  }

private:
  const std::vector<Signal>& theirs_;
  std::vector<Signal> ours_;
  std::vector<std::size_t> places_;
  std::vector<std::unordered_map<std::string, Value>> literals_;
};

void check_cycle(const Interpreter& interpreter, Snapshot& snapshot, const Step& step, FittedTest& fitted) {
  const auto& model = interpreter.model();
  if (const auto missing = std::ranges::find(step.inputs, unspecified); missing != step.inputs.end())
    throw Misfit(
        fmt::format("it gives no value to '{}'",
                    model.variables[model.inputs[static_cast<std::size_t>(missing - step.inputs.begin())]].name));
  const auto [refusal, error] = interpreter.step(snapshot, step.inputs);
  if (const auto& mishap = refusal ? refusal : error) throw Misfit(mishap->message);
  if (is_idling(model, snapshot)) throw Misfit("the machine has stopped in a state with no way out");
  for (std::size_t i = 0; i < step.outputs.size(); ++i) {
    const auto& output = model.variables[model.outputs[i]];
    const auto right = snapshot.values[model.outputs[i]];
    if (step.outputs[i] == right) continue;
    if (step.outputs[i] != unspecified)
      throw Misfit(fmt::format("it expects '{}' to be {}, and the model says {}", output.name,
                               value_text(model, output.type, step.outputs[i]), value_text(model, output.type, right)));
    fitted.checks_everything = false;
  }
}

} // namespace

std::vector<FittedTest> fit_tests(const Suite& suite, const Model& model) {
  const Interpreter interpreter(model);
  const Translation inputs(suite.inputs, model, model.inputs);
  const Translation outputs(suite.outputs, model, model.outputs);
  std::vector<FittedTest> result;
  for (const auto& test : suite.tests) {
    auto& fitted = result.emplace_back(FittedTest{{test.id}});
    auto snapshot = interpreter.initial();
    std::size_t cycle = 1;
    try {
      for (const auto& written : test.steps) {
        const auto& step =
            fitted.test.steps.emplace_back(Step{inputs(written.inputs), outputs(written.outputs), written.cycles});
        for (std::size_t repeat = 0; repeat < step.cycles; ++repeat, ++cycle)
          check_cycle(interpreter, snapshot, step, fitted);
      }
    } catch (const Misfit& misfit) {
      fitted.problem = fmt::format("in cycle {}, {}", cycle, misfit.what());
    }
  }
  return result;
}

Trace trace_of(const Test& test) {
  Trace trace;
  for (const auto& step : test.steps) trace.cycles.insert(trace.cycles.end(), step.cycles, step.inputs);
  return trace;
}

} // namespace trapline

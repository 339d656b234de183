#include "run/trace_judge.hpp"

#include "run/runner.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

/// Plays a test back from where the trace stands.
class Playback : public System {
public:
  Playback(const Suite& suite, RecordedTrace& trace) : suite_(suite), trace_(trace) {}

  void start(const Test& test) override { cycles_left_ = test.cycles(); }

  const Readings& step(std::span<const Value> inputs) override {
    const auto* const cycle = trace_.next_cycle();
    if (cycle == nullptr)
      throw SystemFailure(
          "the recording ends before the test does; one that is written on change needs a last row at its end");
    if (cycles_left_ == 0) return cycle->outputs;
    --cycles_left_;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      if (const auto& signal = suite_.inputs[i]; inputs[i] != cycle->inputs[i])
        throw SystemFailure(fmt::format("the recording does not follow the test: in line {}, '{}' is {} instead of {}",
                                        cycle->line, signal.name, signal.text_of(cycle->inputs[i]),
                                        signal.text_of(inputs[i])));
    return cycle->outputs;
  }

  void skip_rest() {
    try {
      while (cycles_left_ > 0 && trace_.next_cycle() != nullptr) --cycles_left_;
    } catch (const SystemFailure&) {
      // The next test will not find its inputs, and says so.
      cycles_left_ = 0;
    }
  }

private:
  const Suite& suite_;
  RecordedTrace& trace_;
  std::size_t cycles_left_ = 0;
};

} // namespace

void judge_trace_by_tests(const Rules& rules, std::span<const Test* const> tests, RecordedTrace& trace,
                          std::vector<TestResult>& results, const Control& control) {
  Playback playback(rules.suite, trace);
  if (!trace.names_its_runs()) {
    if (tests.size() > 1 && rules.tolerance > 0)
      throw UsageError("with a tolerance, a recording of several tests needs a column 'test'");
    trace.next_run();
    for (const auto* const test : tests) {
      results.push_back(run_test(rules, *test, playback, control));
      playback.skip_rest();
    }
    return;
  }
  std::map<std::string_view, std::size_t> places;
  for (const auto* const test : tests) {
    places[test->id] = results.size();
    results.push_back(
        {.id = test->id, .message = "the recording has no rows for this test; the column 'test' must give its id"});
  }
  std::vector<bool> is_judged(tests.size());
  while (const auto name = trace.next_run()) {
    const auto place = places.find(*name);
    // A second try does not make up for a first that went wrong.
    if (place == places.end() || (is_judged[place->second] && results[place->second].verdict != TestVerdict::Pass))
      continue;
    control.progress("judging " + std::to_string(place->second + 1) + " of " + std::to_string(tests.size()));
    is_judged[place->second] = true;
    results[place->second] = run_test(rules, *tests[place->second], playback, control);
  }
}

void judge_trace_by_model(const Rules& rules, const Model& model, RecordedTrace& trace,
                          std::vector<TestResult>& results, const Control& control) {
  const Interpreter interpreter(model);
  if (const auto& error = interpreter.initial_error())
    throw InputError(error->where, error->message + ", before cycle 1");
  while (const auto name = trace.next_run()) {
    const auto start = Clock::now();
    Judge judge(rules, nullptr);
    auto snapshot = interpreter.initial();
    Step expected{{}, std::vector<Value>(model.outputs.size())};
    std::optional<std::string> error;
    std::exception_ptr damage;
    try {
      while (const auto* const cycle = trace.next_cycle()) {
        control.throw_if_stopped();
        if (const auto [refusal, fault] = interpreter.step(snapshot, cycle->inputs);
            refusal || fault || is_idling(model, snapshot))
          throw SystemFailure(fmt::format("the model says nothing about line {}: {}", cycle->line,
                                          refusal.value_or(fault.value_or(Mishap{"its machine has stopped"})).message));
        expected.inputs = cycle->inputs;
        std::ranges::transform(model.outputs, expected.outputs.begin(),
                               [&](VariableId id) { return snapshot.values[id]; });
        judge.observe(expected, cycle->outputs);
      }
      if (judge.is_waiting()) error = "the recording ends while a change of an output is still due";
    } catch (const SystemFailure& failure) {
      error = failure.what();
    } catch (const InputError&) {
      damage = std::current_exception();
      error = "the recording cannot be read from here on";
    }
    auto& result = results.emplace_back(judge.conclude(error));
    result.id = name->empty() ? "recording" : *name;
    result.time = Clock::now() - start;
    if (damage) std::rethrow_exception(damage);
  }
}

} // namespace trapline

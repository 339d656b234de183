#include "analysis/scoring.hpp"

#include "suite/completion.hpp"
#include "suite/random_runs.hpp"
#include "support/parallel.hpp"
#include "transform/laboratory.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

bool answers_wrongly(const Model& model, const Step& step, const Snapshot& mutant) {
  for (std::size_t i = 0; i < step.outputs.size(); ++i) {
    const auto actual = mutant.values[model.outputs[i]];
    if (actual != step.outputs[i] && step.outputs[i] != unspecified) return true;
  }
  return false;
}

std::optional<Kill> first_kill(const Model& model, Laboratory& laboratory, MutantId mutant,
                               std::span<const Test> tests) {
  const auto initial = laboratory.initial(mutant);
  auto snapshot = initial;
  for (std::size_t test = 0; test < tests.size(); ++test) {
    snapshot = initial;
    std::size_t cycle = 0;
    for (const auto& step : tests[test].steps) {
      for (std::size_t repeat = 0; repeat < step.cycles; ++repeat) {
        ++cycle;
        laboratory.step(mutant, snapshot, step.inputs);
        if (answers_wrongly(model, step, snapshot)) return Kill{test, cycle};
      }
    }
  }
  return std::nullopt;
}

/// All that these mutations of one subject can change, and all that this depends on.
Cone cone_of(const Model& model, const Dependencies& dependencies, std::span<const Mutation* const> mutations) {
  auto seeds = dependencies.influenced_by({mutations[0]->subject(model)});
  std::vector<ExprId> expressions;
  for (const auto* const mutation : mutations)
    std::ranges::copy(mutation->expressions(), std::back_inserter(expressions));
  std::ranges::copy(variables_read(model.expressions, expressions), std::back_inserter(seeds));
  return dependencies.cone(std::move(seeds));
}

std::vector<Test> tests_on(const Slice& slice, const Model& whole, std::span<const Test> tests) {
  const auto inputs = places_in(slice, slice.model.inputs, whole.inputs);
  const auto outputs = places_in(slice, slice.model.outputs, whole.outputs);
  std::vector<Test> result;
  for (const auto& test : tests) {
    auto& steps = result.emplace_back().steps;
    for (const auto& step : test.steps) {
      auto& own = steps.emplace_back(Step{.cycles = step.cycles});
      for (const auto place : inputs) own.inputs.push_back(step.inputs[place]);
      for (const auto place : outputs) own.outputs.push_back(step.outputs[place]);
    }
  }
  return result;
}

} // namespace

std::vector<std::optional<Kill>> find_kills(const Model& model, std::span<const Mutation* const> mutations,
                                            std::span<const Test> tests, unsigned jobs, const Control& control) {
  std::vector<std::optional<Kill>> kills(mutations.size());
  // The mutants of one machine or variable share a slice, in lots that keep every core busy.
  std::map<VariableId, std::vector<std::size_t>> by_subject;
  for (std::size_t index = 0; index < mutations.size(); ++index)
    by_subject[mutations[index]->subject(model)].push_back(index);
  std::vector<std::span<const std::size_t>> lots;
  for (const auto& indices : std::views::values(by_subject))
    for (const auto [first, end] :
         batches_for(indices.size(), by_subject.size() < 2 * std::size_t{jobs} ? jobs : 1, mutations.size()))
      lots.push_back(std::span(indices).subspan(first, end - first));
  const Dependencies dependencies(model);
  std::atomic<std::size_t> done = 0;
  parallel_for(lots.size(), jobs, [&](std::size_t lot) {
    std::vector<const Mutation*> own;
    for (const auto index : lots[lot]) own.push_back(mutations[index]);
    Slice slice(model, cone_of(model, dependencies, own));
    std::vector<Mutation> translated;
    translated.reserve(own.size());
    for (const auto* const mutation : own) translated.push_back(slice.translate(*mutation));
    const auto own_tests = tests_on(slice, model, tests);
    Laboratory laboratory(slice.model);
    for (std::size_t i = 0; i < own.size(); ++i) {
      control.progress(fmt::format("running mutants: {} of {}", done++, mutations.size()));
      kills[lots[lot][i]] = first_kill(slice.model, laboratory, laboratory.add(translated[i]), own_tests);
    }
  });
  return kills;
}

std::vector<Test> random_tests_like(const Model& model, std::span<const Test> tests, std::uint64_t seed) {
  const Interpreter interpreter(model);
  RandomInputs random(model, seed);
  std::vector<Test> result;
  for (const auto& test : tests) {
    // A run that cannot go on hands the rest of its cycles to a new test.
    for (auto left = test.cycles(); left > 0;) {
      auto& steps = result.emplace_back().steps;
      auto snapshot = interpreter.initial();
      for (Inputs inputs;
           left > 0 && random.step(interpreter, snapshot, inputs, 1).succeeded() && !is_idling(model, snapshot); --left)
        steps.push_back(step_of(model, snapshot));
      if (steps.empty()) --left;
    }
  }
  return result;
}

} // namespace trapline

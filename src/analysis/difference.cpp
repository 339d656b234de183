#include "analysis/difference.hpp"

#include "analysis/cube_difference.hpp"
#include "suite/counterexample.hpp"
#include "suite/mealy.hpp"
#include "support/parallel.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

Finding search_twins(const SearchContext& outer, const Model& model, const Mutation& mutation,
                     const std::optional<Occasion>& occasion = {}) {
  if (Clock::now() >= outer.deadline) return {Answer::Unknown, {}, std::string(time_limit_reason)};
  const Control quiet{outer.control.stop_requested};
  const SearchContext context(share_of(outer), quiet);
  const auto [twins, formula] = occasion ? make_twins(model, mutation, *occasion) : make_twins(model, mutation);
  const TargetSearch search(context, twins, {formula}, {}, Thoroughness::FirstRuns);
  if (auto trace = confirmed_run(search, Replayer(search.encoding(), std::array{formula}), 0, quiet)) {
    for (auto& inputs : trace->cycles) inputs.resize(model.inputs.size());
    return {Answer::Found, std::move(*trace)};
  }
  if (!search.exploration().failures.empty()) return {Answer::Unknown, {}, "the model or the mutant can fail"};
  auto finding = search.finding(0);
  if (finding.answer == Answer::Absent)
    finding.explanation = fmt::format("this mistake can never reach an output{}, by a complete search by SPIN of the "
                                      "model and the mutant side by side",
                                      occasion ? " from this situation" : "");
  return finding;
}

/// In a plain table, a wrong target is harmless if the two states are alike, which is far quicker to see.
bool only_swaps_alike_states(const Model& model, const Mutation& mutation, const std::vector<int>& classes) {
  if (classes.empty() || mutation.variable || mutation.states.size() != 1) return false;
  const auto& machine = *model.machines.begin();
  const auto& [owner, state, rules, entry] = mutation.states[0];
  const auto& moves = machine.states[state].moves;
  return std::ranges::equal(rules, moves, [&](const Mutation::Rule& rule, MoveId move) {
    const auto* const changed = std::get_if<Transition>(&rule);
    if (changed == nullptr) return std::get<MoveId>(rule) == move;
    const auto& original = machine.transitions[machine.moves[move].transition];
    return changed->guard == original.guard && changed->actions[0].value == original.actions[0].value &&
           classes[index_of(changed->target.value_or(state))] == classes[index_of(machine.destination(move))];
  });
}

} // namespace

SearchSettings share_of(const SearchContext& context) {
  auto settings = context.settings;
  settings.memory_limit /= settings.jobs;
  settings.jobs = 1;
  settings.time_limit = context.deadline - Clock::now();
  settings.keep_work = nullptr;
  return settings;
}

std::vector<bool> are_plainly_equivalent(const Model& model, std::span<const Mutation* const> mutations) {
  if (is_plain_cube_table(model)) return are_equivalent_by_rows(model, mutations);
  const auto classes =
      !mutations.empty() && is_plain_table(model) ? classes_of_states(mealy_of_table(model)) : std::vector<int>();
  std::vector<bool> result;
  for (const auto* const mutation : mutations) result.push_back(only_swaps_alike_states(model, *mutation, classes));
  return result;
}

std::vector<Finding> find_differences(const SearchContext& context, const Model& model,
                                      std::span<const Mutation* const> mutations) {
  const auto is_plain = are_plainly_equivalent(model, mutations);
  std::vector<Finding> findings(mutations.size());
  parallel_for(mutations.size(), context.settings.jobs, [&](std::size_t index) {
    context.control.progress(
        fmt::format("asking whether mistakes can be seen at all: {} of {}", index, mutations.size()));
    findings[index] =
        is_plain[index]
            ? Finding{Answer::Absent,
                      {},
                      is_plain_cube_table(model)
                          ? "this mistake can never reach an output, by following the rows of the model and the mutant "
                            "side by side"
                          : "no inputs tell the two states apart, by partition refinement of the whole table"}
            : search_twins(context, model, *mutations[index]);
  });
  return findings;
}

std::vector<Finding> find_differences(const SearchContext& context, const Model& model,
                                      std::span<const std::pair<const Mutation*, Occasion>> cases) {
  std::vector<Finding> findings(cases.size());
  parallel_for(cases.size(), context.settings.jobs, [&](std::size_t index) {
    context.control.progress(
        fmt::format("asking whether mistakes can be seen in their situations: {} of {}", index, cases.size()));
    findings[index] = search_twins(context, model, *cases[index].first, cases[index].second);
  });
  return findings;
}

} // namespace trapline

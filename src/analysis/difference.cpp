#include "analysis/difference.hpp"

#include "analysis/cube_difference.hpp"
#include "analysis/inquiry.hpp"
#include "suite/mealy.hpp"
#include "support/parallel.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

/// Asks of each pair of twins whether they ever differ. Only a few exist at a time.
std::vector<Finding> compare_twins(const SearchContext& context, const Model& model, std::size_t count,
                                   const std::function<Twins(std::size_t)>& make, std::string_view where) {
  const std::size_t at_a_time = std::size_t{16} * context.settings.jobs;
  auto quiet = context;
  quiet.control.on_progress = nullptr;
  std::vector<Finding> findings;
  while (findings.size() < count && Clock::now() < context.deadline) {
    const auto first = findings.size();
    context.control.progress(fmt::format("asking whether mistakes can be seen{}: {} of {}", where, first, count));
    std::vector<Twins> twins(std::min(at_a_time, count - first));
    parallel_for(twins.size(), context.settings.jobs, [&](std::size_t i) { twins[i] = make(first + i); });
    std::vector<Query> queries;
    queries.reserve(twins.size());
    for (const auto& each : twins) queries.push_back({&each.model, each.differ});
    const auto share = 0.2 * static_cast<double>(twins.size()) / static_cast<double>(count - first);
    std::ranges::move(settle(quiet, queries, {.share_of_time = share}), std::back_inserter(findings));
  }
  findings.resize(count, {Answer::Unknown, {}, std::string(time_limit_reason)});
  for (auto& finding : findings) {
    if (finding.shared_run) finding = {Answer::Found, *finding.shared_run};
    for (auto& inputs : finding.trace.cycles) inputs.resize(model.inputs.size());
    if (finding.answer == Answer::Absent)
      finding.explanation = fmt::format(
          "this mistake can never reach an output{}: the model and the mutant were compared side by side, by {}", where,
          finding.explanation);
  }
  return findings;
}

/// Most wrong starting values of a remembered input are forgotten after one cycle, which twins would be slow to show.
bool is_forgotten_at_once(const SearchContext& context, const Model& model, const Mutation& mutation) {
  constexpr std::size_t few_machines = 2;
  if (!context.settings.reduce || model.machines.size() <= few_machines || !mutation.states.empty() ||
      !mutation.variable || model.variables[mutation.variable->variable].role != Role::Input)
    return false;
  bool leaves_outputs_open = false;
  for (const auto& machine : model.machines)
    for_each_action(machine, [&](const Action& action) { leaves_outputs_open = leaves_outputs_open || !action.value; });
  const auto mutant = mutated(model, mutation);
  return !leaves_outputs_open && prove_starts_alike(context, model, Interpreter(mutant).initial());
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
  const auto* const plain_proof =
      is_plain_cube_table(model)
          ? "this mistake can never reach an output, by following the rows of the model and the mutant side by side"
          : "no inputs tell the two states apart, by partition refinement of the whole table";
  std::vector<Finding> findings(mutations.size());
  std::vector<std::size_t> hard;
  for (std::size_t index = 0; index < mutations.size(); ++index) {
    if (is_plain[index])
      findings[index] = {Answer::Absent, {}, plain_proof};
    else if (is_forgotten_at_once(context, model, *mutations[index]))
      findings[index] = {
          Answer::Absent, {}, "this mistake can never reach an output: Z3 shows that cycle 1 leaves no trace of it"};
    else
      hard.push_back(index);
  }
  auto compared = compare_twins(
      context, model, hard.size(), [&](std::size_t index) { return make_twins(model, *mutations[hard[index]]); }, "");
  for (std::size_t index = 0; index < hard.size(); ++index) findings[hard[index]] = std::move(compared[index]);
  return findings;
}

std::vector<Finding> find_differences(const SearchContext& context, const Model& model,
                                      std::span<const std::pair<const Mutation*, Occasion>> cases) {
  return compare_twins(
      context, model, cases.size(),
      [&](std::size_t index) { return make_twins(model, *cases[index].first, cases[index].second); },
      " from this situation");
}

} // namespace trapline

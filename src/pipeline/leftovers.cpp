#include "pipeline/leftovers.hpp"

#include "analysis/difference.hpp"
#include "analysis/inquiry.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

constexpr std::string_view never_decides = "this never decides anything";
constexpr std::string_view no_such_sequence = "no run has this sequence";

/// The situation is `eventually lasts(condition, cycles)`.
Occasion end_of_hold(Expressions& x, ExprId situation) {
  const auto lasts = x[x[situation].operand[0]];
  const auto is_over = x.make(Op::Held, {lasts.operand[0], x.cycles(x[lasts.operand[1]].range.low - 1)});
  return {x.make(Op::Eventually, {is_over}), is_over};
}

} // namespace

void Leftovers::settle_all(const Planner& planner) {
  const bool is_complete = search_.exploration().is_complete;
  if (is_complete) rule_out_by_graph(planner);
  if (!is_complete) settle_cues(planner);
  settle_mistakes();
  if (!is_complete) settle_situations();
  settle_mistakes_in_situations();
}

const Leftovers::Outcome* Leftovers::outcome_of(std::size_t goal) const {
  const auto trial = trials_.of_goal(goal);
  auto outcome = outcomes_.find(trial);
  // A mistake that can never be seen cannot be seen in a particular situation either.
  if (outcome == outcomes_.end() && !writer_.credit(trial))
    outcome = outcomes_.find(trials_.of_mistake(book_.goals[goal].mistake));
  return outcome == outcomes_.end() ? nullptr : &outcome->second;
}

bool Leftovers::is_open(TrialId trial) const {
  const auto is_ruled_out = [&](TrialId id) {
    return outcomes_.contains(id) && outcomes_.at(id).finding.answer == Answer::Absent;
  };
  return !writer_.credit(trial) && !is_ruled_out(trial) &&
         !is_ruled_out(trials_.of_mistake(trials_.all()[trial].mistake));
}

void Leftovers::rule_out_by_graph(const Planner& planner) {
  const auto& proof = search_.exploration().explanation;
  for (const auto id : trials_.all().ids()) {
    const auto& trial = trials_.all()[id];
    if (writer_.credit(id)) continue;
    if (trial.situation != nullptr && planner.has_no_situation(id))
      outcomes_[id] = {{Answer::Absent, {}, fmt::format("{}, in the graph of {}", no_such_sequence, proof)}};
    else if (trial.situation == nullptr && !trial.starts_at_reset && planner.is_never_cued(id))
      outcomes_[id] = {{Answer::Absent, {}, fmt::format("{}, by {}", never_decides, proof)}};
  }
}

/// These questions need no mutant, so one search answers many.
void Leftovers::settle_cues(const Planner& planner) {
  std::vector<TrialId> open;
  std::vector<ExprId> formulas;
  for (const auto id : trials_.all().ids()) {
    const auto& trial = trials_.all()[id];
    if (!is_open(id) || trial.situation != nullptr || trial.starts_at_reset || !planner.is_never_cued(id)) continue;
    open.push_back(id);
    formulas.push_back(book_.model.expressions.make(Op::Eventually, {book_.cued(trial.mistake)}));
  }
  rule_out(open, formulas, never_decides);
}

void Leftovers::settle_situations() {
  std::vector<TrialId> open;
  std::vector<ExprId> formulas;
  for (std::size_t index = 0; index < book_.goals.size(); ++index) {
    const auto situation = book_.goals[index].situation;
    if (!situation || !is_open(trials_.of_goal(index))) continue;
    open.push_back(trials_.of_goal(index));
    formulas.push_back(*situation);
  }
  rule_out(open, formulas, no_such_sequence);
}

void Leftovers::rule_out(const std::vector<TrialId>& trials, std::span<const ExprId> formulas,
                         std::string_view conclusion) {
  const auto findings =
      settle(search_.context(), book_.model, formulas, {.share_of_time = check_.outlook.share_of_time / 4});
  std::set<const Trace*> tried;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    search_.context().control.throw_if_stopped();
    // Where the mistake first counts, it often shows at once.
    if (const auto& run = findings[i].run(); findings[i].answer == Answer::Found && is_open(trials[i]) &&
                                             !run.loop_start && run.cycles.size() <= max_length_ &&
                                             std::ranges::none_of(book_.model.machines, &Machine::is_table) &&
                                             tried.insert(&run).second)
      writer_.add_if_of_use(run);
    if (findings[i].answer == Answer::Absent)
      outcomes_[trials[i]] = {{Answer::Absent, {}, fmt::format("{}, by {}", conclusion, findings[i].explanation)}};
    if (findings[i].answer == Answer::Unknown) outcomes_[trials[i]] = {findings[i]};
  }
}

void Leftovers::settle_mistakes() {
  std::vector<TrialId> open;
  std::vector<const Mutation*> mutations;
  for (const auto id : trials_.all().ids()) {
    if (!is_open(id) || trials_.all()[id].situation != nullptr) continue;
    open.push_back(id);
    mutations.push_back(&book_.mistakes[trials_.all()[id].mistake].mutation);
  }
  adopt(open, find_differences(search_.context(), book_.model, mutations));
}

/// Here the mistake can be seen somewhere, but the planner did not bring it together with the situation.
void Leftovers::settle_mistakes_in_situations() {
  std::vector<TrialId> open;
  std::vector<std::pair<const Mutation*, Occasion>> cases;
  for (std::size_t index = 0; index < book_.goals.size(); ++index) {
    const auto& goal = book_.goals[index];
    const auto trial = trials_.of_goal(index);
    if (!is_open(trial) || !writer_.credit(trials_.of_mistake(goal.mistake))) continue;
    if (const auto occasion = goal.needs_steady_inputs
                                  ? end_of_hold(book_.model.expressions, goal.situation.value_or(ExprId{}))
                                  : book_.occasion_of(goal)) {
      open.push_back(trial);
      cases.emplace_back(&book_.mistakes[goal.mistake].mutation, *occasion);
    }
  }
  adopt(open, find_differences(search_.context(), book_.model, cases));
}

void Leftovers::adopt(const std::vector<TrialId>& trials, std::vector<Finding> findings) {
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const auto trace = std::exchange(findings[i].trace, {});
    const auto& outcome = outcomes_[trials[i]] = {std::move(findings[i]), true};
    if (outcome.finding.answer != Answer::Found || writer_.credit(trials[i]) || trace.cycles.size() > max_length_)
      continue;
    writer_.add(trace);
    // A replay makes the mistake at the first chance, which for a situation may not be the one that SPIN took.
    if (!writer_.credit(trials[i]) && trials_.all()[trials[i]].situation == nullptr)
      fail_cross_check("a test that should tell a mutant from the model does not");
  }
}

} // namespace trapline

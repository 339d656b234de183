#include "pipeline/section_check.hpp"

#include "analysis/inquiry.hpp"
#include "model/printer.hpp"
#include "suite/counterexample.hpp"
#include "suite/error_runs.hpp"

#include <fmt/format.h>

namespace trapline {

namespace {

/// Fewer cycles where each has very much to evaluate. A table looks its one row up.
std::size_t affordable(const Encoding& encoding, std::size_t cycles) {
  constexpr std::size_t ordinary_terms = 5000;
  constexpr std::size_t fewest = 20'000;
  const auto& model = encoding.model;
  if (std::ranges::any_of(model.machines, &Machine::is_table)) return cycles;
  std::size_t terms = 0;
  for (const auto root : model.roots(encoding.probes)) terms += model.expressions[root].size;
  return std::max(fewest, cycles * ordinary_terms / std::max(terms, ordinary_terms));
}

} // namespace

SectionCheck::SectionCheck(const SearchContext& context, Model& whole, const Section& section, std::size_t sections,
                           const CheckOptions& options, std::unique_ptr<SectionUser> user)
    : part(whole, section), context_(context), whole_(whole), model_(part.model), user_(std::move(user)),
      seed_(options.seed), is_alone_(sections == 1) {
  constexpr std::size_t usually_hard = 4;
  outlook.share_of_time /= static_cast<double>(std::min(sections, usually_hard));
  add_requirements(options.min_sil);
  auto needs = user_ ? user_->needs(part, report.requirements) : SectionUser::Needs();
  goals = std::move(needs.goals);
  add_logic_goals();

  std::vector<Target> targets;
  std::ranges::transform(goals, std::back_inserter(targets), &Goal::target);
  auto& x = model_.expressions;
  for (const auto& result : report.requirements) {
    targets.emplace_back(counterexample_formula(x, result.property));
    targets.emplace_back(result.property.activation.value_or(x.make(Op::Eventually, {x.truth(true)})));
  }
  const auto risky = model_.in_subset(Subset::Risky);
  needs.probes.insert(needs.probes.end(), {risky, model_.idling()});
  needs_graph_ = needs.needs_graph;
  needs_proof_ = !report.requirements.empty() || x[risky].range.high != 0;
  search = std::make_unique<TargetSearch>(context_, model_, std::move(targets), std::move(needs.probes));
}

void SectionCheck::add_requirements(int min_sil) {
  for (std::size_t index = 0; index < model_.requirements.size(); ++index)
    if (model_.requirements[index].sil.value_or(0) >= min_sil)
      report.requirements.push_back(
          {part.slice ? part.section.requirements[index] : index, instantiate(model_, model_.requirements[index])});
}

void SectionCheck::add_logic_goals() {
  first_logic_goal_ = goals.size();
  if (part.section.is_checked_elsewhere) return;
  const auto add = [&](std::vector<Goal> all, const auto& count_of_machine) {
    auto next = all.begin();
    for (const auto& machine : model_.machines) {
      const auto first = std::exchange(next, next + count_of_machine(machine));
      if (part.owns(machine.state)) std::move(first, next, std::back_inserter(goals));
    }
  };
  add(state_goals(model_), [](const Machine& machine) { return std::ssize(machine.states); });
  add(transition_goals(model_), [](const Machine& machine) { return std::ssize(machine.moves); });
}

std::optional<SearchPlan> SectionCheck::exhaustive_plan() const {
  SearchPlan plan{.thoroughness =
                      needs_graph_ || needs_proof_ ? Thoroughness::Everything : Thoroughness::UnlessErrorFree};
  if (!context_.settings.reduce) return plan;
  if (context_.settings.treat_as_large) return std::nullopt;
  const auto& encoding = search->encoding();
  constexpr std::size_t ample = 3'000'000;
  constexpr std::size_t brief = 400'000;
  plan.most_cycles =
      4 * goals.size() + affordable(encoding, is_alone_ && !stores_a_wide_number(encoding) ? ample : brief);
  // Counting through long timers with every input costs more than leaping, and proving what is left.
  constexpr double most_cycles_of_timers = 50'000;
  const auto has_gaps = [](const Timer& timer) { return !timer.gaps().empty(); };
  if ((cycles_of_two_timers(encoding) > most_cycles_of_timers && std::ranges::any_of(timers_of(encoding), has_gaps)) ||
      !is_promising(encoding, plan))
    return std::nullopt;
  return plan;
}

SearchPlan SectionCheck::guided_plan() const {
  // Among many machines a search soon stops finding more, and the solver gets the rest.
  const bool is_brief = is_crowded(search->encoding());
  const std::size_t for_mistakes = is_brief ? 200'000 : 1'500'000;
  const std::size_t for_goals = is_brief ? 80'000 : 600'000;
  if (needs_graph_) return {Steering::Guided, Thoroughness::Everything, affordable(search->encoding(), for_mistakes)};
  // It can prove nothing, and each requirement that it leaves open gets searches of its own.
  return {Steering::Guided, Thoroughness::WhileFruitful, affordable(search->encoding(), for_goals), goals.size()};
}

bool SectionCheck::is_search_enough() const {
  if (search->exploration().is_complete || !search->exploration().failures.empty() || !context_.settings.reduce)
    return true;
  const auto is_found = [&](std::size_t target) { return search->finding(target).answer == Answer::Found; };
  return !needs_graph_ && std::ranges::all_of(std::views::iota(std::size_t{0}, search->targets().size()), is_found);
}

bool SectionCheck::prepare(SharedCompiler& compiler) {
  if (stage_ == Stage::Guided || (stage_ == Stage::Exhausted && is_search_enough())) return false;
  if (context_.settings.reduce &&
      (!is_searchable(search->encoding()) ||
       (is_crowded(search->encoding()) && !needs_graph_ && part.section.subjects.empty() && part.slice))) {
    outlook.expects_runs = true;
    return false;
  }
  if (stage_ == Stage::Exhausted) outlook.machines_searched = model_.machines.size();
  const auto plan = stage_ == Stage::Fresh ? exhaustive_plan() : std::nullopt;
  stage_ = plan ? Stage::Exhausted : Stage::Guided;
  search->prepare(plan ? *plan : guided_plan(), compiler);
  return true;
}

Replayer SectionCheck::make_replayer() const {
  std::vector<ExprId> formulas;
  for (const auto& target : search->targets())
    if (const auto* const formula = std::get_if<ExprId>(&target)) formulas.push_back(*formula);
  return {search->encoding(), formulas};
}

void SectionCheck::conclude() {
  context_.control.progress("replaying what SPIN found");
  const auto replayer = make_replayer();
  report.states = stage_ == Stage::Fresh ? 0 : search->graph().nodes.size();
  report.is_complete = search->exploration().is_complete;
  if (!part.section.is_checked_elsewhere) find_errors(replayer);
  // Runs end at an error, so what lies beyond one would only seem dead.
  if (report.errors.empty()) settle_open_targets(replayer);
  audit_with_random_runs(*search, replayer, seed_);
  for (std::size_t i = 0; i < report.requirements.size(); ++i)
    judge(report.requirements[i], goals.size() + 2 * i, replayer);
  if (report.errors.empty()) {
    list_dead_logic();
    measure_risky_stay();
  }
  if (user_) user_->use(*this);
}

std::optional<Trace> SectionCheck::on_whole(const Trace& run, Ending ending) {
  auto result = part.slice ? lifted(whole_, *part.slice, run, ending) : run;
  if (result) return result;
  report.has_misfit = true;
  note_doubt(std::string(not_lifted));
  return std::nullopt;
}

void SectionCheck::note_doubt(const std::string& reason) {
  if (report.explanation.empty()) report.explanation = reason;
}

void SectionCheck::find_errors(const Replayer& replayer) {
  ErrorVerdict verdict{error_runs(*search, replayer)};
  if (verdict.runs.empty() && !report.is_complete && search->may_go_wrong())
    verdict = settle_errors(context_, model_, outlook);
  report.is_error_free = verdict.runs.empty() && verdict.doubt.empty();
  note_doubt(verdict.doubt);
  if (verdict.runs.empty()) return;
  const Interpreter interpreter(whole_);
  for (const auto& run : verdict.runs)
    if (const auto own = on_whole(run, Ending::MayFail))
      report.errors.push_back({confirmed_error(interpreter, *own), show(interpreter, *own)});
}

void SectionCheck::settle_open_targets(const Replayer& replayer) {
  std::vector<std::size_t> open;
  // Requirements come first: once one is violated, nobody wants the user's goals.
  bool is_violated = false;
  for (auto target = search->targets().size(); target-- > (is_violated ? first_logic_goal_ : 0);) {
    if (search->finding(target).answer == Answer::Unknown && search->monitor(target) != nullptr)
      if (auto run = confirmed_run(*search, replayer, target, context_.control))
        search->adopt(target, {Answer::Found, std::move(*run)});
    const auto answer = search->finding(target).answer;
    if (answer == Answer::Unknown) open.push_back(target);
    if (answer == Answer::Found && target >= goals.size() && (target - goals.size()) % 2 == 0) is_violated = true;
  }
  std::ranges::reverse(open);
  std::vector<ExprId> formulas;
  formulas.reserve(open.size());
  for (const auto target : open) formulas.push_back(formula_of(model_, search->targets()[target]));
  auto findings = settle(context_, model_, formulas, outlook);
  for (std::size_t i = 0; i < open.size(); ++i) search->adopt(open[i], std::move(findings[i]));
  settled_.insert(open.begin(), open.end());
}

/// Target `violation` is the negated requirement, and the one after it is its activation.
void SectionCheck::judge(RequirementResult& result, std::size_t violation, const Replayer& replayer) {
  const auto& proof = search->finding(violation);
  const auto& activation = search->finding(violation + 1);
  // A loop that was found in a slice is short already, and need not close outside that slice.
  const auto counterexample = settled_.contains(violation) && proof.trace.loop_start
                                  ? proof.trace
                                  : confirmed_run(*search, replayer, violation, context_.control);
  if (counterexample) {
    const auto run = on_whole(*counterexample);
    if (run)
      std::tie(result.verdict, result.trace) = std::pair(Verdict::Violated, show(Interpreter(whole_), *run));
    else
      result.explanation = not_lifted;
  } else if (proof.answer != Answer::Absent) {
    result.explanation = proof.explanation;
  } else if ((settled_.contains(violation + 1) && activation.trace.loop_start) ||
             confirmed_run(*search, replayer, violation + 1, context_.control)) {
    result.verdict = Verdict::Holds;
    result.explanation = proof.explanation + part.scope_text();
  } else if (activation.answer == Answer::Absent) {
    result.verdict = Verdict::Vacuous;
  } else {
    result.explanation = "it is true, but it may be vacuous: " + activation.explanation;
  }
  if (result.verdict == Verdict::Unknown)
    note_doubt(proof.answer == Answer::Unknown ? proof.explanation : activation.explanation);
}

void SectionCheck::list_dead_logic() {
  if (part.section.is_checked_elsewhere) return;
  auto goal = first_logic_goal_;
  const auto add_if_dead = [&](std::vector<DeadLogic>& list, const Location& where, const auto& text) {
    const auto& finding = search->finding(goal);
    if (finding.answer == Answer::Absent)
      list.push_back({goals[goal].id, text(), where, finding.explanation + part.scope_text()});
    if (finding.answer == Answer::Unknown) {
      ++report.undecided_logic;
      note_doubt(finding.explanation);
    }
    ++goal;
  };
  auto machines =
      model_.machines | std::views::filter([&](const Machine& machine) { return part.owns(machine.state); });
  for (const auto& machine : machines)
    for (const auto state : machine.states.ids())
      add_if_dead(report.unreachable_states, machine.states[state].where,
                  [&] { return fmt::format("{}.{}", machine.name, model_.state_name(machine, state)); });
  for (const auto& machine : machines)
    for (const auto move : machine.moves.ids())
      add_if_dead(report.dead_transitions, machine.transitions[machine.moves[move].transition].where,
                  [&] { return fmt::format("{}: {}", machine.name, move_text(model_, machine, move)); });
}

void SectionCheck::measure_risky_stay() {
  auto& stay = report.risky_stay;
  stay.bound = RiskyStay::Bound::NotAsked;
  if (part.section.subsets == SubsetDuty::None) return;
  stay = longest_risky_stay(search->encoding(), search->exploration());
  if (stay.bound == RiskyStay::Bound::None) confirm_endless_stay(model_, stay.endless);
  if (stay.bound == RiskyStay::Bound::Unknown) stay = settle_risky_stay(context_, model_, stay.cycles, outlook);
  if (stay.bound == RiskyStay::Bound::Unknown) note_doubt(stay.explanation);
  if (stay.bound != RiskyStay::Bound::None) return;
  if (const auto run = on_whole(stay.endless))
    report.endless_stay = show(Interpreter(whole_), *run);
  else
    stay = {.explanation = std::string(not_lifted)};
}

} // namespace trapline

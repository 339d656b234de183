#include "search/target_search.hpp"

#include "search/claim_search.hpp"
#include "search/routing.hpp"
#include "support/parallel.hpp"
#include "transform/error_sites.hpp"

#include <fmt/format.h>

namespace trapline {

TargetSearch::TargetSearch(const SearchContext& context, const Model& model, std::vector<Target> targets,
                           std::vector<ExprId> more_probes)
    : context_(context), model_(model), targets_(std::move(targets)), findings_(targets_.size()),
      may_go_wrong_(!error_sites(model).empty()) {
  auto probes = std::move(more_probes);
  std::map<std::size_t, Monitor> monitors;
  for (std::size_t target = 0; target < targets_.size(); ++target) {
    const auto* const formula = std::get_if<ExprId>(&targets_[target]);
    if (formula == nullptr) continue;
    if (const auto condition = awaited_condition(model.expressions, *formula)) {
      probes.push_back(*condition);
    } else if (auto monitor = try_monitor(target)) {
      probes.insert(probes.end(), monitor->atoms.begin(), monitor->atoms.end());
      monitors.emplace(target, std::move(*monitor));
    }
  }
  encoding_ = std::make_unique<Encoding>(model, std::move(probes), context.settings.reduce);
  cycle_targets_ = std::make_unique<CycleTargets>(*encoding_, targets_);
  for (auto& [target, monitor] : monitors) monitors_.emplace(target, BoundMonitor(std::move(monitor), *encoding_));
  exploration_ = std::make_unique<Exploration>(*encoding_);
}

void TargetSearch::prepare(SearchPlan plan, SharedCompiler& compiler) {
  plan_ = std::move(plan);
  verifier_ = compiler.add(*encoding_, plan_.steering, plan_.free_timers);
}

void TargetSearch::run(SearchPlan plan) {
  SharedCompiler compiler(context_);
  prepare(std::move(plan), compiler);
  run();
}

void TargetSearch::run() {
  std::vector<std::size_t> open;
  for (std::size_t target = 0; target < targets_.size(); ++target)
    if (is_open(target)) open.push_back(target);
  search_cycles(open);
  if (goes_beyond_the_graph()) {
    search_sequences(open);
    search_endless_runs(open);
  }
  for (const auto target : open)
    if (!plan_.abstraction.empty() && findings_[target].answer == Answer::Found) findings_[target] = {};
}

bool TargetSearch::is_open(std::size_t target) const {
  return findings_[target].answer != Answer::Absent && findings_[target].run().cycles.empty();
}

/// A model that was too large alone is too large with a formula's automaton, so only a last attempt tries that.
bool TargetSearch::goes_beyond_the_graph() const { return exploration_->is_complete || !plan_.most_cycles; }

std::optional<Monitor> TargetSearch::try_monitor(std::size_t target) {
  context_.control.throw_if_stopped();
  try {
    return build_monitor(model_.expressions, std::get<ExprId>(targets_[target]));
  } catch (const FormulaTooComplex& error) {
    findings_[target].explanation = error.what();
    return std::nullopt;
  }
}

std::size_t TargetSearch::add(ExprId formula) {
  const auto target = targets_.size();
  targets_.emplace_back(formula);
  findings_.emplace_back();
  cycle_targets_ = std::make_unique<CycleTargets>(*encoding_, targets_);
  if (auto monitor = try_monitor(target)) {
    monitors_.emplace(target, BoundMonitor(std::move(*monitor), *encoding_));
    if (exploration_->is_complete) search_sequences({target});
  }
  return target;
}

const BoundMonitor* TargetSearch::monitor(std::size_t target) const {
  const auto found = monitors_.find(target);
  return found == monitors_.end() ? nullptr : &found->second;
}

void TargetSearch::search_cycles(const std::vector<std::size_t>& open) {
  std::vector<bool> is_awaited(targets_.size());
  for (const auto target : open) is_awaited[target] = cycle_targets_->covers(target);
  const bool needs_proof = plan_.thoroughness == Thoroughness::Everything ||
                           (plan_.thoroughness == Thoroughness::UnlessErrorFree && may_go_wrong_);
  // Sequences are found on a guided search's graph, and an exhaustive one sizes their own searches.
  const bool needs_graph = plan_.most_cycles && std::ranges::any_of(open, [&](std::size_t target) {
                             return !is_awaited[target] && target < plan_.awaited_targets;
                           });
  auto needed = is_awaited;
  for (auto target = plan_.awaited_targets; target < needed.size(); ++target) needed[target] = false;
  const auto new_sufficiency = [&]() -> Sufficiency {
    return [&, awaited = needed, missing = std::ranges::count(needed, true)](Row label) mutable {
      cycle_targets_->for_each_met(label, [&](std::size_t target) {
        if (awaited[target]) --missing;
        awaited[target] = false;
      });
      return needs_proof || needs_graph ? std::nullopt : std::optional(static_cast<std::size_t>(missing));
    };
  };
  context_.control.progress("compiling the search");
  exploration_.reset();
  exploration_ = std::make_unique<Exploration>(explore(context_, *encoding_, verifier_, plan_, new_sufficiency));

  for (const auto target : open)
    findings_[target] = {is_awaited[target] && exploration_->is_complete ? Answer::Absent : Answer::Unknown,
                         {},
                         exploration_->explanation};
  for (std::size_t label = 0; label < graph().labels.size(); ++label)
    cycle_targets_->for_each_met(graph().labels[static_cast<LabelId>(label)], [&](std::size_t target) {
      if (is_awaited[target]) findings_[target] = {Answer::Found};
    });
}

/// A whole graph has every run, and walking it is far quicker than computing its cycles again for each monitor.
std::vector<std::size_t> TargetSearch::follow_on_graph(const std::vector<std::size_t>& targets) {
  parallel_for(targets.size(), context_.settings.jobs, [&](std::size_t index) {
    context_.control.progress(fmt::format("checking requirements and sequences: {} of {}", index, targets.size()));
    auto& finding = findings_[targets[index]];
    finding = {Answer::Unknown, {}, std::string(time_limit_reason)};
    if (Clock::now() >= context_.deadline) return;
    const auto [route, searched_all] = route_to_acceptance(graph(), *monitor(targets[index]), {}, context_.control);
    if (route)
      finding = {Answer::Found, graph().trace_of(*route)};
    else if (searched_all)
      finding = {Answer::Absent, {}, "this formula's monitor on the graph of " + exploration_->explanation};
  });
  std::vector<std::size_t> left;
  std::ranges::copy_if(targets, std::back_inserter(left),
                       [&](std::size_t target) { return findings_[target].answer == Answer::Unknown; });
  return left;
}

void TargetSearch::search_sequences(std::vector<std::size_t> targets) {
  std::erase_if(targets, [&](std::size_t target) { return monitor(target) == nullptr; });
  if (exploration_->is_complete && context_.settings.reduce) targets = follow_on_graph(targets);
  std::vector<const BoundMonitor*> monitors;
  monitors.reserve(targets.size());
  for (const auto target : targets) monitors.push_back(monitor(target));
  auto findings = find_accepted_runs(context_, *encoding_, verifier_, plan_, *exploration_, monitors);
  for (std::size_t i = 0; i < targets.size(); ++i) findings_[targets[i]] = std::move(findings[i]);
}

/// A monitor sees only what finitely many cycles show, and a formula may be too complex for one.
void TargetSearch::search_endless_runs(std::vector<std::size_t> targets) {
  std::erase_if(targets, [&](std::size_t target) {
    return cycle_targets_->covers(target) || findings_[target].answer == Answer::Found ||
           (monitor(target) != nullptr &&
            is_finitely_decided(model_.expressions, std::get<ExprId>(targets_[target]), true));
  });
  if (targets.empty()) return;
  auto model = model_;
  const auto is_real = timers_run_out(model, *encoding_, plan_.free_timers);
  std::vector<ExprId> formulas;
  formulas.reserve(targets.size());
  for (const auto target : targets)
    formulas.push_back(model.expressions.both(std::get<ExprId>(targets_[target]), is_real));
  auto findings = find_satisfying_runs(context_, model, formulas, plan_);
  for (std::size_t i = 0; i < targets.size(); ++i) findings_[targets[i]] = std::move(findings[i]);
}

} // namespace trapline

#include "pipeline/section_runner.hpp"

#include "support/parallel.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

template <class Item>
void append(std::vector<Item>& items, std::vector<Item>& more) {
  std::ranges::move(more, std::back_inserter(items));
}

auto place_of(const Location& where) { return std::tuple(where.file, where.line, where.column); }

/// Sections overlap, so several may meet one error.
void add_errors(std::vector<ModelError>& errors, std::vector<ModelError>& more) {
  const auto earlier = static_cast<std::ptrdiff_t>(errors.size());
  for (auto& error : more) {
    const auto same = std::ranges::find(errors.begin(), errors.begin() + earlier, place_of(error.mishap.where),
                                        [](const ModelError& each) { return place_of(each.mishap.where); });
    if (same == errors.begin() + earlier)
      errors.push_back(std::move(error));
    else if (error.trace.cycles.size() < same->trace.cycles.size())
      *same = std::move(error);
  }
}

void add_part(CheckReport& report, CheckReport& part) {
  for (auto& judged : part.requirements) {
    auto& result =
        *std::ranges::lower_bound(report.requirements, judged.requirement, {}, &RequirementResult::requirement);
    result.verdict = judged.verdict;
    result.explanation = judged.verdict == Verdict::Vacuous ? result.property.vacuity : std::move(judged.explanation);
    result.trace = std::move(judged.trace);
  }
  add_errors(report.errors, part.errors);
  append(report.unreachable_states, part.unreachable_states);
  append(report.dead_transitions, part.dead_transitions);
  if (part.risky_stay.bound != RiskyStay::Bound::NotAsked) {
    report.risky_stay = std::move(part.risky_stay);
    report.endless_stay = std::move(part.endless_stay);
  }
  report.undecided_logic += part.undecided_logic;
  report.states += part.states;
  report.is_error_free = report.is_error_free && part.is_error_free;
  report.is_complete = report.is_complete && part.is_complete;
  report.has_misfit = report.has_misfit || part.has_misfit;
  if (report.explanation.empty()) report.explanation = part.explanation;
}

/// Each section took it for granted that no run ends in an error elsewhere.
void withdraw_proofs(CheckReport& report) {
  for (auto& result : report.requirements) {
    if (result.verdict == Verdict::Violated || (result.verdict == Verdict::Unknown && report.errors.empty())) continue;
    result.verdict = Verdict::Unknown;
    result.explanation = report.errors.empty() ? "the model is not proved free of errors: " + report.explanation
                                               : "the model has an error";
  }
  if (report.errors.empty()) return;
  report.unreachable_states.clear();
  report.dead_transitions.clear();
  report.undecided_logic = 0;
  report.risky_stay = {};
  report.has_misfit = false;
}

/// The searches of a round share a compile. A graph is let go as soon as it has served.
void run_in_rounds(const SearchContext& context, std::map<std::size_t, SectionCheck>& checks,
                   const std::function<void(std::size_t, CheckReport&)>& on_report) {
  SharedCompiler first_round(context);
  std::set<std::size_t> due;
  for (auto& [index, check] : checks)
    if (check.prepare(first_round)) due.insert(index);
  while (!checks.empty()) {
    SharedCompiler next_round(context);
    for (auto next = checks.begin(); next != checks.end();) {
      auto& [index, check] = *next;
      if (due.contains(index)) check.search->run();
      if (due.contains(index) && check.prepare(next_round)) {
        ++next;
        continue;
      }
      check.conclude();
      on_report(index, check.report);
      next = checks.erase(next);
    }
  }
}

} // namespace

CheckReport check_sections(const SearchContext& context, Model& model, std::span<const Section> sections,
                           const CheckOptions& options, const UserFactory& make_user) {
  CheckReport report{.slices = sections.size()};
  for (std::size_t index = 0; index < model.requirements.size(); ++index)
    if (model.requirements[index].sil.value_or(0) >= options.min_sil)
      report.requirements.push_back({index, instantiate(model, model.requirements[index])});
  report.requirements_left_out = model.requirements.size() - report.requirements.size();
  if (const auto error = Interpreter(model).initial_error()) {
    report.errors.push_back({{error->message + ", before cycle 1", error->where}});
    withdraw_proofs(report);
    return report;
  }

  std::vector<CheckReport> parts(sections.size());
  const auto batches = batches_for(sections.size(), context.settings.jobs);
  const auto share = context.shared_by(batches.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(batches.size(), context.settings.jobs, [&](std::size_t batch) {
    std::map<std::size_t, SectionCheck> checks;
    for (auto index = batches[batch].first; index < batches[batch].end; ++index)
      checks.try_emplace(index, share, model, sections[index], sections.size(), options,
                         make_user ? make_user(index) : nullptr);
    run_in_rounds(share, checks, [&](std::size_t index, CheckReport& part) {
      parts[index] = std::move(part);
      if (sections.size() > 1)
        context.control.progress(fmt::format("searching slices: {} of {}", ++done, sections.size()));
    });
  });

  report.risky_stay.bound = RiskyStay::Bound::NotAsked;
  report.is_error_free = report.is_complete = true;
  for (auto& part : parts) add_part(report, part);
  if (!report.is_error_free) withdraw_proofs(report);
  return report;
}

} // namespace trapline

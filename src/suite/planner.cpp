#include "suite/planner.hpp"
#include "search/pending_leaps.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

constexpr std::size_t near = 12;
constexpr std::size_t long_way = 80;
constexpr int most_failures = 12;
constexpr int most_far_failures = 3;

} // namespace

Planner::Planner(const TargetSearch& search, const Trials& trials, Walker& walker, const PlanOptions& options,
                 const Control& control)
    : search_(search), graph_(search.graph()), trials_(trials), walker_(walker), options_(options), control_(control),
      random_(search.encoding().model, options.seed), usable_(graph_.labels.size()),
      is_usable_([this](const Edge& edge) { return usable_[edge.label]; }), spent_(graph_.labels.size()),
      cued_(graph_.labels.size()), ever_cued_(trials.all().size()), efforts_(trials.all().size()),
      exhausted_(graph_.nodes.size()), steps_(graph_.nodes.size()), visits_(graph_.nodes.size()) {
  const auto idling = search.encoding().probe_index(options.idling);
  for (const auto label : usable_.ids()) {
    usable_[label] = !search.encoding().probe_in(graph_.labels[label], idling);
    trials.add_cued(graph_.labels[label], cued_[label]);
    for (const auto trial : cued_[label]) ever_cued_[trial] = true;
  }
  if (!trials.all().empty()) propagator_.emplace(search.encoding(), graph_, trials.laboratory(), is_usable_);
  for (const auto id : trials.all().ids()) {
    ever_cued_[id] = ever_cued_[trials.of_mistake(trials.all()[id].mistake)];
    if (trials.all()[id].situation != nullptr && ever_cued_[id]) survey_situation(id);
  }
  Indexed<NodeId, const Edge*> last_arrival(graph_.nodes.size());
  for (const auto& edge : graph_.edges()) {
    auto& last = last_arrival[edge.target];
    if (usable_[edge.label] && edge.source != edge.target && (last == nullptr || last->source != edge.source))
      steps_[edge.source].push_back(last = &edge);
  }
}

std::vector<Trace> Planner::plan() {
  std::vector<Trace> tests;
  for (;; ++tests_) {
    while (walker_.node()) {
      control_.progress(fmt::format("chaining goals into tests: {} so far", count_of(cycles_, "cycle")));
      is_late_ = Clock::now() >= options_.deadline;
      show_departed(long_way);
      if (go_to_nearest(near) || show_departed(SIZE_MAX)) continue;
      if (is_good_place_to_stop()) break;
      const bool went_on = use_head_start() || pursue_a_target() || pursue_a_situation(GoalKind::Timers) ||
                           go_to_nearest(SIZE_MAX) || pursue_a_situation(GoalKind::History);
      if (!went_on) break;
    }
    if (walker_.test().cycles.empty()) return tests;
    tests.push_back(walker_.finish_test());
  }
}

/// One endless test would hide all failures behind its first, and be lost whole when the model changes. So a test that
/// has grown long ends where starting again costs next to nothing.
bool Planner::is_good_place_to_stop() const {
  constexpr std::size_t cheap_restart = 3;
  return !trials_.all().empty() && walker_.test().cycles.size() >= long_test_ &&
         graph_.distance(walker_.node().value_or(initial_node)) <= cheap_restart;
}

void Planner::give_up(TrialId trial) { efforts_[trial].failures = most_failures; }

bool Planner::is_pursued(TrialId trial) const {
  return !is_late_ && !walker_.watch().is_shown(trial) && efforts_[trial].failures < most_failures;
}

bool Planner::meets_open_target(LabelId label) const {
  bool meets = false;
  search_.cycle_targets().for_each_met(graph_.labels[label],
                                       [&](std::size_t target) { meets = meets || walker_.is_open(target); });
  return meets;
}

bool Planner::is_wanted(LabelId label) {
  if (spent_[label] || !usable_[label]) return false;
  std::erase_if(cued_[label], [&](TrialId trial) { return !is_pursued(trial); });
  spent_[label] = cued_[label].empty() && !meets_open_target(label);
  return !spent_[label];
}

void Planner::follow(const Route& route, bool restless) {
  const auto& encoding = search_.encoding();
  for (const auto& edge : route) {
    cycles_ += edge.cycles;
    // Any value of its class would do, and one far from the limits may show what they do not.
    auto inputs = graph_.inputs_of(edge.inputs);
    const auto which = random_.below(2 * inputs.size() + 1);
    if (restless && edge.cycles == 1 && which < inputs.size() && walker_.watch().departed().empty()) {
      const auto& input = encoding.model.variables[encoding.model.inputs[which]];
      inputs[which] =
          input.range.low + static_cast<Value>(random_.below(static_cast<std::uint64_t>(input.range.size())));
      if (&edge != &route.back() && input.type == integer_type && walker_.try_instead(edge, inputs)) continue;
    }
    walker_.take(edge);
  }
}

/// One that changes no machine's state if there is one, since coming back for it would cost more. Then the one with
/// the most to show.
const Edge* Planner::best_edge_of(NodeId node) {
  if (exhausted_[node]) return nullptr;
  const Edge* best = nullptr;
  std::tuple<bool, std::size_t, std::uint64_t> best_score;
  for (const auto& edge : graph_.leaving(node)) {
    // What a leap shows, a single cycle at its end shows too.
    if (edge.cycles > 1 || !is_wanted(edge.label)) continue;
    const bool stays = search_.encoding().changes_no_state(graph_.labels[edge.label]);
    const std::tuple score{stays, cued_[edge.label].size(), random_.below(1U << 20U)};
    if (best == nullptr || score > best_score) std::tie(best, best_score) = std::tuple(&edge, score);
  }
  exhausted_[node] = best == nullptr;
  return best;
}

Route Planner::way_to(NodeId node) {
  Route way;
  for (; visits_[node].arrival != nullptr; node = way.back().source) {
    auto& step = way.emplace_back(*visits_[node].arrival);
    std::uint64_t alternatives = 0;
    for (const auto& other : graph_.leaving(step.source))
      if (other.target == node && other.cycles == step.cycles && usable_[other.label] &&
          random_.below(++alternatives) == 0)
        step = other;
  }
  std::ranges::reverse(way);
  return way;
}

bool Planner::go_to_nearest(std::size_t most_cycles, std::size_t least_saving) {
  std::vector queue{walker_.node().value_or(initial_node)};
  visits_[queue[0]] = {++searches_};
  const auto arrive = [&](std::size_t length, const Edge* step) {
    if (visits_[step->target].search == searches_) return;
    visits_[queue.emplace_back(step->target)] = {searches_, step, length};
  };
  PendingLeaps<const Edge*> leaps;
  for (std::size_t at = 0;; ++at) {
    leaps.land_due([&] { return at < queue.size() ? visits_[queue[at]].length : SIZE_MAX; }, arrive);
    if (at == queue.size() || visits_[queue[at]].length >= std::min(most_cycles, room())) return false;
    const auto node = queue[at];
    const bool saves_enough = least_saving == 0 || graph_.distance(node) >= visits_[node].length + least_saving;
    while (const auto* const edge = saves_enough ? best_edge_of(node) : nullptr) {
      control_.throw_if_stopped();
      const auto attempt = try_edge(way_to(node), *edge);
      if (attempt != Attempt::Failed) return attempt == Attempt::Done;
    }
    const auto& steps = steps_[node];
    for (std::size_t i = 0, offset = random_.below(steps.size() + 1); i < steps.size(); ++i) {
      const auto* const step = steps[(i + offset) % steps.size()];
      if (step->cycles > 1)
        leaps.add(visits_[node].length + step->cycles, step);
      else
        arrive(visits_[node].length + 1, step);
    }
  }
}

/// Unless it is done, the trials that were tried no longer count for the edge's label.
Planner::Attempt Planner::try_edge(Route way, const Edge& edge) {
  way.push_back(edge);
  if (meets_open_target(edge.label)) {
    follow(way, true);
    return Attempt::Done;
  }
  const auto before_last = before_last_of(way);
  for (auto& cued = cued_[edge.label]; !cued.empty(); cued.pop_back()) {
    const auto trial = cued.back();
    if (is_waiting(trial)) continue;
    const auto route = with_tail(trial, way, before_last);
    if (route && cycles_in(*route) > room() && !walker_.test().cycles.empty()) return Attempt::NoRoom;
    if (route && cycles_in(*route) <= room()) {
      follow(way, !trials_.all()[trial].starts_at_reset);
      // One long tail may serve many mutants, so the first time it waits until what is near has been done.
      if (cycles_in(*route) - cycles_in(way) <= long_way || efforts_[trial].failures > 0 ||
          trials_.laboratory().has_own_past(trials_.all()[trial].mutant))
        follow({route->begin() + std::ssize(way), route->end()}, false);
      else
        efforts_[trial].has_long_tail = true;
      // Otherwise, or if the way there has changed the mutant, it may need another try.
      if (!walker_.watch().is_shown(trial)) efforts_[trial].failures += 2;
      return Attempt::Done;
    }
    ++efforts_[trial].failures;
  }
  return Attempt::Failed;
}

Snapshot Planner::before_last_of(const Route& way) const { return before_last_of(way, std::nullopt, walker_.now()); }

Snapshot Planner::before_last_of(const Route& way, std::optional<MutantId> mutant, Snapshot snapshot) const {
  for (const auto& edge : way)
    trials_.laboratory().hold(mutant, snapshot, graph_.inputs_of(edge.inputs),
                              edge.cycles - (&edge == &way.back() ? 1 : 0));
  return snapshot;
}

std::optional<Route> Planner::with_tail(TrialId trial, Route way, const Snapshot& before_last) {
  auto& laboratory = trials_.laboratory();
  Propagator::Start start{trials_.all()[trial].mutant, way.back().target, before_last, before_last};
  const auto& departed = walker_.watch().departed();
  if (const auto running = departed.find(trial); running != departed.end() && laboratory.has_own_past(start.mutant))
    start.departed = before_last_of(way, start.mutant, running->second);
  const auto inputs = graph_.inputs_of(way.back().inputs);
  laboratory.step(start.model, inputs);
  laboratory.step(start.mutant, start.departed, inputs);
  if (laboratory.outputs_differ(start.model, start.departed)) return way;
  const auto tail = propagate(trial, start);
  if (tail) way.insert(way.end(), tail->begin(), tail->end());
  return tail ? std::optional(std::move(way)) : std::nullopt;
}

std::optional<Route> Planner::propagate(TrialId trial, const Propagator::Start& start) {
  if (!propagator_ || trials_.laboratory().essence(start.model) == trials_.laboratory().essence(start.departed))
    return std::nullopt;
  is_late_ = Clock::now() >= options_.deadline;
  if (is_late_) return std::nullopt;
  auto tail = propagator_->nearby(start);
  if (tail || efforts_[trial].far_failures == most_far_failures) return tail;
  tail = propagator_->far(start);
  if (!tail) ++efforts_[trial].far_failures;
  return tail;
}

bool Planner::is_waiting(TrialId trial) const {
  return walker_.watch().departed().contains(trial) &&
         !trials_.laboratory().has_own_past(trials_.all()[trial].mutant) && efforts_[trial].has_long_tail;
}

/// Going elsewhere first might bring a mutant back in line unseen. True if the test has grown.
bool Planner::show_departed(std::size_t longest_tail) {
  const auto& departed = walker_.watch().departed();
  const auto cycles_before = cycles_;
  for (auto next = departed.begin();
       next != departed.end() && (longest_tail != SIZE_MAX || cycles_ == cycles_before);) {
    const auto trial = next->first;
    const auto mutant = trials_.all()[trial].mutant;
    auto& effort = efforts_[trial];
    // One that has its own past is always there, and waits for a cue.
    const bool is_due = is_pursued(trial) && (!trials_.laboratory().has_own_past(mutant) || !ever_cued_[trial]) &&
                        effort.has_long_tail == (longest_tail == SIZE_MAX);
    if (is_due) {
      const auto tail = propagate(trial, {mutant, walker_.node().value_or(initial_node), walker_.now(), next->second});
      effort.has_long_tail = tail && cycles_in(*tail) > std::min(longest_tail, room());
      if (!tail) ++effort.failures;
      if (tail && !effort.has_long_tail) follow(*tail, false);
    }
    next = departed.upper_bound(trial);
  }
  return cycles_ > cycles_before;
}

std::vector<Word> Planner::setting_of(NodeId node, bool states_only) const {
  const auto& encoding = search_.encoding();
  std::vector<Word> setting;
  for (std::size_t i = 0; i < encoding.kept.size(); ++i)
    if (const auto role = encoding.model.variables[encoding.kept[i]].role;
        states_only ? role == Role::State : role != Role::Elapsed)
      setting.push_back(graph_.nodes[node][i]);
  return setting;
}

/// Far from reset, the goals that lie further on the same way come first.
bool Planner::use_head_start() {
  const auto node = walker_.node().value_or(initial_node);
  if (graph_.distance(node) < long_way) return false;
  const auto here = setting_of(node, true);
  const auto goes_on_from_here = [&](TrialId trial) {
    const auto& effort = efforts_[trial];
    return effort.length_from_reset > long_way && effort.states_on_the_way.contains(here) &&
           insist_on_situation(trial, effort.length_from_reset - long_way);
  };
  return std::ranges::any_of(situations_, goes_on_from_here) || go_to_nearest(SIZE_MAX, long_way);
}

RouteResult Planner::route_from(RouteRequest request, const BoundMonitor& monitor) const {
  request.most_visits = most_visits_for(search_.exploration());
  return route_to_acceptance(graph_, monitor, request, control_);
}

bool Planner::pursue_a_target() {
  std::optional<Route> route;
  const auto& sequences = walker_.sequences();
  for (auto next = sequences.begin(); !route && next != sequences.end(); ++next) {
    const auto [target, state] = *next;
    const auto postponed = postponed_targets_.find(target);
    if (state == Monitor::State::Dead || (postponed != postponed_targets_.end() && postponed->second >= tests_))
      continue;
    const RouteRequest request{.from = walker_.node().value_or(initial_node),
                               .state = state,
                               .most_cycles = room(),
                               .is_usable = is_usable_,
                               .seed = random_.below(UINT32_MAX),
                               .restless = !trials_.all().empty()};
    route = route_from(request, *search_.monitor(target)).route;
    // What cannot be reached from reset cannot be reached at all.
    if (!route) postponed_targets_[target] = walker_.test().cycles.empty() ? SIZE_MAX : tests_;
  }
  if (route) follow(*route, true);
  return route.has_value();
}

void Planner::survey_situation(TrialId trial) {
  if (Clock::now() >= options_.deadline) return;
  auto& effort = efforts_[trial];
  const auto [route, searched_all] = route_from({}, *trials_.all()[trial].situation);
  effort.is_impossible = searched_all && search_.exploration().is_complete;
  if (!route) return;
  effort.length_from_reset = cycles_in(*route);
  for (const auto& edge : *route) effort.states_on_the_way.insert(setting_of(edge.source, true));
  situations_.push_back(trial);
}

bool Planner::pursue_a_situation(GoalKind kind) {
  std::erase_if(situations_, [&](TrialId trial) { return !is_pursued(trial); });
  // One that is under way costs less than one that is not.
  for (const bool under_way : {true, false}) {
    for (const auto trial : situations_) {
      if (trials_.all()[trial].kind != kind || efforts_[trial].postponed_in_test == tests_ ||
          (walker_.watch().situation_state(trial) != Monitor::State::Start) != under_way)
        continue;
      if (insist_on_situation(trial, SIZE_MAX)) return true;
      efforts_[trial].postponed_in_test = tests_;
    }
  }
  return false;
}

bool Planner::insist_on_situation(TrialId trial, std::size_t most_cycles) {
  auto attempt = Attempt::Failed;
  while (attempt == Attempt::Failed && is_pursued(trial)) attempt = pursue_situation(trial, most_cycles);
  return attempt == Attempt::Done;
}

Planner::Attempt Planner::pursue_situation(TrialId id, std::size_t most_cycles) {
  const auto& trial = trials_.all()[id];
  auto& effort = efforts_[id];
  const bool at_reset = walker_.test().cycles.empty();
  // Whether a mistake shows depends first on the setting in which it is made, and then on the very cycle.
  const auto is_untried = [&](const Edge& edge) {
    return !effort.failed_endings.contains(edge.label) &&
           (effort.failed_settings.empty() || !effort.failed_settings.contains(setting_of(edge.target)));
  };
  const auto way = route_from({walker_.node().value_or(initial_node), walker_.watch().situation_state(id),
                               std::min(room(), most_cycles), is_usable_, is_untried, random_.below(UINT32_MAX),
                               !trial.needs_steady_inputs},
                              *trial.situation)
                       .route;
  if (!way && at_reset && !effort.failed_settings.empty()) {
    effort.failed_settings.clear();
    return Attempt::Failed;
  }
  if (!way) return Attempt::NoRoom;
  auto route = with_tail(id, *way, before_last_of(*way));
  // A long stay is worth having even if the state cannot be told from another afterwards.
  if (!route && trial.needs_steady_inputs && effort.failures == most_failures - 1) route = way;
  if (route && cycles_in(*route) > room() && !at_reset) return Attempt::NoRoom;
  ++effort.failures;
  if (!route || cycles_in(*route) > room()) {
    effort.failed_endings.insert(way->back().label);
    effort.failed_settings.insert(setting_of(way->back().target));
    return Attempt::Failed;
  }
  follow(*way, !trial.needs_steady_inputs);
  follow({route->begin() + std::ssize(*way), route->end()}, false);
  return Attempt::Done;
}

} // namespace trapline

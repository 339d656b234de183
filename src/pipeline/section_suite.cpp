#include "pipeline/section_suite.hpp"

#include "analysis/difference.hpp"
#include "analysis/inquiry.hpp"
#include "pipeline/goal_set.hpp"
#include "pipeline/leftovers.hpp"
#include "suite/counterexample.hpp"
#include "suite/shortest_tour.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

class SuiteMaker {
public:
  SuiteMaker(SectionCheck& check, MistakeBook& book, const Situations& situations, const SuiteOrder& order)
      : model_(book.model), check_(check), search_(*check.search), book_(book), order_(order), options_(order.options),
        control_(search_.context().control), stay_goal_(wanted_stay_goal()), wanted_(choose()),
        replayer_(check.make_replayer()), trials_(book, situations, search_.encoding()),
        writer_(search_, replayer_, trials_), leftovers_(check, book, trials_, writer_, options_.max_length) {}

  SectionSuite make() {
    SectionSuite suite;
    if (const auto& slice = check_.part.slice) {
      suite.input_places = places_in(*slice, model_.inputs, order_.whole.inputs);
      suite.output_places = places_in(*slice, model_.outputs, order_.whole.outputs);
    }
    for (const auto& trace : order_.given) {
      control_.progress("replaying the tests");
      writer_.add(given_.emplace_back(check_.part.slice ? projected(trace, suite.input_places) : trace));
    }
    if (given_.empty() && book_.goals.empty() && options_.max_length == SIZE_MAX) add_shortest_tour();
    plan_the_rest();
    for (const auto& wanted : wanted_) add_own_test(wanted);
    for (const auto& wanted : wanted_) suite.goals.push_back(record(wanted));
    for (std::size_t goal = 0; goal < book_.goals.size(); ++goal) add_observed(goal, suite);
    suite.tests = writer_.take_tests();
    suite.tests.erase(suite.tests.begin(), suite.tests.begin() + std::ssize(given_));
    return suite;
  }

private:
  struct Wanted {
    Goal* goal;
    std::size_t target;
  };

  const RiskyStay& stay() const { return check_.report.risky_stay; }
  bool is_stay(const Wanted& wanted) const { return stay_goal_ && wanted.goal == &*stay_goal_; }

  std::optional<Goal> wanted_stay_goal() const {
    if (!order_.kinds.contains(GoalKind::Subsets) || check_.part.section.subsets != SubsetDuty::All ||
        !order_.wants(std::string(risky_stay_id)))
      return std::nullopt;
    if (stay().bound == RiskyStay::Bound::None) return risky_stay_goal(model_, std::nullopt);
    return risky_stay_goal(model_, std::max<Value>(stay().cycles, stay().bound == RiskyStay::Bound::Unknown ? 1 : 0));
  }

  std::vector<Wanted> choose() {
    std::vector<Wanted> wanted;
    for (std::size_t target = 0; target < check_.goals.size(); ++target)
      if (auto& goal = check_.goals[target]; order_.kinds.contains(goal.kind) && order_.wants(goal.id))
        wanted.push_back({&goal, target});
    if (stay_goal_) wanted.push_back({&*stay_goal_, search_.add(std::get<ExprId>(stay_goal_->target))});
    std::ranges::stable_sort(wanted, {}, [](const Wanted& each) { return each.goal->kind; });
    return wanted;
  }

  std::vector<bool> open_targets() const {
    std::vector<bool> open(search_.targets().size());
    for (const auto& wanted : wanted_)
      open[wanted.target] = !writer_.credit(wanted.target) && search_.finding(wanted.target).answer != Answer::Absent;
    return open;
  }

  /// Where all that is wanted is states and transitions, and each transition has one place in the graph.
  void add_shortest_tour() {
    const auto is_transition = [](const Wanted& wanted) { return wanted.goal->kind == GoalKind::Transitions; };
    if (wanted_.empty() || wanted_[0].goal->kind < GoalKind::States || !is_transition(wanted_.back())) return;
    if (search_.plan().steering == Steering::Guided) return;
    const auto open = open_targets();
    const auto& graph = search_.graph();
    const auto is_usable = [&, idling = search_.encoding().probe_index(model_.idling())](const Edge& edge) {
      return !search_.encoding().probe_in(graph.labels[edge.label], idling);
    };
    std::vector<const Edge*> places(search_.targets().size());
    std::vector<Edge> required;
    bool is_enumerated = true;
    for (const auto& edge : graph.edges()) {
      if (!is_usable(edge)) continue;
      bool is_first = false;
      search_.cycle_targets().for_each_met(graph.labels[edge.label], [&](std::size_t target) {
        if (!open[target] || check_.goals[target].kind != GoalKind::Transitions) return;
        if (places[target] == nullptr) std::tie(places[target], is_first) = std::pair(&edge, true);
        is_enumerated = is_enumerated && places[target]->source == edge.source && places[target]->target == edge.target;
      });
      if (!is_enumerated) return;
      if (is_first) required.push_back(edge);
    }
    for (const auto& route : shortest_tour(graph, required, is_usable)) {
      control_.progress("replaying the tests");
      writer_.add(route);
    }
  }

  void plan_the_rest() {
    const auto open = open_targets();
    if (book_.goals.empty() && std::ranges::count(open, true) == 0) return;
    Walker walker(search_, replayer_, trials_, open);
    const auto walk = [&](const Trace& trace) {
      for (const auto& inputs : trace.cycles) walker.take(inputs);
      return walker.finish_test();
    };
    if (!book_.goals.empty()) std::ranges::for_each(given_, walk);
    Planner planner(search_, trials_, walker,
                    {model_.idling(), options_.max_length, options_.check.seed, planning_deadline_}, control_);
    std::vector<const Mutation*> mutations;
    for (const auto& trial : trials_.all()) mutations.push_back(&book_.mistakes[trial.mistake].mutation);
    const auto is_hopeless = are_plainly_equivalent(model_, mutations);
    for (const auto trial : trials_.all().ids())
      if (is_hopeless[index_of(trial)]) planner.give_up(trial);
    for (const auto& trace : planner.plan()) writer_.add(trace);
    leftovers_.settle_all(planner);
  }

  /// The endless stay, for as long as its goal asks.
  Trace long_stay() const {
    Trace trace{stay().endless.cycles};
    const auto start = stay().endless.loop_start.value_or(0);
    const auto length = start + static_cast<std::size_t>(unbounded_stay_cycles(model_)) + 1;
    for (auto cycle = start; trace.cycles.size() < length; ++cycle) trace.cycles.push_back(trace.cycles[cycle]);
    return trace;
  }

  /// A counterexample that the planner's graph lacks becomes a test of its own.
  void add_own_test(const Wanted& wanted) {
    const auto target = wanted.target;
    if (writer_.credit(target)) return;
    if (is_stay(wanted) && search_.finding(target).answer == Answer::Unknown &&
        stay().bound != RiskyStay::Bound::Unknown)
      search_.adopt(target, stay().bound == RiskyStay::Bound::None
                                ? Finding{Answer::Found, long_stay()}
                                : settle(search_.context(), model_, std::array{std::get<ExprId>(wanted.goal->target)},
                                         {true, check_.outlook.share_of_time})[0]);
    const auto& finding = search_.finding(target);
    if (finding.run().cycles.empty()) return;
    const bool serves_as_it_is = (finding.shared_run && finding.run().cycles.size() <= options_.max_length) ||
                                 std::holds_alternative<Sighting>(wanted.goal->target);
    const auto shortened = serves_as_it_is ? std::nullopt : confirmed_run(search_, replayer_, target, control_);
    const auto& trace = shortened ? *shortened : finding.run();
    if (trace.cycles.size() <= options_.max_length && !idles(trace)) writer_.add(trace);
  }

  bool idles(const Trace& trace) const {
    if (std::ranges::none_of(model_.machines, &Machine::is_table)) return false;
    bool result = false;
    replayer_.run(trace, [&](std::size_t, const Snapshot& now) { result = result || is_idling(model_, now); });
    return result;
  }

  /// `otherwise` is the reason if the goal can be reached, and no test does.
  void fill_in(GoalRecord& record, const std::optional<TestWriter::Credit>& credit, const Finding& finding,
               std::string_view otherwise) const {
    if (credit) {
      if (finding.answer == Answer::Absent) fail_cross_check("a test does what a search proved impossible");
      record.status = GoalStatus::Covered;
      record.test = credit->test;
      record.cycle = credit->cycle;
    } else if (finding.answer != Answer::Found) {
      record.status = finding.answer == Answer::Absent ? GoalStatus::Unreachable : GoalStatus::Unknown;
      record.explanation = finding.explanation + (finding.answer == Answer::Absent ? check_.part.scope_text() : "");
    } else {
      record.explanation =
          options_.max_length == SIZE_MAX
              ? std::string(otherwise)
              : fmt::format("no test of at most {} cycles was found (--max-length)", options_.max_length);
    }
  }

  GoalRecord record(const Wanted& wanted) const {
    auto& goal = *wanted.goal;
    GoalRecord result{std::move(goal.id), std::string(name_of(goal.kind)), std::move(goal.purpose),
                      std::move(goal.requirement)};
    if (is_stay(wanted) && stay().bound == RiskyStay::Bound::Unknown) {
      result.purpose = "stay risky for as long as the model can";
      result.explanation = stay().explanation;
    } else {
      fill_in(result, writer_.credit(wanted.target), search_.finding(wanted.target),
              "it is reached only after an imported machine has stopped, where tests end");
    }
    return result;
  }

  void add_observed(std::size_t index, SectionSuite& suite) const {
    auto& goal = book_.goals[index];
    auto& result =
        suite.goals.emplace_back(GoalRecord{std::move(goal.id), std::string(name_of(goal.kind)),
                                            (goal.kind == GoalKind::Mutants ? "rule out: " : "") + goal.purpose});
    const auto* const outcome = leftovers_.outcome_of(index);
    fill_in(result, writer_.credit(trials_.of_goal(index)),
            outcome != nullptr ? outcome->finding : Finding{Answer::Found},
            Clock::now() >= planning_deadline_
                ? time_limit_reason
                : "no way was found from this situation to an output that would show the mistake");
    result.is_unobservable = result.status == GoalStatus::Unreachable && outcome->is_from_twins;
    const auto subject = check_.part.origin(book_.mistakes[goal.mistake].mutation.subject(model_));
    if (check_.part.section.partly_seen.contains(subject) &&
        (result.is_unobservable || result.status == GoalStatus::Unknown))
      suite.unseen[suite.goals.size() - 1] = subject;
  }

  Model& model_;
  SectionCheck& check_;
  TargetSearch& search_;
  MistakeBook& book_;
  const SuiteOrder& order_;
  const GenerateOptions& options_;
  const Control& control_;
  std::optional<Goal> stay_goal_;
  std::vector<Wanted> wanted_;
  Replayer replayer_;
  Trials trials_;
  TestWriter writer_;
  Leftovers leftovers_;
  Deadline planning_deadline_ = search_.context().after_share(0.8);
  std::vector<Trace> given_;
};

class OrderTaker : public SectionUser {
public:
  OrderTaker(SuiteOrder order, SectionSuite& result) : order_(std::move(order)), result_(result) {}

  Needs needs(SectionModel& part, std::span<const RequirementResult> requirements) override {
    auto& model = part.model;
    book_ = std::make_unique<MistakeBook>(model);
    if (!part.slice || !part.section.subjects.empty()) add_observed_goals(*book_, order_.kinds, order_.options.hold);
    std::erase_if(book_->goals, [&](const ObservedGoal& goal) {
      return !part.owns(book_->mistakes[goal.mistake].mutation.subject(model)) || !order_.wants(goal.id);
    });
    Needs needs{.probes = book_->finish(), .needs_graph = !book_->goals.empty()};
    situations_ = std::make_unique<Situations>(*book_);
    std::ranges::copy(situations_->atoms, std::back_inserter(needs.probes));
    if (order_.kinds.contains(GoalKind::Subsets) && part.section.subsets == SubsetDuty::All)
      needs.goals = subset_goals(model);
    for (const auto& each :
         order_.kinds.contains(GoalKind::Requirements) ? requirements : std::span<const RequirementResult>())
      std::ranges::move(requirement_goals(order_.whole.requirements[each.requirement], each.property),
                        std::back_inserter(needs.goals));
    std::erase_if(needs.goals, [&](const Goal& goal) { return !order_.wants(goal.id); });
    return needs;
  }

  void use(SectionCheck& check) override {
    if (!check.report.errors.empty() || check.report.has(Verdict::Violated) || check.report.has_misfit)
      order_.is_called_off = true;
    if (!order_.is_called_off) result_ = SuiteMaker(check, *book_, *situations_, order_).make();
  }

private:
  SuiteOrder order_;
  SectionSuite& result_;
  std::unique_ptr<MistakeBook> book_;
  std::unique_ptr<Situations> situations_;
};

} // namespace

std::unique_ptr<SectionUser> suite_maker(SuiteOrder order, SectionSuite& result) {
  return std::make_unique<OrderTaker>(std::move(order), result);
}

} // namespace trapline

#include "analysis/ladder.hpp"

#include "model/printer.hpp"
#include "search/size_causes.hpp"
#include "suite/random_runs.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <deque>

namespace trapline {
namespace {

struct Rung {
  enum class Method { Search, Induction, Unrolling };
  Method method = Method::Search;
  SearchPlan plan{};
  bool drops_ramps = false;
  Persistence persistence = Persistence::Full;
};

/// An assumption about how a wide number changes makes the search keep that number.
bool is_about_a_ramp(const Expressions& x, const Condition& assumption) {
  constexpr Value few = 24;
  return std::ranges::any_of(x.memories_in(std::array{assumption.expr}),
                             [&](ExprId id) { return x[id].op == Op::Prev && x[id].range.size() > few; });
}

std::string name_of(const Model& model, const TimerId& timer) {
  const auto* const counted = std::get_if<ExprId>(&timer);
  return counted != nullptr ? fmt::format("held({})", to_text(model, *counted))
                            : model.variables[std::get<VariableId>(timer)].name;
}

class RungPlanner {
public:
  RungPlanner(const SliceQuestion& question, const Encoding& encoding) : encoding_(encoding), model_(encoding.model) {
    has_ramps_ = question.allows_fewer_assumptions() &&
                 std::ranges::any_of(model_.assumptions,
                                     [&](const Condition& each) { return is_about_a_ramp(model_.expressions, each); });
    const auto named = model_.expressions.reachable(encoding.probes);
    for (const auto& timer : timers_of(encoding))
      if (!timer.gaps().empty()) timers_.push_back(timer.id);
    std::ranges::stable_partition(timers_, [&](const TimerId& timer) {
      return std::ranges::any_of(named, [&](ExprId id) { return concerns(id, timer); });
    });
  }

  /// Which method suits a question is hard to foresee, so each gets a brief try before any gets a long one.
  std::deque<Rung> rungs(const Outlook& outlook, bool treat_as_large) const {
    constexpr std::size_t small = 150'000;
    constexpr std::size_t medium = 1'500'000;
    constexpr std::size_t large = 4'000'000;
    constexpr double many_inputs = 500;
    using enum Rung::Method;
    const auto exact = [](std::size_t cycles) { return Rung{.plan = {.most_cycles = cycles}}; };
    const auto guided = [](std::size_t cycles) {
      return Rung{.plan = {.steering = Steering::Guided, .most_cycles = cycles}};
    };
    const auto brief = [](Rung::Method method) { return Rung{.method = method, .persistence = Persistence::Brief}; };
    std::deque<Rung> rungs;
    const auto add_if = [&](bool is_apt, std::initializer_list<Rung> more) {
      if (is_apt) rungs.insert(rungs.end(), more);
    };

    const bool has_crowd = is_crowded(encoding_);
    const bool is_large = treat_as_large || encoding_.state_bound() * encoding_.branching() > small;
    const bool is_wide =
        has_crowd || (is_large && (stores_a_wide_number(encoding_) || encoding_.branching() > many_inputs));
    const bool can_abstract = is_large && (has_ramps_ || !timers_.empty());
    const bool tries_exact = !treat_as_large && model_.machines.size() < outlook.machines_searched;
    const auto for_timers = cycles_of_two_timers(encoding_);
    add_if(is_wide && !outlook.expects_runs, {brief(Induction)});
    add_if(has_crowd, {brief(Unrolling)});
    add_if(has_crowd && outlook.expects_runs, {{Unrolling}});
    add_if(can_abstract, {abstraction({}, has_ramps_, small)});
    add_if(tries_exact && !is_wide && !can_abstract, {exact(small)});
    add_if(!has_crowd && outlook.expects_runs, {guided(small)});
    add_if(!is_wide || outlook.expects_runs, {brief(Induction)});
    add_if(!has_crowd, {brief(Unrolling)});

    add_if(can_abstract, {abstraction({}, has_ramps_, medium)});
    add_if(tries_exact && !has_crowd && for_timers <= medium, {exact(medium)});
    add_if(has_crowd && !outlook.expects_runs, {{Unrolling}});
    add_if(true, {{Induction}, guided(4 * small)});
    add_if(!has_crowd, {{Unrolling}});
    add_if(tries_exact && (has_crowd || for_timers > medium), {exact(medium)});

    // An abstraction did what no run of the model was found to do, so the next ones keep more: the nearest timers
    // first.
    constexpr std::size_t nearest = 3;
    for (std::size_t i = 0; i < std::min(timers_.size(), nearest) && (timers_.size() > 1 || has_ramps_); ++i)
      rungs.push_back(abstraction({timers_[i]}, has_ramps_, large));
    if (timers_.size() > 2) rungs.push_back(abstraction({timers_[0], timers_[1]}, has_ramps_, large));
    if (has_ramps_ && timers_.size() > 1) rungs.push_back(abstraction({timers_.begin(), timers_.end()}, true, large));
    if (has_ramps_ && !timers_.empty()) rungs.push_back(abstraction({}, false, large));
    return rungs;
  }

private:
  bool concerns(ExprId id, const TimerId& timer) const {
    const auto node = model_.expressions[id];
    if (const auto* const counted = std::get_if<ExprId>(&timer)) return id == *counted;
    const auto& variables = model_.variables;
    return node.op == Op::Read && variables[static_cast<VariableId>(node.value)].role >= Role::State &&
           variables[static_cast<VariableId>(node.value)].machine == variables[std::get<VariableId>(timer)].machine;
  }

  Rung abstraction(const std::set<TimerId>& exact, bool drops_ramps, std::size_t most_cycles) const {
    Rung rung{.plan = {.most_cycles = most_cycles}, .drops_ramps = drops_ramps};
    std::vector<std::string> names;
    for (const auto& timer : timers_)
      if (!exact.contains(timer) && rung.plan.free_timers.insert(timer).second) names.push_back(name_of(model_, timer));
    std::vector<std::string> freedoms;
    if (!names.empty()) freedoms.push_back(fmt::format("{} may take any time", list_some(names, 4)));
    if (drops_ramps) freedoms.emplace_back("inputs may change at any rate");
    rung.plan.abstraction = fmt::format(", in an abstraction in which {}", fmt::join(freedoms, " and "));
    return rung;
  }

  const Encoding& encoding_;
  const Model& model_;
  std::vector<TimerId> timers_;
  bool has_ramps_ = false;
};

/// One question on its way up.
class Climber {
public:
  Climber(SearchContext context, SliceQuestion& question) : context_(std::move(context)), question_(question) {}

  void plan(const Outlook& outlook) {
    set_up(false);
    rungs_ = RungPlanner(question_, search_->encoding()).rungs(outlook, context_.settings.treat_as_large);
  }
  void plan_last_attempt(const SearchContext& context, double share_of_time) {
    context_ = context;
    rungs_ = {{.plan = {.share_of_time = share_of_time}}};
  }

  bool has_work() const { return question_.is_open() && !rungs_.empty() && Clock::now() < context_.deadline; }

  void prepare(SharedCompiler& compiler) {
    for (; has_work() && rungs_[0].method == Rung::Method::Search; rungs_.pop_front()) {
      auto& plan = rungs_[0].plan;
      set_up(rungs_[0].drops_ramps);
      if (!is_searchable(search_->encoding()) ||
          (plan.steering == Steering::Exhaustive && !is_promising(search_->encoding(), plan)))
        continue;
      if (!formulas_.empty()) plan.thoroughness = Thoroughness::FirstRuns;
      search_->prepare(plan, compiler);
      return;
    }
  }

  void step() {
    if (!has_work()) return;
    const auto persistence = rungs_[0].persistence;
    const auto method = rungs_[0].method;
    rungs_.pop_front();
    if (method == Rung::Method::Induction) question_.try_induction(context_, persistence);
    if (method == Rung::Method::Unrolling) question_.try_unrolling(context_, persistence);
    if (method != Rung::Method::Search) return;
    search_->run();
    const Replayer replayer(search_->encoding(), formulas_);
    if (search_->exploration().is_complete) audit_with_random_runs(*search_, replayer, 1);
    question_.conclude(*search_, replayer);
    note_reason();
    // More cycles would not change what a complete search says.
    if (search_->exploration().is_complete && !search_->plan().abstraction.empty())
      std::erase_if(rungs_, [&](const Rung& rung) {
        return rung.plan.free_timers == search_->plan().free_timers && rung.drops_ramps == relaxed_.has_value() &&
               !rung.plan.abstraction.empty();
      });
    search_.reset();
  }

  void finish() {
    if (!question_.is_open()) return;
    if (causes_.empty()) {
      set_up(false);
      causes_ = size_causes(search_->encoding(), search_->graph());
    }
    if (reason_.empty())
      reason_ =
          Clock::now() >= context_.deadline ? time_limit_reason : "no search could finish, and no proof was found";
    question_.give_up(reason_ + causes_);
  }

private:
  void set_up(bool drops_ramps) {
    auto formulas = question_.formulas();
    if (search_ && !drops_ramps && !relaxed_ && formulas == formulas_) return;
    search_.reset();
    relaxed_.reset();
    if (drops_ramps) {
      auto& model = relaxed_.emplace(question_.slice.model);
      std::erase_if(model.assumptions, [&](const Condition& each) { return is_about_a_ramp(model.expressions, each); });
    }
    formulas_ = std::move(formulas);
    search_ =
        std::make_unique<TargetSearch>(context_, relaxed_ ? *relaxed_ : question_.slice.model,
                                       std::vector<Target>(formulas_.begin(), formulas_.end()), question_.probes());
  }

  void note_reason() {
    const auto& plan = search_->plan();
    if (!question_.is_open() || !plan.abstraction.empty() || plan.steering == Steering::Guided) return;
    causes_ = size_causes(search_->encoding(), search_->graph());
    if (plan.most_cycles) return;
    if (!search_->exploration().is_complete) reason_ = search_->exploration().explanation;
    for (std::size_t target = 0; target < formulas_.size(); ++target)
      if (search_->finding(target).answer == Answer::Unknown) reason_ = search_->finding(target).explanation;
  }

  SearchContext context_;
  SliceQuestion& question_;
  std::deque<Rung> rungs_;
  std::optional<Model> relaxed_;
  std::vector<ExprId> formulas_;
  std::unique_ptr<TargetSearch> search_;
  std::string reason_;
  std::string causes_;
};

/// In rounds, so that the searches of a round share a compile.
void climb_together(const SearchContext& context, const std::vector<Climber*>& climbers) {
  while (std::ranges::any_of(climbers, &Climber::has_work)) {
    SharedCompiler compiler(context);
    for (auto* const climber : climbers) climber->prepare(compiler);
    for (auto* const climber : climbers) climber->step();
  }
}

} // namespace

bool is_crowded(const Encoding& encoding) {
  constexpr std::size_t few_machines = 4;
  constexpr double most_settings = 100'000;
  constexpr double per_timer = 3;
  const auto& machines = encoding.model.machines;
  double settings = 1;
  for (const auto& machine : machines)
    settings *= static_cast<double>(machine.states.size()) * (encoding.keeps(machine.elapsed) ? per_timer : 1);
  return machines.size() > few_machines && settings > most_settings;
}

bool stores_a_wide_number(const Encoding& encoding) {
  constexpr Value wide = 1000;
  const auto& model = encoding.model;
  return std::ranges::any_of(encoding.kept,
                             [&](VariableId id) {
                               return model.variables[id].role < Role::State && model.variables[id].range.size() > wide;
                             }) ||
         std::ranges::any_of(encoding.memories, [&](ExprId id) {
           return model.expressions[id].op == Op::Prev && model.expressions[id].range.size() > wide;
         });
}

double cycles_of_two_timers(const Encoding& encoding) {
  std::vector<Value> caps{1, 1};
  for (const auto& timer : timers_of(encoding)) caps.push_back(timer.cap);
  std::ranges::sort(caps, std::greater());
  return static_cast<double>(caps[0]) * static_cast<double>(caps[1]) * encoding.branching();
}

bool is_searchable(const Encoding& encoding) {
  constexpr std::size_t most_terms = 30'000;
  constexpr std::size_t ordinary_size = 200;
  // Promela shares no subexpressions, so many probes that each read the whole model make a huge program.
  std::size_t terms = 0;
  for (const auto probe : encoding.probes)
    terms += std::max<std::size_t>(encoding.model.expressions[probe].size, ordinary_size) - ordinary_size;
  return terms <= most_terms;
}

bool is_promising(const Encoding& encoding, const SearchPlan& plan) {
  constexpr std::size_t beyond_any_memory = 500'000'000;
  double states = std::min(encoding.state_bound(), 16.0);
  for (const auto& timer : timers_of(encoding))
    if (!plan.free_timers.contains(timer.id)) states = std::max(states, static_cast<double>(timer.cap));
  return states * encoding.branching() <= static_cast<double>(plan.most_cycles.value_or(beyond_any_memory));
}

void climb(const SearchContext& context, std::span<SliceQuestion* const> questions, const Outlook& outlook) {
  const auto batches = batches_for(questions.size(), context.settings.jobs);
  const auto share = context.shared_by(batches.size());
  std::deque<Climber> climbers;
  for (auto* const question : questions) climbers.emplace_back(share, *question);
  parallel_for(batches.size(), context.settings.jobs, [&](std::size_t batch) {
    context.control.progress(
        fmt::format("proving what was not found: {} of {}", batches[batch].first, questions.size()));
    std::vector<Climber*> own;
    for (auto index = batches[batch].first; index < batches[batch].end; ++index)
      own.emplace_back(&climbers[index])->plan(outlook);
    climb_together(share, own);
  });

  // The last attempts take turns, since each may need all the memory.
  const auto open = std::ranges::count_if(questions, &SliceQuestion::is_open);
  for (std::size_t index = 0; index < questions.size(); ++index) {
    if (!questions[index]->is_open()) continue;
    auto& climber = climbers[index];
    climber.plan_last_attempt(context, outlook.share_of_time / static_cast<double>(open));
    if (outlook.share_of_time > 0) climb_together(context, {&climber});
    climber.finish();
  }
}

} // namespace trapline

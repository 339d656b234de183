#include "analysis/inquiry.hpp"

#include "search/induction.hpp"
#include "search/unrolling.hpp"
#include "suite/completion.hpp"
#include "suite/counterexample.hpp"
#include "suite/error_runs.hpp"
#include "transform/error_sites.hpp"
#include "transform/notes.hpp"

#include <deque>

namespace trapline {
namespace {

bool is_real(const TargetSearch& search) { return search.plan().abstraction.empty(); }

class FormulaQuestion : public SliceQuestion {
public:
  using SliceQuestion::SliceQuestion;

  void add(ExprId formula, Finding& finding) {
    open_.push_back({unpack_notes(slice.model, slice.translate(formula)), &finding});
  }

  bool is_open() const override { return !open_.empty(); }
  std::vector<ExprId> formulas() const override {
    std::vector<ExprId> result;
    std::ranges::transform(open_, std::back_inserter(result), &Open::formula);
    return result;
  }

  void conclude(const TargetSearch& search, const Replayer& replayer) override {
    close([&](std::size_t target) {
      search.context().control.throw_if_stopped();
      const auto run =
          is_real(search) ? confirmed_run(search, replayer, target, search.context().control) : std::nullopt;
      return run ? Finding{Answer::Found, *run} : search.finding(target);
    });
  }

  void try_induction(const SearchContext& context, Persistence persistence) override {
    const auto findings = prove_by_induction(context, slice.model, formulas(), persistence);
    close([&](std::size_t index) { return findings[index]; });
  }

  void try_unrolling(const SearchContext& context, Persistence persistence) override {
    const auto found = find_runs_by_unrolling(context, slice.model, formulas(), persistence);
    std::vector<std::shared_ptr<const Trace>> runs;
    runs.reserve(found.runs.size());
    for (const auto& run : found.runs) {
      auto own = lifted(whole, slice, run);
      runs.push_back(own ? std::make_shared<const Trace>(std::move(*own)) : nullptr);
    }
    close(
        [&](std::size_t index) {
          const auto run = found.run_of_formula[index];
          return run && runs[*run] ? Finding{.answer = Answer::Found, .shared_run = runs[*run]} : Finding{};
        },
        false);
  }

  void give_up(const std::string& reason) override {
    for (const auto& each : std::exchange(open_, {})) *each.finding = {Answer::Unknown, {}, reason};
  }

private:
  struct Open {
    ExprId formula;
    Finding* finding;
  };

  template <class FindingOf>
  void close(const FindingOf& finding_of, bool needs_lifting = true) {
    std::vector<Open> left;
    for (std::size_t index = 0; index < open_.size(); ++index) {
      auto& finding = *open_[index].finding = finding_of(index);
      if (finding.answer == Answer::Unknown) left.push_back(open_[index]);
      if (finding.answer != Answer::Found || !needs_lifting) continue;
      auto run = lifted(whole, slice, finding.trace);
      finding = run ? Finding{Answer::Found, std::move(*run)} : Finding{Answer::Unknown, {}, std::string(not_lifted)};
    }
    open_ = std::move(left);
  }

  std::vector<Open> open_;
};

class ErrorQuestion : public SliceQuestion {
public:
  ErrorQuestion(const Model& of, const Cone& cone, bool is_about_dead_ends)
      : SliceQuestion(of, cone), is_about_dead_ends_(is_about_dead_ends) {}

  ErrorVerdict verdict;

  bool is_open() const override { return is_open_; }
  bool allows_fewer_assumptions() const override { return !is_about_dead_ends_; }

  void conclude(const TargetSearch& search, const Replayer& replayer) override {
    const auto& exploration = search.exploration();
    if (is_real(search)) report(error_runs(search, replayer));
    if (exploration.is_complete && exploration.failures.empty() &&
        !(is_about_dead_ends_ && nearest_dead_end(exploration)))
      is_open_ = false;
  }
  void try_induction(const SearchContext& context, Persistence persistence) override {
    is_open_ = prove_free_of_errors(context, slice.model, persistence).answer != Answer::Absent;
  }
  void try_unrolling(const SearchContext& context, Persistence persistence) override {
    if (auto run = find_error_by_unrolling(context, slice.model, persistence)) report({std::move(*run)});
  }
  void give_up(const std::string& reason) override { verdict.doubt = reason; }

private:
  void report(const std::vector<Trace>& runs) {
    for (const auto& run : runs) {
      is_open_ = false;
      if (auto own = lifted(whole, slice, run, Ending::MayFail))
        verdict.runs.push_back(std::move(*own));
      else
        verdict.doubt = not_lifted;
    }
  }

  bool is_about_dead_ends_;
  bool is_open_ = true;
};

class StayQuestion : public SliceQuestion {
public:
  StayQuestion(const Model& of, ExprId risky, Value longest_found)
      : SliceQuestion(of, Dependencies(of).cone(variables_read(of.expressions, risky))), stay{.cycles = longest_found},
        risky_(slice.translate(risky)) {
    slice.model.subset_tests[index_of(Subset::Risky)] = risky_;
  }

  RiskyStay stay;

  bool is_open() const override { return stay.bound == RiskyStay::Bound::Unknown && stay.explanation.empty(); }
  std::vector<ExprId> probes() const override { return {risky_}; }

  void conclude(const TargetSearch& search, const Replayer& /*replayer*/) override {
    const auto found = longest_risky_stay(search.encoding(), search.exploration());
    if (is_real(search) && found.bound == RiskyStay::Bound::None) report_endless(found.endless);
    if (is_real(search)) stay.cycles = std::max(stay.cycles, found.cycles);
    if (found.bound == RiskyStay::Bound::Finite && found.cycles == stay.cycles) stay = found;
  }

  void try_induction(const SearchContext& context, Persistence persistence) override {
    // Each longer stay that is found has to be ruled out in turn.
    for (int round = 0; round < 4 && is_open(); ++round) {
      const std::array longer{longer_stay()};
      if (const auto proof = prove_by_induction(context, slice.model, longer, persistence)[0];
          proof.answer == Answer::Absent)
        stay = {RiskyStay::Bound::Finite, stay.cycles, proof.explanation};
      else if (const auto found = find_runs_by_unrolling(context, slice.model, longer, persistence);
               !found.runs.empty())
        measure(found.runs[0]);
      else
        return;
    }
  }

  void try_unrolling(const SearchContext& context, Persistence persistence) override {
    if (const auto lasso = find_endless_stay(context, slice.model, risky_, persistence)) report_endless(*lasso);
  }
  void give_up(const std::string& reason) override { stay.explanation = reason; }

private:
  ExprId longer_stay() {
    auto& x = slice.model.expressions;
    return x.make(Op::Eventually, {x.make(Op::Lasts, {risky_, x.cycles(stay.cycles + 1)})});
  }

  /// The run goes on with its last inputs for as long as the stay does, or any time limit could.
  void measure(const Trace& run) {
    const Interpreter interpreter(slice.model, {risky_});
    auto snapshot = interpreter.initial();
    Value length = 0;
    const auto end = run.cycles.size() + 4 * static_cast<std::size_t>(slice.model.longest_duration());
    for (std::size_t cycle = 0; cycle < run.cycles.size() || (length > 0 && cycle < end); ++cycle) {
      if (!interpreter.step(snapshot, run.cycles[std::min(cycle, run.cycles.size() - 1)]).succeeded()) return;
      length = snapshot.probes[0] ? length + 1 : 0;
      stay.cycles = std::max(stay.cycles, length);
    }
  }

  void report_endless(const Trace& lasso) {
    confirm_endless_stay(slice.model, lasso);
    if (auto run = lifted(whole, slice, lasso))
      stay = {RiskyStay::Bound::None, 0, "", std::move(*run)};
    else
      stay.explanation = not_lifted;
  }

  ExprId risky_;
};

/// Empty unless there are more.
std::optional<ExprId> risky_in_a_few_machines(Model& model) {
  constexpr int few = 2;
  auto risky = model.expressions.truth(false);
  int count = 0;
  for (const auto& machine : model.machines) {
    if (std::ranges::count(machine.states, Subset::Risky, &State::subset) == 0) continue;
    if (++count > 2 * few) return risky;
    for (const auto state : machine.states.ids())
      if (count <= few && machine.states[state].subset == Subset::Risky)
        risky = model.expressions.either(risky, model.has_value(machine.state, static_cast<Value>(state)));
  }
  return std::nullopt;
}

struct QueryGroup {
  const Model* model;
  Cone cone;
  std::vector<std::size_t> queries;
};

/// Queries that need the same machines, variables and inputs share a slice. So do all that each read much of a large
/// model, since finding a cone for each of them would take too long.
std::vector<QueryGroup> group_by_slice(std::span<const Query> queries) {
  constexpr std::size_t most_terms = 1000;
  std::map<const Model*, Dependencies> dependencies;
  const auto cone_of = [&](const Model& model, std::span<const ExprId> formulas) {
    return dependencies.try_emplace(&model, model).first->second.cone(variables_read(model.expressions, formulas));
  };
  std::vector<QueryGroup> groups;
  std::map<std::pair<const Model*, std::optional<Cone>>, std::size_t> places;
  for (std::size_t index = 0; index < queries.size(); ++index) {
    const auto& model = *queries[index].model;
    std::optional<Cone> key;
    if (const auto formula = queries[index].formula; model.expressions[formula].size <= most_terms)
      std::erase_if(key.emplace(cone_of(model, std::array{formula})).variables,
                    [&](VariableId id) { return model.variables[id].role == Role::Note; });
    const auto [place, added] = places.try_emplace({&model, std::move(key)}, groups.size());
    if (added) groups.push_back({&model});
    groups[place->second].queries.push_back(index);
  }
  for (auto& group : groups) {
    std::vector<ExprId> formulas;
    for (const auto index : group.queries) formulas.push_back(queries[index].formula);
    group.cone = cone_of(*group.model, formulas);
  }
  return groups;
}

template <class Questions>
void climb_all(const SearchContext& context, Questions& questions, const Outlook& outlook) {
  std::vector<SliceQuestion*> all;
  all.reserve(questions.size());
  for (auto& question : questions) all.push_back(&question);
  climb(context, all, outlook);
}

} // namespace

std::vector<Finding> settle(const SearchContext& context, std::span<const Query> queries, const Outlook& outlook) {
  std::vector<Finding> findings(queries.size());
  std::deque<FormulaQuestion> questions;
  for (const auto& group : group_by_slice(queries)) {
    auto& question = questions.emplace_back(*group.model, group.cone);
    for (const auto index : group.queries) question.add(queries[index].formula, findings[index]);
    drop_unread_notes(question.slice.model, question.formulas());
  }
  climb_all(context, questions, outlook);
  return findings;
}

std::vector<Finding> settle(const SearchContext& context, const Model& model, std::span<const ExprId> formulas,
                            const Outlook& outlook) {
  std::vector<Query> queries;
  for (const auto formula : formulas) queries.push_back({&model, formula});
  return settle(context, queries, outlook);
}

ErrorVerdict settle_errors(const SearchContext& context, const Model& model, const Outlook& outlook) {
  const Dependencies dependencies(model);
  std::map<std::pair<Cone, bool>, ErrorQuestion*> by_cone;
  std::deque<ErrorQuestion> questions;
  for (const auto& site : error_sites(model)) {
    const auto cone = site.cone(dependencies);
    auto& question = by_cone[{cone, site.assumption.has_value()}];
    if (question == nullptr) question = &questions.emplace_back(model, cone, site.assumption.has_value());
    if (site.condition) question->slice.add_watched(*site.condition);
  }
  climb_all(context, questions, outlook);
  ErrorVerdict verdict;
  for (auto& question : questions) {
    std::ranges::move(question.verdict.runs, std::back_inserter(verdict.runs));
    if (verdict.doubt.empty()) verdict.doubt = question.verdict.doubt;
  }
  return verdict;
}

RiskyStay settle_risky_stay(const SearchContext& context, Model& model, Value longest_found, const Outlook& outlook) {
  const auto ask = [&](ExprId risky, Value at_least, const Outlook& how) {
    std::array questions{StayQuestion(model, risky, at_least)};
    climb_all(context, questions, how);
    return std::move(questions[0].stay);
  };
  // Where many machines can be risky, a few can usually take turns for ever.
  if (const auto few = risky_in_a_few_machines(model))
    if (auto stay = ask(*few, 0, {.expects_runs = true, .share_of_time = 0}); stay.bound == RiskyStay::Bound::None)
      return stay;
  return ask(model.in_subset(Subset::Risky), longest_found, outlook);
}

} // namespace trapline

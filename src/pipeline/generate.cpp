#include "pipeline/generate.hpp"

#include "pipeline/describe.hpp"
#include "pipeline/goal_set.hpp"
#include "pipeline/section_runner.hpp"
#include "pipeline/section_suite.hpp"
#include "suite/complete.hpp"
#include "suite/error_runs.hpp"
#include "suite/fitting.hpp"
#include "suite/overlay.hpp"
#include "suite/test_writer.hpp"
#include "support/hash.hpp"

namespace trapline {
namespace {

/// Whole sections are shared out where there are enough of them, since each needs a search of its own.
bool is_in_shard(const Shard& shard, std::size_t section, std::size_t sections, const std::string& goal) {
  if (shard.count == 1) return true;
  if (sections >= 2 * shard.count) return section * shard.count / sections == shard.index;
  constexpr std::size_t digits = 8;
  constexpr int hexadecimal = 16;
  return std::stoul(sha256(goal).substr(0, digits), nullptr, hexadecimal) % shard.count == shard.index;
}

/// Takes in what one more section, with other outputs, says of a mistake that none has shown so far.
void add_view(GoalRecord& known, GoalRecord other) {
  const auto is_settled = [](const GoalRecord& goal) {
    return goal.status != GoalStatus::Unknown && !goal.is_unobservable;
  };
  if (is_settled(known)) return;
  if (is_settled(other) || (known.is_unobservable && other.status == GoalStatus::Unknown)) {
    known = std::move(other);
    return;
  }
  constexpr std::string_view elsewhere = "; and likewise in the slices of the other outputs that it could reach";
  if (known.is_unobservable && !known.explanation.ends_with(elsewhere)) known.explanation += elsewhere;
}

class Generator {
public:
  Generator(Model& model, const GenerateOptions& options, const Control& control)
      : model_(model), options_(options), context_(options.check.search, control),
        kinds_(kinds_for(model, options, result_.remarks)) {}

  Generation run() {
    const auto whole = as_one_section();
    const SectionNeeds needs{options_.check.min_sil, *kinds_.rbegin() >= GoalKind::Conditions,
                             kinds_.contains(GoalKind::Subsets) ? SubsetDuty::All : SubsetDuty::None,
                             options_.check.search.treat_as_large};
    if (!Interpreter(model_).initial_error()) {
      if (options_.earlier != nullptr) keep_tests_of(*options_.earlier);
      if (options_.extra_states) add_complete_suite(*options_.extra_states);
    }
    if (!try_with(options_.extra_states || !options_.check.search.reduce ? whole : plan_sections(model_, needs)))
      try_with(whole);
    return std::move(result_);
  }

private:
  void keep_tests_of(const Suite& earlier) {
    for (auto& [test, problem, checks_everything] : fit_tests(earlier, model_)) {
      if (!problem.empty()) {
        result_.extension.dropped.push_back({test.id, problem});
        continue;
      }
      result_.extension.kept.push_back(test.id);
      add_fixed(std::move(test), checks_everything);
    }
  }

  /// A model with an error has no table, and the check says what the error is.
  void add_complete_suite(int extra_states) {
    if (const auto report = check_sections(context_, model_, as_one_section(), options_.check);
        !report.errors.empty() || report.has(Verdict::Violated))
      return;
    const auto machine = minimised(enumerate(model_, context_.control));
    const Interpreter interpreter(model_);
    for (const auto& word : complete_suite(machine, extra_states, options_.check.seed, context_.control)) {
      if (word.size() > options_.max_length) throw UsageError("--complete needs tests longer than --max-length");
      Test test;
      auto now = interpreter.initial();
      for (const auto input : word) {
        if (!interpreter.step(now, machine.alphabet[static_cast<std::size_t>(input)]).succeeded())
          fail_cross_check("the interpreter refuses a test of the complete suite");
        append_cycle(test, model_, now);
      }
      add_fixed(std::move(test), true);
    }
    completeness_ = {machine.state_count(), extra_states};
  }

  void add_fixed(Test test, bool earns_credit) {
    if (earns_credit) {
      given_.push_back(trace_of(test));
      given_places_.push_back(fixed_tests_.size());
    }
    fixed_tests_.push_back(std::move(test));
  }

  CheckReport make_parts(std::span<const Section> sections, std::span<SectionSuite> parts,
                         const std::function<bool(std::size_t, const std::string&)>& wants) {
    std::atomic<bool> is_called_off = false;
    return check_sections(context_, model_, sections, options_.check, [&](std::size_t index) {
      return suite_maker({model_, options_, kinds_, [&wants, index](const std::string& id) { return wants(index, id); },
                          given_, is_called_off},
                         parts[index]);
    });
  }

  /// False if the runs of the sections cannot be made runs of the whole model.
  bool try_with(std::span<const Section> sections) {
    std::vector<SectionSuite> parts(sections.size());
    auto& report = result_.check = make_parts(sections, parts, [&](std::size_t section, const std::string& id) {
      return is_in_shard(options_.shard, section, sections.size(), id);
    });
    if (report.has_misfit) return false;
    if (!report.errors.empty() || report.has(Verdict::Violated)) return true;
    if (!look_further(parts)) return false;

    auto suite = describe_model(model_, report);
    suite.completeness = completeness_;
    suite.tests = fixed_tests_;
    std::vector<std::vector<std::size_t>> places(parts.size(), given_places_);
    if (sections[0].is_whole) {
      for (auto& test : parts[0].tests) {
        places[0].push_back(suite.tests.size());
        suite.tests.push_back(std::move(test));
      }
    } else if (!add_overlaid(parts, suite, places)) {
      return !report.errors.empty();
    }
    add_goals(parts, places, suite);
    name_tests(model_, suite.tests);
    result_.suite = std::move(suite);
    return true;
  }

  /// Mistakes that the nearest outputs do not show are looked for in every output that they can reach.
  bool look_further(std::vector<SectionSuite>& parts) {
    std::set<VariableId> subjects;
    std::set<std::string> ids;
    for (const auto& part : parts) {
      for (const auto& [goal, subject] : part.unseen) {
        subjects.insert(subject);
        ids.insert(part.goals[goal].id);
      }
    }
    if (subjects.empty()) return true;
    const auto sections = plan_wide_sections(model_, subjects);
    parts.resize(parts.size() + sections.size());
    // No mistake may count as unobservable because a section was left out.
    const auto report = make_parts(sections, std::span(parts).last(sections.size()),
                                   [&](std::size_t, const std::string& id) { return ids.contains(id); });
    return report.errors.empty() && !report.has_misfit;
  }

  /// `places` gets, for each test of each part, its index in the suite.
  bool add_overlaid(const std::vector<SectionSuite>& parts, Suite& suite,
                    std::vector<std::vector<std::size_t>>& places) {
    std::vector<SliceTest> tests;
    for (const auto& part : parts)
      for (const auto& test : part.tests) tests.push_back({&test, part.input_places, part.output_places});
    auto joined = overlay(context_, model_, tests);
    if (!joined) return false;
    if (const auto& run = joined->failing_run) {
      const Interpreter interpreter(model_);
      if (result_.check.is_error_free) fail_cross_check("a test meets an error that the slices were proved free of");
      result_.check.errors.push_back({confirmed_error(interpreter, *run), show(interpreter, *run)});
      return false;
    }
    auto host = joined->hosts.begin();
    for (std::size_t part = 0; part < parts.size(); ++part)
      for (std::size_t test = 0; test < parts[part].tests.size(); ++test)
        places[part].push_back(suite.tests.size() + *host++);
    std::ranges::move(joined->tests, std::back_inserter(suite.tests));
    return true;
  }

  static void add_goals(std::vector<SectionSuite>& parts, const std::vector<std::vector<std::size_t>>& places,
                        Suite& suite) {
    std::map<std::string, std::size_t> unseen;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      for (std::size_t index = 0; index < parts[part].goals.size(); ++index) {
        auto& goal = parts[part].goals[index];
        if (goal.status == GoalStatus::Covered) goal.test = places[part][goal.test];
        if (const auto earlier = unseen.find(goal.id); earlier != unseen.end()) {
          add_view(suite.goals[earlier->second], std::move(goal));
          continue;
        }
        if (parts[part].unseen.contains(index)) unseen[goal.id] = suite.goals.size();
        suite.goals.push_back(std::move(goal));
      }
    }
    if (parts.size() > 1) group_by_kind(suite.goals);
  }

  Model& model_;
  const GenerateOptions& options_;
  SearchContext context_;
  Generation result_;
  std::set<GoalKind> kinds_;
  std::vector<Test> fixed_tests_; ///< Kept from an earlier suite, or needed for completeness.
  std::vector<Trace> given_;      ///< Those of them that check every output.
  std::vector<std::size_t> given_places_;
  std::optional<Completeness> completeness_;
};

} // namespace

Generation generate_suite(Model& model, const GenerateOptions& options, const Control& control) {
  return Generator(model, options, control).run();
}

} // namespace trapline

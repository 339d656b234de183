#pragma once

#include "analysis/ladder.hpp"
#include "pipeline/check_report.hpp"
#include "pipeline/sections.hpp"
#include "suite/completion.hpp"

namespace trapline {

class SectionCheck;

/// Someone who goes on from the check of a section, with its search.
class SectionUser {
public:
  /// What else to search for in the same pass.
  struct Needs {
    std::vector<Goal> goals;
    std::vector<ExprId> probes;
    bool needs_graph = false; ///< The search must go on when every goal has been reached.
  };

  SectionUser() = default;
  virtual ~SectionUser() = default;
  SectionUser(const SectionUser&) = delete;
  SectionUser& operator=(const SectionUser&) = delete;

  virtual Needs needs(SectionModel& part, std::span<const RequirementResult> requirements) = 0;
  virtual void use(SectionCheck& check) = 0;
};

/// Checks what one section answers for. Verdicts take it for granted that the rest of the model is free of errors.
class SectionCheck {
public:
  /// `sections` is how many share the time. `user` may be null.
  SectionCheck(const SearchContext& context, Model& whole, const Section& section, std::size_t sections,
               const CheckOptions& options, std::unique_ptr<SectionUser> user);

  /// False if no further search of the whole section is worth making.
  bool prepare(SharedCompiler& compiler);
  /// Settles what the searches left open, and hands over to the user.
  void conclude();

  /// Knows the formula of every target.
  Replayer make_replayer() const;

  SectionModel part;
  /// Its traces and the indices of its requirements are the whole model's.
  CheckReport report;
  /// The user's goals, then the states, then the transitions. Goal i is the search's target i.
  std::vector<Goal> goals;
  std::unique_ptr<TargetSearch> search;
  Outlook outlook;

private:
  enum class Stage { Fresh, Exhausted, Guided };

  void add_requirements(int min_sil);
  void add_logic_goals();
  std::optional<SearchPlan> exhaustive_plan() const;
  SearchPlan guided_plan() const;
  bool is_search_enough() const;
  void find_errors(const Replayer& replayer);
  void settle_open_targets(const Replayer& replayer);
  void judge(RequirementResult& result, std::size_t violation, const Replayer& replayer);
  void list_dead_logic();
  void measure_risky_stay();
  std::optional<Trace> on_whole(const Trace& run, Ending ending = Ending::MustSucceed);
  void note_doubt(const std::string& reason);

  const SearchContext& context_;
  const Model& whole_;
  Model& model_;
  std::unique_ptr<SectionUser> user_;
  std::uint64_t seed_;
  bool is_alone_;
  bool needs_graph_ = false;
  bool needs_proof_ = false;
  Stage stage_ = Stage::Fresh;
  std::size_t first_logic_goal_ = 0;
  std::set<std::size_t> settled_;
};

} // namespace trapline

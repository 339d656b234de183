#include "pipeline/export_smv.hpp"

#include "logic/tableau.hpp"
#include "pipeline/questions.hpp"
#include "smv/program.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

smv::Specification specification_of(const Question& question) {
  return {question.requirement ? "holds" : "unreachable", question.id, question.formula};
}

std::string export_one(Model& model, const std::string& id, const GenerateOptions& options, const Control& control) {
  if (!options.kinds.empty()) throw UsageError("give either --goal or --cover");
  const auto [question, twins] = question_about(model, id, options, control);
  try {
    return smv::write_program(twins ? *twins : model, std::array{specification_of(question)},
                              twins ? smv::Runs::MayEnd : smv::Runs::Endless);
  } catch (const FormulaTooComplex& error) {
    throw UsageError(fmt::format("cannot export '{}': {}", id, error.what()));
  }
}

} // namespace

std::string export_smv(Model& model, const std::optional<std::string>& goal, const GenerateOptions& options,
                       const Control& control) {
  if (goal) return export_one(model, *goal, options, control);
  if (const auto kind = options.kinds.lower_bound(GoalKind::Conditions); kind != options.kinds.end())
    throw UsageError(
        fmt::format("each goal of the kind '{}' needs a file of its own, with its mutant\n  hint: pick one with "
                    "--goal; --cover takes requirements, subsets, states and transitions",
                    name_of(*kind)));
  std::vector<smv::Specification> specifications;
  for (std::size_t index = 0; index < model.requirements.size(); ++index) {
    const auto& requirement = model.requirements[index];
    if (requirement.sil.value_or(0) < options.check.min_sil) continue;
    specifications.push_back(specification_of(requirement_question(model, index)));
    if (const auto activation = instantiate(model, requirement).activation)
      specifications.push_back({"vacuous", requirement.id, *activation});
  }
  std::ranges::transform(goal_questions(model, options.kinds, options.check, control),
                         std::back_inserter(specifications), specification_of);
  return smv::write_program(model, specifications, smv::Runs::Endless);
}

} // namespace trapline

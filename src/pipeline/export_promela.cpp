#include "pipeline/export_promela.hpp"

#include "pipeline/questions.hpp"
#include "search/claim_search.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::string program_for(const Model& model, const std::vector<Question>& questions) {
  std::vector<Claim> claims;
  for (const auto& [id, description, formula, requirement] : questions) {
    try {
      claims.push_back(
          {claim_name(requirement.value_or(0), id), description, formula, build_buchi(model.expressions, formula)});
    } catch (const FormulaTooComplex& error) {
      throw UsageError(fmt::format("cannot export '{}': {}", id, error.what()));
    }
  }
  return write_claim_program(Encoding(model, atoms_of(claims)), claims).text;
}

} // namespace

std::string export_promela(Model& model, const std::optional<std::string>& goal, const GenerateOptions& options,
                           const Control& control) {
  if (goal) {
    const auto [question, twins] = question_about(model, *goal, options, control);
    return program_for(twins ? *twins : model, {question});
  }
  if (model.requirements.size() > most_claims_per_file)
    throw UsageError(
        fmt::format("one Promela file holds at most {} requirements; pick one with --goal", most_claims_per_file));
  std::vector<Question> questions;
  for (std::size_t index = 0; index < model.requirements.size(); ++index)
    questions.push_back(requirement_question(model, index));
  return program_for(model, questions);
}

} // namespace trapline

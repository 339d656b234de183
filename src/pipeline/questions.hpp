#pragma once

#include "pipeline/generate.hpp"

namespace trapline {

/// What an export asks another model checker: does some run satisfy this formula?
struct Question {
  std::string id;
  std::string description;
  ExprId formula;
  std::optional<std::size_t> requirement; ///< Its index, if such a run violates one. Otherwise the run shows a goal.
};

Question requirement_question(Model& model, std::size_t index);

/// One for each goal of these kinds, which must not be about mistakes.
std::vector<Question> goal_questions(Model& model, const std::set<GoalKind>& kinds, const CheckOptions& options,
                                     const Control& control);

struct SingleQuestion {
  Question question;
  std::optional<Model> twins; ///< If it is put to the model and a mutant side by side.
};

/// `id` is that of a requirement or of a goal of any kind. Throws UsageError.
SingleQuestion question_about(Model& model, const std::string& id, const GenerateOptions& options,
                              const Control& control);

} // namespace trapline

#include "run/own_outputs.hpp"

#include "model/printer.hpp"

#include <map>

namespace trapline {

OwnOutputs::OwnOutputs(Model model, const Suite& suite) : model_(std::move(model)) {
  std::erase_if(model_.requirements, [&](const Requirement& requirement) {
    return std::ranges::count(suite.requirements, requirement.id, &RequirementRecord::id) == 0;
  });
  auto violations = violations_of(model_);
  auto& x = model_.expressions;
  std::vector<ExprId> readings;
  std::vector<ExprId> memories;
  for (const auto id : model_.outputs) {
    const auto& output = model_.variables[id];
    readings.push_back(output.definition ? x.named(name_text(output.name), *output.definition) : model_.read(id));
    memories.push_back(x.make(Op::Prev, {readings.back()}));
  }
  const auto at_reset = Interpreter(model_, memories).initial().memories;
  std::map<ExprId, ExprId> replacements;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const auto output = model_.variables[model_.outputs[i]];
    const auto initial =
        std::clamp(at_reset[static_cast<std::size_t>(x[memories[i]].value)], output.range.low, output.range.high);
    replacements[readings[i]] = model_.read(model_.inputs.emplace_back(
        model_.variables.add({output.name, Role::Input, output.type, output.range, initial})));
  }
  for (auto& violation : violations) {
    violation = x.rewrite(violation, [&](ExprId id) {
      const auto found = replacements.find(id);
      return found == replacements.end() ? std::nullopt : std::optional(found->second);
    });
    reads_internals_.push_back(std::ranges::any_of(
        variables_read(x, violation), [&](VariableId id) { return model_.variables[id].role > Role::FixedInput; }));
  }
  simulation_ = std::make_unique<Simulation>(model_, violations);
}

std::vector<std::string> OwnOutputs::undecidable() const {
  std::vector<std::string> ids;
  for (std::size_t requirement = 0; requirement < reads_internals_.size(); ++requirement)
    if (reads_internals_[requirement] || !simulation_->watches(requirement)) ids.push_back(id_of(requirement));
  return ids;
}

} // namespace trapline

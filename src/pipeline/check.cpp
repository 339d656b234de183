#include "pipeline/check.hpp"

#include "analysis/inquiry.hpp"
#include "pipeline/section_runner.hpp"
#include "run/simulation.hpp"

namespace trapline {

CheckReport check_model(Model& model, const CheckOptions& options, const Control& control) {
  const SearchContext context(options.search, control);
  const auto whole = as_one_section();
  auto report = check_sections(
      context, model,
      options.search.reduce
          ? plan_sections(model, {.min_sil = options.min_sil, .treat_as_large = options.search.treat_as_large})
          : whole,
      options);
  return report.has_misfit ? check_sections(context, model, whole, options) : report;
}

std::optional<std::string> first_violated(const SearchContext& context, Model& model) {
  if (Interpreter(model).initial_error()) return std::nullopt;
  const auto findings = settle(context, model, violations_of(model), {.share_of_time = 0.01});
  if (const auto found = std::ranges::find(findings, Answer::Found, &Finding::answer); found != findings.end())
    return model.requirements[static_cast<std::size_t>(found - findings.begin())].id;
  return std::ranges::count(findings, Answer::Unknown, &Finding::answer) == 0 ? std::optional("") : std::nullopt;
}

} // namespace trapline

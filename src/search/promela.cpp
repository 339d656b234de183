#include "search/promela.hpp"

#include "model/printer.hpp"
#include "search/promela_expressions.hpp"
#include "support/templates.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::string negation_text(const Model& model, ExprId formula) {
  const auto node = model.expressions[formula];
  if (const auto inner = model.expressions[node.operand[0]]; node.op == Op::Eventually && inner.op == Op::Not)
    return fmt::format("always ({})", to_text(model, inner.operand[0]));
  return node.op == Op::Not ? to_text(model, node.operand[0]) : fmt::format("not ({})", to_text(model, formula));
}

bool uses_embedded_c(const PromelaProcess& process) {
  const auto has_c = [](const Statement& statement) { return statement.text.find("c_expr") != std::string::npos; };
  return !process.embedded_c.empty() || std::ranges::any_of(process.cycle.start, has_c) ||
         std::ranges::any_of(process.cycle.permit, has_c) || std::ranges::any_of(process.cycle.step, has_c);
}

/// Marks the observations for the claims, prints the inputs on replay, and stops at an error.
void prepare_for_claims(const Model& model, PromelaProcess& process) {
  auto& cycle = process.cycle;
  process.variables.push_back({"observed", any_truth, 0, "this state is the observation of a cycle"});
  cycle.permit.push_back({"observed = allowed"});
  Statements replay{{"started = 1"}, {fmt::format(R"(printf("{}\n"))", replayed_cycle)}};
  for (const auto input : model.inputs)
    replay.push_back({fmt::format(R"(printf("  {} = %d\n", {}))", identifier_part(model.variables[input].name),
                                  promela_name(model, input))});
  cycle.step.insert(cycle.step.begin(), replay.begin(), replay.end());
  cycle.step.push_back({"assert(failure == 0)"});
  cycle.start.push_back({"assert(failure == 0)"});
  // SPIN takes a variable that only embedded C reads out of the state, unless it is run with -o2.
  if (uses_embedded_c(process))
    for (const auto& variable : process.variables) cycle.start.push_back({fmt::format("{0} = {0} + 0", variable.name)});
}

} // namespace

std::string claim_name(std::size_t number, std::string_view id) {
  return fmt::format("claim{}_{}", number, identifier_part(id));
}

PromelaProgram write_claim_program(const Encoding& encoding, std::span<const Claim> claims,
                                   const FreeTimers& free_timers) {
  PromelaProcess process(encoding, free_timers);
  prepare_for_claims(encoding.model, process);
  std::string declarations;
  for (const auto& variable : process.variables) declarations += variable.declaration();
  for (const auto& declaration : process.embedded_c) declarations += declaration;

  const ClaimVocabulary vocabulary{[&](ExprId atom) { return probe_name(encoding.probe_index(atom)); }, "!started",
                                   "observed"};
  std::string claim_texts;
  for (const auto& claim : claims)
    claim_texts +=
        fmt::format("\n/* {}\n   The claim matches the counterexamples of: {} */\n{}", comment_text(claim.description),
                    comment_text(negation_text(encoding.model, claim.formula)),
                    never_claim(claim.automaton, claim.name, vocabulary));
  const auto notes = fmt::format(fmt::runtime(template_text("promela/reproduce.txt")),
                                 fmt::arg("vector_size", vector_size(process.variables.size())),
                                 fmt::arg("claim_option", claims.size() < 2 ? "" : " -N " + claims[0].name));
  return {.text = fmt::format(
              fmt::runtime(template_text("promela/model.pml")), fmt::arg("name", comment_text(encoding.model.name)),
              fmt::arg("notes", replace_all(" *\n * " + replace_all(trim(notes), "\n", "\n * ") + "\n", " \n", "\n")),
              fmt::arg("declarations", declarations), fmt::arg("body", process.body("", "failure == 0")),
              fmt::arg("claims", claim_texts)),
          .variable_count = process.variables.size(),
          .claim_count = claims.size()};
}

} // namespace trapline

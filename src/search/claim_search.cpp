#include "search/claim_search.hpp"

#include "support/parallel.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <sstream>

namespace trapline {
namespace {

Trace read_replay(const std::string& replay, std::size_t input_count) {
  Trace trace;
  std::istringstream lines(replay);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("<<<<<START OF CYCLE>>>>>") != std::string::npos) trace.loop_start = trace.cycles.size();
    if (trim(line) != replayed_cycle) continue;
    auto& inputs = trace.cycles.emplace_back();
    while (inputs.size() < input_count) {
      const auto value =
          std::getline(lines, line) ? parse_integer(trim(line.substr(line.rfind('=') + 1))) : std::nullopt;
      if (!value) throw CrossCheckError("SPIN's replay of its counterexample is cut short");
      inputs.push_back(*value);
    }
  }
  if (trace.cycles.empty()) throw CrossCheckError("SPIN's replay of its counterexample is empty");
  return trace;
}

void search_claims(const SearchContext& context, const Model& model, std::span<const Claim> claims,
                   std::span<Finding* const> findings, const SearchPlan& plan) {
  const Encoding encoding(model, atoms_of(claims), context.settings.reduce);
  Verifier verifier(context, write_claim_program(encoding, claims, plan.free_timers));
  const auto at_once = std::min<std::size_t>(context.settings.jobs, claims.size());
  parallel_for(claims.size(), context.settings.jobs, [&](std::size_t index) {
    context.control.progress(fmt::format("looking for endless counterexamples: {} of {}", index, claims.size()));
    const auto [report, replay] = verifier.run({.claim = claims[index].name,
                                                .expected_states = encoding.state_bound() * 8,
                                                .expected_depth = 4 * expected_depth(encoding, plan),
                                                .memory_limit = context.settings.memory_limit / 2 / at_once,
                                                .deadline = context.after_share(plan.share_of_time)});
    if (report.outcome == PanReport::Outcome::Complete)
      *findings[index] = {Answer::Absent, {}, proof_text(report, plan) + ", with this formula's never claim"};
    else if (report.outcome == PanReport::Outcome::ClaimMatched)
      *findings[index] = {Answer::Found, read_replay(replay, model.inputs.size())};
    else
      findings[index]->explanation = report.reason;
  });
}

} // namespace

std::vector<ExprId> atoms_of(std::span<const Claim> claims) {
  std::vector<ExprId> atoms;
  for (const auto& claim : claims)
    atoms.insert(atoms.end(), claim.automaton.atoms.begin(), claim.automaton.atoms.end());
  return atoms;
}

std::vector<Finding> find_satisfying_runs(const SearchContext& context, const Model& model,
                                          std::span<const ExprId> formulas, const SearchPlan& plan) {
  std::vector<Finding> findings(formulas.size());
  std::vector<Claim> claims;
  std::vector<Finding*> places;
  for (std::size_t index = 0; index < formulas.size(); ++index) {
    try {
      claims.push_back({claim_name(index, ""), "", formulas[index], build_buchi(model.expressions, formulas[index])});
      places.push_back(&findings[index]);
    } catch (const FormulaTooComplex& error) {
      findings[index].explanation = error.what();
    }
  }
  for (std::size_t first = 0; first < claims.size(); first += most_claims_per_file) {
    const auto count = std::min(most_claims_per_file, claims.size() - first);
    search_claims(context, model, std::span(claims).subspan(first, count), std::span(places).subspan(first, count),
                  plan);
  }
  return findings;
}

} // namespace trapline

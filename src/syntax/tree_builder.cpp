#include "syntax/tree_builder.hpp"

#include "support/text.hpp"
#include "syntax/parser.hpp"

#include <fmt/format.h>

namespace trapline::syntax {
namespace {

using ast::Expr;
using ast::ExprKind;

std::string usual_spelling(const antlr4::Token* token) {
  switch (token->getType()) {
  case Parser::AND: return "and";
  case Parser::OR: return "or";
  case Parser::NOT: return "not";
  default: return lower_case(token->getText());
  }
}

void add_operand(Expr& parent, Expr operand) {
  parent.depth = std::max(parent.depth, operand.depth + 1);
  if (parent.depth > most_depth)
    throw InputError(parent.where, fmt::format("this expression is deeper than the limit of {} operators", most_depth),
                     "group parts of it with parentheses");
  parent.operands.push_back(std::move(operand));
}

Expr with_operand(Expr parent, Expr operand) {
  add_operand(parent, std::move(operand));
  return parent;
}

} // namespace

ast::Name TreeBuilder::name(Parser::NameContext* context) const {
  auto result = word(context->getStart());
  if (context->QUOTED_NAME() != nullptr) result.text = result.text.substr(1, result.text.size() - 2);
  return result;
}

ast::Name TreeBuilder::string(antlr4::tree::TerminalNode* node) const {
  const auto quoted = node->getText();
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\')) ++i;
    text += quoted[i];
  }
  return {text, at(node->getSymbol())};
}

std::vector<ast::Name> TreeBuilder::names(Parser::NamesContext* context) const {
  std::vector<ast::Name> result;
  if (context != nullptr)
    for (auto* each : context->name()) result.push_back(name(each));
  return result;
}

ast::Declaration TreeBuilder::declaration(Parser::DeclarationContext* context) {
  if (auto* c = dynamic_cast<Parser::ModelNameContext*>(context)) return ast::ModelName{name(c->name())};
  if (auto* c = dynamic_cast<Parser::CycleTimeContext*>(context)) return ast::CycleTime{build(c->quantity())};
  if (auto* c = dynamic_cast<Parser::ImportFileContext*>(context)) return ast::Import{string(c->STRING())};
  if (auto* c = dynamic_cast<Parser::DefinitionContext*>(context))
    return ast::Definition{c->CONST() != nullptr, name(c->name()), build(c->expression())};
  if (auto* c = dynamic_cast<Parser::TypeDefinitionContext*>(context))
    return ast::TypeDefinition{name(c->name()), type(c->typeSpec())};
  if (auto* c = dynamic_cast<Parser::SignalsContext*>(context)) return signals(c);
  if (auto* c = dynamic_cast<Parser::AssumptionContext*>(context)) return ast::Assumption{build(c->expression())};
  if (auto* c = dynamic_cast<Parser::SubsetConditionContext*>(context))
    return ast::SubsetCondition{c->RISKY() != nullptr, build(c->expression())};
  if (auto* c = dynamic_cast<Parser::RequirementContext*>(context)) return requirement(c);
  return pattern(&dynamic_cast<Parser::PatternContext&>(*context));
}

ast::TypeSpec TreeBuilder::type(Parser::TypeSpecContext* context) {
  ast::TypeSpec result{names(context->names())};
  if (context->low != nullptr) result.low = build(context->low);
  if (context->high != nullptr) result.high = build(context->high);
  if (context->step != nullptr) result.step = build(context->step);
  return result;
}

ast::Signals TreeBuilder::signals(Parser::SignalsContext* context) {
  ast::Signals result{ast::SignalKind::Input, names(context->names()), type(context->typeSpec())};
  if (context->VAR() != nullptr) result.kind = ast::SignalKind::Var;
  if (context->OUTPUT() != nullptr) result.kind = ast::SignalKind::Output;
  if (context->how != nullptr)
    (context->how->getText() == "=" ? result.derived : result.initial) = build(context->expression());
  if (!context->FIXED().empty()) result.fixed = at(context->FIXED(0)->getSymbol());
  return result;
}

ast::Requirement TreeBuilder::requirement(Parser::RequirementContext* context) {
  ast::Requirement result{name(context->name())};
  if (context->level != nullptr) result.sil = word(context->level);
  if (context->STRING() != nullptr) result.text = string(context->STRING()).text;
  auto* const call = context->patternCall();
  if (call == nullptr) {
    result.arguments.push_back(build(context->expression()));
    return result;
  }
  result.pattern = name(call->name());
  for (auto* argument : call->expression()) result.arguments.push_back(build(argument));
  auto* const scope = call->scope();
  if (scope == nullptr) return result;
  result.opening = optional(scope->opening);
  result.closing = optional(scope->closing);
  result.scope = result.closing ? ast::ScopeKind::AfterUntil : ast::ScopeKind::After;
  if (scope->BEFORE() != nullptr) result.scope = ast::ScopeKind::Before;
  if (scope->BETWEEN() != nullptr) result.scope = ast::ScopeKind::Between;
  return result;
}

ast::Pattern TreeBuilder::pattern(Parser::PatternContext* context) {
  ast::Pattern result{name(context->name())};
  for (auto* parameter : context->parameter()) {
    result.parameters.push_back({name(parameter->name(0))});
    if (parameter->kind != nullptr) result.parameters.back().kind = name(parameter->kind);
  }
  for (auto* clause : context->patternClause()) {
    if (auto* c = dynamic_cast<Parser::ReadingContext*>(clause)) result.readings.push_back(string(c->STRING()));
    if (auto* c = dynamic_cast<Parser::PatternFormulaContext*>(clause))
      (c->FORMULA() != nullptr ? result.formulas : result.triggers).push_back(build(c->expression()));
    if (auto* c = dynamic_cast<Parser::WitnessContext*>(clause)) result.witnesses.push_back(witness(c));
  }
  return result;
}

ast::Witness TreeBuilder::witness(Parser::WitnessContext* context) {
  ast::Witness result{.id = name(context->id), .text = string(context->STRING()), .body = build(context->body)};
  if (context->ENTERING() != nullptr) result.place = ast::WitnessPlace::Entering;
  if (context->LEAVING() != nullptr) result.place = ast::WitnessPlace::Leaving;
  if (context->each != nullptr) result.iteration = {name(context->each), name(context->source), build(context->of)};
  return result;
}

void TreeBuilder::add_member(Parser::MemberContext* context, ast::Machine& machine) {
  if (auto* c = dynamic_cast<Parser::StateContext*>(context)) {
    ast::State state{name(c->name()), {}, actions(c->actions())};
    for (std::size_t i = 0; c->children[i] != c->STATE(); ++i)
      state.modifiers.push_back(word(dynamic_cast<antlr4::tree::TerminalNode&>(*c->children[i]).getSymbol()));
    machine.states.push_back(std::move(state));
    return;
  }
  auto& c = dynamic_cast<Parser::TransitionContext&>(*context);
  ast::Transition transition{.where = at(c.getStart()),
                             .from_any = c.ANY() != nullptr,
                             .sources = names(c.names()),
                             .guard = optional(c.expression()),
                             .actions = actions(c.actions())};
  if (c.label != nullptr) transition.label = name(c.label);
  if (c.target != nullptr) transition.target = name(c.target);
  machine.transitions.push_back(std::move(transition));
}

std::vector<ast::Action> TreeBuilder::actions(Parser::ActionsContext* context) {
  std::vector<ast::Action> result;
  if (context != nullptr)
    for (auto* action : context->action()) result.push_back({name(action->name()), optional(action->expression())});
  return result;
}

std::optional<Expr> TreeBuilder::optional(Parser::ExpressionContext* context) {
  return context == nullptr ? std::nullopt : std::optional(build(context));
}

Expr TreeBuilder::apply(const antlr4::Token* token, Expr first) const {
  return with_operand({.kind = ExprKind::Operator, .text = usual_spelling(token), .where = at(token)},
                      std::move(first));
}

/// Groups to the left, but keeps a run of `and` or of `or` flat, however long it is.
template <class Context>
Expr TreeBuilder::chain(const std::vector<Context*>& operands, const Tokens& operators) {
  auto result = build(operands[0]);
  for (std::size_t i = 0; i < operators.size(); ++i) {
    const auto type = operators[i]->getType();
    const bool continues = i > 0 && type == operators[i - 1]->getType() && (type == Parser::AND || type == Parser::OR);
    if (!continues) result = apply(operators[i], std::move(result));
    add_operand(result, build(operands[i + 1]));
  }
  return result;
}

Expr TreeBuilder::build(Parser::ExpressionContext* context) {
  if (context->IF() != nullptr) {
    auto choice = apply(context->getStart(), build(context->expression(0)));
    add_operand(choice, build(context->expression(1)));
    return with_operand(std::move(choice), build(context->expression(2)));
  }
  auto* const implication = context->implication();
  auto premise = build(implication->disjunction());
  if (implication->IMPLIES() == nullptr) return premise;
  const auto* const token = implication->IMPLIES()->getSymbol();
  if (premise.kind == ExprKind::Operator && premise.text == "always" && !premise.parenthesised)
    diagnostics_.error(at(token), "'always p implies q' is easy to misread",
                       "write 'always (p implies q)', or '(always p) implies q' if that is what you mean");
  return with_operand(apply(token, std::move(premise)), build(implication->expression()));
}

Expr TreeBuilder::build(Parser::DisjunctionContext* context) { return chain(context->conjunction(), context->ops); }

Expr TreeBuilder::build(Parser::ConjunctionContext* context) {
  Tokens operators;
  for (auto* node : context->AND()) operators.push_back(node->getSymbol());
  return chain(context->temporal(), operators);
}

Expr TreeBuilder::build(Parser::TemporalContext* context) {
  auto left = build(context->prefixed());
  if (context->op == nullptr) return left;
  return with_operand(apply(context->op, std::move(left)), build(context->temporal()));
}

Expr TreeBuilder::build(Parser::PrefixedContext* context) {
  return context->op == nullptr ? build(context->comparison()) : apply(context->op, build(context->prefixed()));
}

Expr TreeBuilder::build(Parser::ComparisonContext* context) {
  auto left = build(context->sum(0));
  if (context->op != nullptr) return with_operand(apply(context->op, std::move(left)), build(context->sum(1)));
  if (context->IN() == nullptr) return left;
  auto membership = apply(context->IN()->getSymbol(), std::move(left));
  for (auto* member : context->expression()) add_operand(membership, build(member));
  return membership;
}

Expr TreeBuilder::build(Parser::SumContext* context) { return chain(context->product(), context->ops); }

Expr TreeBuilder::build(Parser::ProductContext* context) { return chain(context->negation(), context->ops); }

Expr TreeBuilder::build(Parser::NegationContext* context) {
  if (context->primary() != nullptr) return build(context->primary());
  return apply(context->getStart(), build(context->negation()));
}

Expr TreeBuilder::build(Parser::QuantityContext* context) {
  Expr number{.kind = ExprKind::Number, .text = context->NUMBER()->getText(), .where = at(context->getStart())};
  if (context->UNIT() != nullptr) number.detail = word(context->UNIT()->getSymbol());
  return number;
}

Expr TreeBuilder::build(Parser::PrimaryContext* context) {
  const auto where = at(context->getStart());
  if (auto* c = dynamic_cast<Parser::ReferenceContext*>(context))
    return {.kind = ExprKind::Reference, .text = name(c->name()).text, .where = where};
  if (auto* c = dynamic_cast<Parser::NumberContext*>(context)) return build(c->quantity());
  if (auto* c = dynamic_cast<Parser::TruthContext*>(context))
    return {.kind = ExprKind::Truth, .text = usual_spelling(c->value), .where = where};
  if (auto* c = dynamic_cast<Parser::SubsetContext*>(context))
    return {.kind = ExprKind::Subset, .detail = name(c->name()), .where = where};
  if (auto* c = dynamic_cast<Parser::OfMachineContext*>(context)) {
    if (c->ELAPSED() != nullptr) return {.kind = ExprKind::Elapsed, .text = name(c->name(0)).text, .where = where};
    return {.kind = ExprKind::State, .text = name(c->name(0)).text, .detail = name(c->name(1)), .where = where};
  }
  if (auto* c = dynamic_cast<Parser::CallContext*>(context)) {
    Expr call{.kind = ExprKind::Call, .text = name(c->name()).text, .where = where};
    for (auto* argument : c->expression()) add_operand(call, build(argument));
    return call;
  }
  if (auto* c = dynamic_cast<Parser::ParenthesisedContext*>(context)) {
    auto inner = build(c->expression());
    inner.parenthesised = true;
    return inner;
  }
  return {.kind = ExprKind::Elapsed, .where = where};
}

} // namespace trapline::syntax

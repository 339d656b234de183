#include "exports/exporters.hpp"
#include "model/printer.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::string_view colour_of(Subset subset) { return std::array{"#cfe2f3", "#c6e5bd", "#f6b5ad"}[index_of(subset)]; }

std::string escaped(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\""), "&", "&amp;");
}

std::string actions_text(const Model& model, const std::vector<Action>& actions) {
  std::string text;
  for (const auto& action : actions)
    text += "\\n" + escaped(fmt::format("{} := {}", model.variables[action.target].name,
                                        action.value ? to_text(model, *action.value) : "any"));
  return text;
}

std::string transition_label(const Model& model, const Machine& machine, const Transition& transition) {
  const auto& x = model.expressions;
  const auto literal = [&](ExprId id) { return value_text(model, x[id].type, x[id].value); };
  if (machine.has_cubes) return fmt::format("{} / {}", transition.cube, output_cube(model, transition));
  if (const auto& reply = transition.actions; machine.is_table && reply[0].value)
    return escaped(
        fmt::format("{} / {}", literal(x[transition.guard].operand[1]), literal(reply[0].value.value_or(ExprId{}))));
  auto text = transition.label.empty() ? "" : transition.label + ": ";
  text += replace_all(to_text(model, transition.guard), name_text(machine.name) + ".elapsed", "elapsed");
  return escaped(text) + actions_text(model, transition.actions);
}

void write_machine(const Model& model, MachineId id, const TextSink& sink) {
  const auto& machine = model.machines[id];
  const auto node = [&](StateId state) { return fmt::format("m{}s{}", index_of(id), index_of(state)); };
  sink(fmt::format("  subgraph cluster_{0} {{\n    label=\"{1}\";\n    __start{0} [shape=point, fillcolor=black];\n    "
                   "__start{0} -> {2};\n",
                   index_of(id), escaped(machine.name),
                   node(static_cast<StateId>(model.variables[machine.state].initial))));
  for (const auto state : machine.states.ids()) {
    const auto& [subset, entry, moves, where, notes] = machine.states[state];
    sink(fmt::format("    {} [label=\"{}{}\", fillcolor=\"{}\", tooltip=\"{}\"];\n", node(state),
                     escaped(model.state_name(machine, state)), actions_text(model, entry), colour_of(subset),
                     label_of(subset)));
    for (std::size_t rank = 0; rank < moves.size(); ++rank) {
      const auto& transition = machine.transitions[machine.moves[moves[rank]].transition];
      sink(fmt::format("    {} -> {} [label=\"{}{}\"{}];\n", node(state), node(machine.destination(moves[rank])),
                       machine.is_table || moves.size() == 1 ? "" : fmt::format("{}. ", rank + 1),
                       transition_label(model, machine, transition), transition.target ? "" : ", style=dashed"));
    }
  }
  sink("  }\n");
}

void write_legend(const Model& model, const TextSink& sink) {
  sink("  subgraph cluster_legend {\n    label=\"subsets\";\n");
  const std::vector<Condition> none;
  const std::array conditions{&none, &model.failsafe_conditions, &model.risky_conditions};
  for (const auto subset : all_subsets) {
    std::string label(label_of(subset));
    for (const auto& condition : *conditions[index_of(subset)])
      label += "\\nalso when " + escaped(to_text(model, condition.expr));
    sink(fmt::format("    {} [label=\"{}\", fillcolor=\"{}\", style=filled];\n", keyword_of(subset), label,
                     colour_of(subset)));
  }
  sink("  }\n");
}

} // namespace

void write_dot(const Model& model, const TextSink& sink) {
  sink(fmt::format(
      "digraph model {{\n  label=\"{}\";\n  labelloc=t;\n  fontname=Helvetica;\n"
      "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=10];\n",
      escaped(model.name)));
  for (const auto machine : model.machines.ids()) write_machine(model, machine, sink);
  // Without a legend, an imported machine's diagram can be imported again.
  if (model.expressions.constant_value(model.in_subset(Subset::Normal)) != 1) write_legend(model, sink);
  sink("}\n");
}

} // namespace trapline

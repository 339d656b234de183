#include "search/promela.hpp"

#include "model/printer.hpp"
#include "search/promela_choices.hpp"
#include "search/promela_cycle.hpp"
#include "search/promela_expressions.hpp"
#include "search/promela_table.hpp"
#include "support/templates.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace trapline {
namespace {

std::string_view type_for(Interval range) {
  if (any_truth.contains(range)) return "bit";
  if (Interval{0, UINT8_MAX}.contains(range)) return "byte";
  return Interval{INT16_MIN, INT16_MAX}.contains(range) ? "short" : "int";
}

class ProgramWriter {
public:
  explicit ProgramWriter(const Encoding& encoding)
      : encoding_(encoding), model_(encoding.model), cycle_(write_cycle(encoding)), choices_(write_choices(encoding)) {
    for (const auto id : model_.variables.ids()) declare_variable(id);
    for (const auto id : encoding.memories) {
      const auto node = model_.expressions[id];
      declare(node.op == Op::Prev ? node.range : Interval{0, encoding.held_cap(node)}, memory_name(node), 0,
              to_text(model_, id));
    }
    for (std::size_t i = 0; i < encoding.probes.size(); ++i)
      declare(any_truth, probe_name(i), 0, to_text(model_, encoding.probes[i]));
    declare(any_truth, "started", 0, "cycle 1 has happened");
    declare(any_truth, "allowed", 0, "the assumptions allow these inputs");
    declare(any_truth, "entered", 0, "the machine now running has changed state");
    declare({0, INT16_MAX}, "phase", 0, "splits a long step");
    declare(storable_range, "failure", 0, "the range error or division by zero that happened");
    for (const auto& machine : model_.machines)
      if (const auto table = PromelaTable::of(model_, machine)) declarations_ += table->declarations();
    for (const auto& [name, range] : choices_.scratch) declare(range, name, 0, "used while the inputs are chosen");
    for (const auto& declaration : choices_.declarations) declarations_ += declaration;
  }

  PromelaProgram logging() {
    declare(storable_range, "watch", 0, "which monitor this run follows");
    declare(storable_range, "watch_state", 2, "its state");
    declarations_ += "c_code {\n\\#include \"log.c\"\n}\n";
    cycle_.start.push_back({"c_code { tl_begin(); }"});
    cycle_.permit.insert(cycle_.permit.begin(), {"c_code { tl_cycle_starts(); }"});
    if (encoding_.has_fixed_inputs) cycle_.step.push_back({"started = 1"});
    cycle_.step.push_back({"c_code { tl_cycle_ends(); }"});
    for (std::size_t i = 0; i < encoding_.probes.size(); ++i) cycle_.tidy.push_back({probe_name(i) + " = 0"});
    auto program = assemble("", "do\n:: c_expr { now.watch + 1 < tl_monitors } -> watch++\n:: break\nod;\nskip;\n",
                            "failure == 0 && watch_state != 0", "");
    program.includes["log.c"] = log_layout() + std::string(template_text("promela/log.c"));
    return program;
  }

  PromelaProgram with_claims(std::span<const Claim> claims) {
    declare(any_truth, "observed", 0, "this state is the observation of a cycle");
    cycle_.permit.push_back({"observed = allowed"});
    Statements replay{{"started = 1"}, {fmt::format(R"(printf("{}\n"))", replayed_cycle)}};
    for (const auto input : model_.inputs)
      replay.push_back({fmt::format(R"(printf("  {} = %d\n", {}))", identifier_part(model_.variables[input].name),
                                    promela_name(model_, input))});
    cycle_.step.insert(cycle_.step.begin(), replay.begin(), replay.end());
    cycle_.step.push_back({"assert(failure == 0)"});
    cycle_.start.push_back({"assert(failure == 0)"});
    // SPIN takes a variable that only embedded C reads out of the state, unless it is run with -o2.
    if (uses_embedded_c())
      for (const auto& name : declared_) cycle_.start.push_back({fmt::format("{0} = {0} + 0", name)});

    const ClaimVocabulary vocabulary{[&](ExprId atom) { return probe_name(encoding_.probe_index(atom)); }, "!started",
                                     "observed"};
    std::string claim_texts;
    for (const auto& claim : claims)
      claim_texts += fmt::format("\n/* {}\n   The claim matches the counterexamples of: {} */\n{}",
                                 comment_text(claim.description), comment_text(negation_text(claim.formula)),
                                 never_claim(claim.automaton, claim.name, vocabulary));
    const auto notes =
        fmt::format(fmt::runtime(template_text("promela/reproduce.txt")), fmt::arg("vector_size", vector_size()),
                    fmt::arg("claim_option", claims.size() < 2 ? "" : " -N " + claims[0].name));
    auto program = assemble(replace_all(" *\n * " + replace_all(trim(notes), "\n", "\n * ") + "\n", " \n", "\n"), "",
                            "failure == 0", claim_texts);
    program.claim_count = claims.size();
    return program;
  }

private:
  std::string negation_text(ExprId formula) const {
    const auto node = model_.expressions[formula];
    if (const auto inner = model_.expressions[node.operand[0]]; node.op == Op::Eventually && inner.op == Op::Not)
      return fmt::format("always ({})", to_text(model_, inner.operand[0]));
    return node.op == Op::Not ? to_text(model_, node.operand[0]) : fmt::format("not ({})", to_text(model_, formula));
  }

  bool uses_embedded_c() const {
    const auto has_c = [](const Statement& statement) { return statement.text.find("c_expr") != std::string::npos; };
    return !choices_.declarations.empty() || std::ranges::any_of(cycle_.start, has_c) ||
           std::ranges::any_of(cycle_.permit, has_c) || std::ranges::any_of(cycle_.step, has_c);
  }

  void declare(Interval range, const std::string& name, Value initial, std::string_view note) {
    constexpr std::size_t longest_note = 400;
    auto end = std::min(note.size(), longest_note);
    while (end < note.size() && is_continuation_byte(note[end])) --end;
    declarations_ += fmt::format("{} {} = {}; /* {} */\n", type_for(range), name, promela_number(initial),
                                 comment_text(note.substr(0, end)));
    declared_.push_back(name);
  }

  void declare_variable(VariableId id) {
    const auto& variable = model_.variables[id];
    if (!encoding_.keeps(id) && variable.role != Role::Input && variable.role < Role::Move) return;
    auto range = variable.range;
    auto note = variable.name;
    if (variable.role == Role::Elapsed) range.high = encoding_.largest_cap(variable.machine);
    if (variable.role == Role::Move) range = {-1, std::ssize(model_.machines[variable.machine].moves)};
    if (variable.type.kind == Kind::Enumeration)
      note += ", counting from 0: " + list_some(model_.enumerations[variable.type.enumeration].literals, 32);
    declare(range, promela_name(model_, id), variable.initial, note);
  }

  std::size_t vector_size() const { return std::max<std::size_t>(1024, 4 * declared_.size() + 128); }

  std::string log_layout() const {
    const auto reads = [](const std::vector<std::string>& words) {
      std::string text;
      for (std::size_t i = 0; i < words.size(); ++i) text += fmt::format("  w[{}] = {};\n", i, words[i]);
      return text;
    };
    const auto field = [&](VariableId id) { return "now." + promela_name(model_, id); };
    std::vector<std::string> state;
    for (const auto id : encoding_.kept)
      state.push_back(model_.variables[id].role == Role::FixedInput ? fmt::format("now.started ? {} : 0", field(id))
                                                                    : field(id));
    for (const auto id : encoding_.memories) state.push_back("now." + memory_name(model_.expressions[id]));
    if (encoding_.has_fixed_inputs) state.emplace_back("now.started");
    std::vector<std::string> inputs;
    std::ranges::transform(model_.inputs, std::back_inserter(inputs), field);
    std::vector<std::string> label(encoding_.label_width(), "0");
    for (const auto& machine : model_.machines)
      for (const auto id : {machine.state, machine.move}) label[encoding_.label_position(id)] = field(id);
    for (const auto note : model_.notes) label[encoding_.label_position(note)] = field(note);
    for (std::size_t i = 0; i < encoding_.probes.size(); ++i)
      label[encoding_.first_probe_word() + i / Encoding::probes_per_word] +=
          fmt::format(" | now.{} << {}", probe_name(i), i % Encoding::probes_per_word);
    return fmt::format(fmt::runtime(template_text("promela/log_layout.c")), fmt::arg("state_width", state.size()),
                       fmt::arg("input_count", inputs.size()), fmt::arg("label_width", label.size()),
                       fmt::arg("first_probe", encoding_.first_probe_word()), fmt::arg("state", reads(state)),
                       fmt::arg("inputs", reads(inputs)), fmt::arg("label", reads(label)));
  }

  PromelaProgram assemble(const std::string& notes, const std::string& after_start, std::string_view may_go_on,
                          const std::string& claims) {
    auto cycle = cycle_.permit;
    append(cycle, guarded("allowed", cycle_.step));
    append(cycle, cycle_.tidy);
    const auto choices = choices_.text.empty() ? "" : indented(std::string(trim(choices_.text)), 2) + "\n";
    const auto start = std::string(trim(as_one_step(cycle_.start) + ";\n" + after_start));
    return {.text = fmt::format(fmt::runtime(template_text("promela/model.pml")),
                                fmt::arg("name", comment_text(model_.name)), fmt::arg("notes", notes),
                                fmt::arg("declarations", declarations_), fmt::arg("start", indented(start, 1)),
                                fmt::arg("may_go_on", may_go_on), fmt::arg("choices", choices),
                                fmt::arg("cycle", indented(as_one_step(cycle), 2)), fmt::arg("claims", claims)),
            .vector_size = vector_size(),
            .may_go_wrong = cycle_.may_fail || cycle_.may_refuse};
  }

  const Encoding& encoding_;
  const Model& model_;
  PromelaCycle cycle_;
  PromelaChoices choices_;
  std::string declarations_;
  std::vector<std::string> declared_;
};

} // namespace

std::string claim_name(std::size_t number, std::string_view id) {
  return fmt::format("claim{}_{}", number, identifier_part(id));
}

PromelaProgram write_logging_program(const Encoding& encoding) { return ProgramWriter(encoding).logging(); }

PromelaProgram write_claim_program(const Encoding& encoding, std::span<const Claim> claims) {
  return ProgramWriter(encoding).with_claims(claims);
}

} // namespace trapline

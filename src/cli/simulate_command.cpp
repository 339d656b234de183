#include "cli/commands.hpp"
#include "cli/trace_output.hpp"
#include "model/printer.hpp"
#include "pipeline/load.hpp"
#include "pipeline/shown_trace.hpp"
#include "run/simulation.hpp"
#include "suite/input_table.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <iostream>

namespace trapline::cli {
namespace {

constexpr std::size_t most_cycles = 2'000'000;
constexpr auto prompt_help = R"(Each line is one cycle. Inputs keep their values until you change them.
  a=true speed=20   set inputs, and run a cycle
  a=false *50       the same, for 50 cycles; a number alone repeats the last cycle
  (empty line)      run one more cycle
  reset, help, quit
)";

/// Runs cycles, and gathers what there is to show of them.
class Session {
public:
  Session(Model& model, Console& console) : model_(model), console_(console), simulation_(model) {}

  Simulation& simulation() { return simulation_; }
  const ShownTrace& trace() const { return trace_; }

  /// False if the model fails. Throws InputError for inputs that it does not allow.
  bool run(const Inputs& inputs, std::size_t cycles, const Location& where) {
    if (cycles > most_cycles - trace_.cycles.size())
      throw InputError(where, fmt::format("one run is limited to {} cycles", grouped(most_cycles)));
    for (; cycles > 0; --cycles) {
      console_.control().throw_if_stopped();
      const auto [result, violated] = simulation_.step(inputs);
      const auto cycle = simulation_.cycle();
      if (result.refusal)
        throw InputError(
            where, fmt::format("these inputs are not allowed in cycle {}: {}", cycle + 1, result.refusal->message),
            "see " + to_string(result.refusal->where));
      if (result.error) {
        note_error(*result.error, cycle + 1);
        return false;
      }
      trace_.cycles.push_back({simulation_.now().values, simulation_.now().subset});
      for (const auto index : violated) {
        notes_ += fmt::format("Cycle {} violates {}.\n", cycle, printable(model_.requirements[index].id));
        violations_.push_back({{"id", model_.requirements[index].id}, {"cycle", steps_.size() + trace_.cycles.size()}});
      }
    }
    return true;
  }

  void note_error(const Mishap& error, std::size_t cycle) {
    notes_ += render(diagnose(error.where, fmt::format("in cycle {}, {}", cycle, error.message)));
    errors_.push_back({{"message", error.message}, {"location", to_string(error.where)}, {"cycle", cycle}});
  }

  void say_notes() { console_.say(std::exchange(notes_, {})); }

  void reset() {
    if (console_.wants_json())
      for (auto& step : trace_json(model_, trace_)) steps_.push_back(std::move(step));
    trace_ = {};
    simulation_.reset();
  }

  Exit finish() {
    say_notes();
    reset();
    console_.answer({{"model", model_.name}, {"trace", steps_}, {"violations", violations_}, {"errors", errors_}});
    return violations_.empty() && errors_.empty() ? Exit::Done : Exit::Finding;
  }

private:
  const Model& model_;
  Console& console_;
  Simulation simulation_;
  ShownTrace trace_;
  std::string notes_;
  Json steps_ = Json::array();
  Json violations_ = Json::array();
  Json errors_ = Json::array();
};

void simulate_file(const Model& model, const std::string& path, Session& session, Console& console) {
  const auto table = read_input_table(path, model);
  const auto show = [&] {
    if (!console.wants_json()) console.say(trace_table(model, session.trace(), SIZE_MAX, 0));
    session.say_notes();
  };
  bool running = true;
  for (const auto& row : table.rows) {
    if (row.starts_test && &row != table.rows.data()) {
      show();
      session.reset();
      running = true;
    }
    if (row.starts_test && !row.test.empty())
      console.say(fmt::format("{}Test {}\n", &row == table.rows.data() ? "" : "\n", printable(row.test)));
    running = running && session.run(row.inputs, row.cycles, row.where);
  }
  show();
}

std::string state_line(const Model& model, const Simulation& simulation) {
  std::array<std::string, 3> groups;
  for (const auto id : model.variables.ids()) {
    const auto& variable = model.variables[id];
    if (variable.role > Role::State) continue;
    const bool is_output = variable.role == Role::StoredOutput || variable.role == Role::DerivedOutput;
    auto& group = variable.role <= Role::FixedInput ? groups[0] : groups[is_output ? 2 : 1];
    // Derived outputs have no value until the first observation.
    if (simulation.cycle() > 0 || variable.role != Role::DerivedOutput)
      group += fmt::format(" {}={}", variable.name, value_text(model, variable.type, simulation.now().values[id]));
  }
  const auto subset = simulation.cycle() == 0 ? "" : fmt::format(" | {}", label_of(simulation.now().subset));
  return printable(fmt::format("cycle {}:{}{}", simulation.cycle(), fmt::join(groups, " |"), subset)) + "\n";
}

void simulate_prompt(const Model& model, Session& session, Console& console) {
  const bool interactive = isatty(STDIN_FILENO) != 0;
  if (interactive) console.say(prompt_help + state_line(model, session.simulation()));
  SourceFile typed{"<input>"};
  for (int line_number = 1;; ++line_number) {
    if (interactive) console.say("> ");
    console.flush();
    std::string line;
    const bool has_line = static_cast<bool>(std::getline(std::cin, line));
    console.control().throw_if_stopped();
    const auto command = trim(line);
    if (!has_line || command == "quit" || command == "exit") return;
    typed.text += line + "\n";
    try {
      if (command == "help" || command == "?") {
        console.say(prompt_help);
        continue;
      }
      if (command == "reset") {
        session.reset();
      } else {
        const auto row = parse_typed_cycle(line, {&typed, line_number}, model, session.simulation().current_inputs());
        session.run(row.inputs, row.cycles, row.where);
      }
      console.say(state_line(model, session.simulation()));
      session.say_notes();
    } catch (const InputError& error) {
      // A person can try again; a script would go on from the wrong state.
      if (!interactive) throw;
      console.warn(error.what());
    }
  }
}

} // namespace

Exit simulate_command(const Arguments& arguments, Console& console) {
  auto model = load_model(arguments.files[0]);
  Session session(model, console);
  if (const auto& error = session.simulation().initial_error())
    session.note_error(*error, 0);
  else if (arguments.inputs.empty())
    simulate_prompt(model, session, console);
  else
    simulate_file(model, arguments.inputs, session, console);
  return session.finish();
}

} // namespace trapline::cli

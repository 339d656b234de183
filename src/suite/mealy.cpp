#include "suite/mealy.hpp"

#include "search/encoding.hpp"
#include "suite/suite.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <deque>

namespace trapline {
namespace {

constexpr std::size_t most_inputs = 4096;
constexpr std::size_t most_cells = 2'000'000;

[[noreturn]] void refuse(const std::string& why, const std::string& hint) {
  throw UsageError(fmt::format("--complete cannot be used on this model: {}\n  hint: {}", why, hint));
}

std::vector<Inputs> all_inputs(const Model& model) {
  std::vector<Inputs> alphabet(1);
  for (const auto id : model.inputs) {
    const auto& input = model.variables[id];
    if (input.role == Role::FixedInput)
      refuse(fmt::format("'{}' is fixed, so not every input is possible in every state", input.name),
             "make it a constant");
    if (alphabet.size() * static_cast<std::size_t>(input.range.size()) > most_inputs)
      refuse(fmt::format("its inputs have more than {} combinations, too many to enumerate", grouped(most_inputs)),
             "the guarantee needs every value tried in every state; narrow the ranges");
    std::vector<Inputs> longer;
    for (const auto& start : alphabet)
      for (auto value = input.range.low; value <= input.range.high; ++value)
        longer.emplace_back(start).push_back(value);
    alphabet = std::move(longer);
  }
  return alphabet;
}

template <class Key>
int number_of(std::map<Key, int>& numbers, Key key) {
  return numbers.try_emplace(std::move(key), static_cast<int>(numbers.size())).first->second;
}

} // namespace

bool is_plain_table(const Model& model) {
  return model.machines.size() == 1 && model.machines.begin()->is_event_table() && model.inputs.size() == 1 &&
         model.outputs.size() == 1 &&
         model.machines.begin()->states.size() *
                 static_cast<std::size_t>(model.variables[model.inputs[0]].range.size()) <=
             most_cells;
}

Mealy mealy_of_table(const Model& model) {
  const auto& machine = *model.machines.begin();
  const auto& x = model.expressions;
  Mealy table{static_cast<int>(model.variables[model.inputs[0]].range.size())};
  table.outputs = table.targets =
      std::vector(machine.states.size() * static_cast<std::size_t>(table.input_count), Mealy::undefined);
  for (const auto move : machine.moves.ids()) {
    const auto& transition = machine.transitions[machine.moves[move].transition];
    const auto cell = table.cell(static_cast<int>(machine.moves[move].source),
                                 static_cast<int>(x[x[transition.guard].operand[1]].value));
    table.targets[cell] = static_cast<int>(machine.destination(move));
    table.outputs[cell] = static_cast<int>(x[transition.actions[0].value.value_or(ExprId{})].value);
  }
  return table;
}

Mealy enumerate(const Model& model, const Control& control) {
  Mealy machine{.alphabet = all_inputs(model)};
  machine.input_count = static_cast<int>(machine.alphabet.size());
  Encoding encoding(model, {});
  // Values that no guard tells apart may still reach an output.
  encoding.roundings.clear();
  const Interpreter interpreter(model);
  const auto outputs_of = [&](const Snapshot& snapshot) { return step_of(model, snapshot).outputs; };
  // A stored output that nothing reads is state all the same, unless every cycle assigns it.
  const auto key_of = [&](const Snapshot& snapshot) {
    return std::pair(encoding.state_of(snapshot), model.is_one_table() ? std::vector<Value>() : outputs_of(snapshot));
  };
  std::map states{std::pair{key_of(interpreter.initial()), 0}};
  std::map<std::vector<Value>, int> replies;
  for (std::deque pending{interpreter.initial()}; !pending.empty(); pending.pop_front()) {
    control.progress(fmt::format("enumerating the model: {} so far", count_of(states.size(), "state")));
    if (states.size() * machine.alphabet.size() > most_cells)
      refuse(fmt::format("it has more than {} pairs of a state and an input", grouped(most_cells)),
             "shorten its timers, or narrow its ranges");
    for (const auto& inputs : machine.alphabet) {
      auto snapshot = pending.front();
      const auto [refusal, error] = interpreter.step(snapshot, inputs);
      const auto outputs = outputs_of(snapshot);
      const auto* const hint = "the guarantee needs one right answer to every input in every state";
      if (const auto& mishap = refusal ? refusal : error)
        refuse("its behaviour is not fully specified: " + mishap->message, hint);
      if (std::ranges::count(outputs, unspecified) > 0)
        refuse("its behaviour is not fully specified: an output is assigned 'any'", hint);
      if (is_idling(model, snapshot)) refuse("its behaviour is not fully specified: a state has no way out", hint);
      const auto known = states.size();
      machine.targets.push_back(number_of(states, key_of(snapshot)));
      machine.outputs.push_back(number_of(replies, outputs));
      if (states.size() > known) pending.push_back(std::move(snapshot));
    }
  }
  return machine;
}

std::vector<int> classes_of_states(const Mealy& machine) {
  std::vector<int> classes(static_cast<std::size_t>(machine.state_count()));
  enum class ClassId : std::uint32_t {};
  for (std::size_t count = 0;;) {
    RowTable<ClassId> signatures(2 * static_cast<std::size_t>(machine.input_count));
    std::vector<int> refined;
    std::vector<Word> signature;
    for (int state = 0; state < machine.state_count(); ++state) {
      signature.clear();
      for (int input = 0; input < machine.input_count; ++input) {
        const auto target = machine.next(state, input);
        signature.insert(signature.end(),
                         {machine.output(state, input),
                          target == Mealy::undefined ? target : classes[static_cast<std::size_t>(target)]});
      }
      refined.push_back(static_cast<int>(signatures.intern(signature)));
    }
    classes = std::move(refined);
    if (std::exchange(count, signatures.size()) == signatures.size()) return classes;
  }
}

Mealy minimised(const Mealy& machine) {
  // Classes are numbered in the order of their first states, so state 0 stays state 0.
  const auto classes = classes_of_states(machine);
  Mealy result{.input_count = machine.input_count, .alphabet = machine.alphabet};
  for (int state = 0; state < machine.state_count(); ++state) {
    if (classes[static_cast<std::size_t>(state)] != result.state_count()) continue;
    for (int input = 0; input < machine.input_count; ++input) {
      result.targets.push_back(classes[static_cast<std::size_t>(machine.next(state, input))]);
      result.outputs.push_back(machine.output(state, input));
    }
  }
  return result;
}

} // namespace trapline

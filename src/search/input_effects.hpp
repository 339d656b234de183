#pragma once

#include "search/encoding.hpp"
#include "search/input_uses.hpp"
#include "transform/folding.hpp"

namespace trapline {

/// All that one cycle makes of some inputs, as terms over them. If two rows of values for those inputs make each term
/// equal, whatever its unknowns are, then they give the same refusal, failure, label and next state.
struct Effects {
  ExprId refused{};           ///< True only where the inputs are certainly refused.
  std::vector<ExprId> states; ///< The next state of each machine asked for.
  std::vector<ExprId> others;
};

/// Runs one cycle with some inputs as symbols. Only the places that read those inputs are run: any other place does the
/// same for two rows as long as these do, so what it writes is left unknown, as are the other inputs and the state.
class EffectFinder {
public:
  EffectFinder(const Encoding& encoding, const InputUses& uses, std::span<const VariableId> inputs, Folder& folder);

  const std::vector<ExprId>& input_terms() const { return input_terms_; }
  /// The variables of `context` start with these values. The first `machine_count` are states of machines.
  Effects run(std::span<const VariableId> context, std::span<const Value> values, std::size_t machine_count);

private:
  using Values = std::map<VariableId, ExprId>;
  struct Written {
    ExprId term;
    std::size_t place; ///< The machines before this one had run by then.
  };
  struct Translation {
    std::size_t version = 0;
    ExprId term{};
  };

  ExprId value(ExprId id);
  ExprId translate(ExprId id);
  ExprId fails(ExprId id);
  ExprId read(VariableId variable);
  ExprId unknown_value(VariableId variable);
  ExprId memory(const Node& owner);
  ExprId both(ExprId a, ExprId b) { return folder_.make(Op::And, a, b); }

  void write(VariableId variable, ExprId term);
  void move_to(std::size_t place);
  void note_effect(ExprId when, ExprId term);
  void note_stored(ExprId when, ExprId term, Slot slot);
  void take_note(VariableId note, ExprId word, ExprId when);
  std::optional<ExprId> bit_of_note(const Node& node);
  void find_what_is_read();
  void assume();
  void run(const Machine& machine);
  void take(const Machine& machine, const Transition& transition, ExprId when, Values& merged);
  void assign(VariableId target, ExprId expr, ExprId when);
  void observe();

  const Encoding& encoding_;
  const Model& model_;
  const InputUses& uses_;
  Readers readers_;
  Folder& folder_;
  std::vector<ExprId> input_terms_;
  std::map<std::pair<Slot, std::size_t>, ExprId> symbols_; ///< By the place at which the slot got that value.
  std::map<VariableId, Written> written_;
  std::set<VariableId> is_read_;                        ///< By the places that are run.
  std::map<std::pair<VariableId, Value>, ExprId> bits_; ///< Of notes, by their weights.
  Values assigned_;                                     ///< By the transition being taken.
  std::size_t place_ = 0;
  std::size_t version_ = 1; ///< Goes up whenever a variable changes.
  std::unordered_map<ExprId, Translation> values_;
  std::unordered_map<ExprId, Translation> failures_;
  Effects effects_;
};

} // namespace trapline

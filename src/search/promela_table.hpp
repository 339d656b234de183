#pragma once

#include "model/model.hpp"
#include "search/promela_numbers.hpp"

#include <map>

namespace trapline {

/// A large machine as data in embedded C, which SPIN and the compiler read far faster than statements.
class PromelaTable {
public:
  /// Empty unless the machine is large, its guards only ask for values of a few variables, and its actions only assign
  /// constants. Imported machines and most of their mutants are like that.
  static std::optional<PromelaTable> of(const Model& model, const Machine& machine);

  std::string declarations() const;
  /// 0 in a state with no way out; -1 where no guard is true.
  std::string move() const;
  /// What a move may assign, the state included, and its value after the move.
  std::vector<std::pair<VariableId, std::string>> effects() const;

private:
  /// The variables that the guards test lie side by side in one word, so a guard is: `word & mask == bits`.
  struct Test {
    Value mask = 0;
    Value bits = 0;
  };

  PromelaTable(const Model& model, const Machine& machine) : model_(model), machine_(machine) {}

  bool add_to(Test& test, ExprId guard);
  bool add_rows(std::vector<Value>& numbers);
  bool add_effects(std::vector<Value>& numbers);

  const Model& model_;
  const Machine& machine_;
  std::map<VariableId, int> shifts_;
  int bits_used_ = 0;
  std::map<VariableId, std::size_t> columns_;
  std::size_t first_effect_ = 0;
  PromelaNumbers numbers_{{}};
};

} // namespace trapline

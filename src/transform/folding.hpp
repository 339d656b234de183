#pragma once

#include "model/expression.hpp"

namespace trapline {

/// Conditions and numbers over inputs and unknowns, simplified as they are made. A division by zero gives 0.
/// Equal ids mean equal values, whatever the inputs and the unknowns are.
class Folder {
public:
  using Replacements = std::span<const std::pair<ExprId, ExprId>>;

  const Expressions& terms() const { return terms_; }
  const Node& operator[](ExprId term) const { return terms_.nodes()[term]; }
  /// Counts the steps taken so far.
  std::size_t work() const { return work_; }

  ExprId truth(bool value) const { return value ? true_ : false_; }
  /// Every type but `bool` becomes an integer.
  ExprId constant(Type type, Value value);
  ExprId number(Value value) { return constant(integer_type, value); }
  /// Inputs are numbered from 0 in the order of their making, and come before all unknowns.
  ExprId input(Type type, Interval range);
  ExprId unknown(Type type, Interval range);
  ExprId make(Op op, ExprId a, ExprId b = {}, ExprId c = {});

  bool reads_input(ExprId term) const { return input_bits_[term] != 0; }
  /// The number of the input that evaluating the term comes to first. It must read one.
  std::size_t first_input(ExprId term) const;
  void replace(Replacements replacements, std::span<ExprId> terms);

private:
  ExprId registered(ExprId term, std::uint64_t input_bits = 0);
  ExprId plain(Op op, std::array<ExprId, 3> operands);
  ExprId junction(Op op, ExprId a, ExprId b);
  ExprId selection(ExprId condition, ExprId a, ExprId b);
  ExprId comparison(Op op, ExprId a, ExprId b);
  bool are_opposite(ExprId a, ExprId b) const;
  ExprId replaced(ExprId term, std::uint64_t input_bits);

  struct Replaced {
    std::uint32_t pass = 0;
    ExprId by{};
  };

  Expressions terms_;
  Indexed<ExprId, std::uint64_t> input_bits_; ///< Input n has bit n mod 64.
  Indexed<ExprId, Replaced> replaced_;
  std::uint32_t pass_ = 0;
  std::size_t symbols_ = 0;
  std::size_t work_ = 0;
  ExprId false_ = registered(terms_.truth(false));
  ExprId true_ = registered(terms_.truth(true));
};

} // namespace trapline

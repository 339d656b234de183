#pragma once

#include "model/model.hpp"
#include "smv/operators.hpp"

#include <map>

namespace trapline::smv {

/// Declares NuSMV's variables.
///
/// A BDD that relates two numbers grows exponentially unless their bits alternate, and NuSMV keeps each word's bits
/// together. So wide numbers that meet in the model are declared bit by bit.
class Storage {
public:
  /// `roots` are all expressions that will be evaluated.
  Storage(Module& module, const Model& model, std::span<const ExprId> roots);

  /// `source` is the model's expression that reads the variable, if there is one.
  Term add(const std::string& name, Type type, Interval range, std::optional<ExprId> source = {},
           bool is_frozen = false);
  void assign(const Term& variable, const Term& initial, const Term& next);
  /// Call it once, after the last `add`.
  void finish();

  Term constant(Type type, Value value);
  std::optional<ExprId> reader_of(VariableId variable) const;

private:
  struct Member {
    std::string section;
    std::vector<std::string> bits; ///< The lowest first.
  };

  ExprId group_of(ExprId id) const;
  void unite(ExprId a, ExprId b);
  Term add_bits(const std::string& name, Interval range, ExprId group, const std::string& section);

  Module& module_;
  const Model& model_;
  std::map<VariableId, ExprId> readers_;
  std::map<ExprId, ExprId> links_;
  std::map<ExprId, std::size_t> sources_in_group_;
  std::map<ExprId, std::vector<Member>> groups_;
  std::map<std::string, std::vector<std::string>> bits_;
};

} // namespace trapline::smv

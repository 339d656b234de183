#pragma once

#include "transform/folding.hpp"

#include <map>
#include <memory>
#include <set>

namespace trapline {

/// Some inputs, by their terms, and rows of values for them.
struct Cases {
  std::vector<ExprId> inputs;
  std::vector<std::vector<Value>> rows;
};

/// Finds the few rows of wide inputs that stand for all of them.
class NumberClasses {
public:
  explicit NumberClasses(Folder& folder);
  NumberClasses(const NumberClasses&) = delete;
  NumberClasses& operator=(const NumberClasses&) = delete;
  ~NumberClasses();

  /// Whatever values these inputs, the other inputs and the unknowns have, each of the cases has a row that leaves all
  /// the terms unchanged. An input for which no such rows were found is in none of the cases.
  std::vector<const Cases*> of(std::span<const ExprId> terms, std::set<ExprId> inputs, std::size_t most_rows);

private:
  struct Prover;

  const std::optional<Cases>& classes_of(const std::vector<ExprId>& inputs, const std::vector<ExprId>& views,
                                         std::size_t most_rows);

  Folder& folder_;
  std::unique_ptr<Prover> prover_; ///< Made when it is first needed.
  std::map<std::tuple<std::vector<ExprId>, std::vector<ExprId>, std::size_t>, std::optional<Cases>> known_;
};

} // namespace trapline

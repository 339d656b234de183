#pragma once

#include "solver/landmarks.hpp"

namespace trapline {

/// A cell has a value.
struct Literal {
  std::size_t cell;
  Value value;
  auto operator<=>(const Literal&) const = default;
};

/// One cell, or the sum of two, each times a factor. A second factor of 0 leaves the second cell out.
struct Measure {
  std::array<std::size_t, 2> cells{};
  std::array<Value, 2> factors{};
  auto operator<=>(const Measure&) const = default;
};

/// While the literals all hold, the measure is at most `most`. Without a measure, they never all hold.
struct Fact {
  std::vector<Literal> when;
  std::optional<Measure> measure;
  Value most = 0;
  auto operator<=>(const Fact&) const = default;

  Term in(z3::context& z3, const TermRow& cells) const;
};

/// The strongest facts of a few fixed forms that are true of all the states seen so far.
class Conjecture {
public:
  /// How many literals a bound may depend on. One more may exclude each other. The first bounds no sums.
  enum class Detail { SingleCells, OneLiteral, TwoLiterals };

  Conjecture(const SymbolicModel& symbolic, const Landmarks& landmarks, Detail detail);

  /// Weakens the facts to admit this state, and tells whether any changed. A bound that the solver keeps forcing up
  /// jumps to the next landmark, and in the end to infinity.
  bool admit(const std::vector<Value>& cells, bool is_from_solver);
  /// Leaves out those that follow from simpler ones.
  std::vector<Fact> facts() const;

private:
  static constexpr Value unbounded = INT64_MAX;

  struct Bound {
    std::size_t measure;
    Value most = INT64_MIN;
    int raises = 0;
  };
  /// All that is known of the states in which some literals hold.
  struct Case {
    std::vector<std::size_t> literals; ///< Sorted.
    bool is_seen = false;
    std::vector<bool> seen_with; ///< By literal.
    std::vector<Bound> bounds;   ///< Sorted by measure.
  };
  struct Scale {
    Measure measure;
    std::vector<Value> steps;           ///< Where its bounds may come to rest.
    bool takes_any_value = false;       ///< They may also rest on whatever value was seen.
    std::array<std::size_t, 2> parts{}; ///< The measures that it is made from.
  };

  void choose_literals();
  void measure_cells(const Landmarks& landmarks);
  void measure_pairs(const Landmarks& landmarks, std::size_t singles);
  void measure_ramps(const Landmarks& landmarks, std::size_t singles);
  void choose_cases(Detail detail);
  void add_case(std::vector<std::size_t> literals, bool bounds_everything);
  bool are_rivals(std::size_t a, std::size_t b) const;
  bool is_flag(std::size_t literal) const;
  bool owns_timer(std::size_t literal, std::size_t cell) const;
  bool raise(Bound& bound, Value value, bool is_from_solver) const;
  const Case& case_of(std::size_t literal) const { return cases_[1 + literal]; }
  Value inherited_bound(const Case& known, std::size_t measure) const;
  Value bound_in(const Case& known, std::size_t measure) const;
  void add_facts(const Case& known, std::vector<Fact>& facts) const;

  const SymbolicModel& symbolic_;
  std::vector<Literal> literals_;
  std::vector<Scale> scales_;
  std::vector<Case> cases_; ///< That of no literal, then one for each, then pairs.
};

} // namespace trapline

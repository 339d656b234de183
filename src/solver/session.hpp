#pragma once

#include "solver/terms.hpp"
#include "support/control.hpp"

#include <thread>

namespace trapline {

/// The question is beyond the solver, or its allowance is spent.
struct SolverGaveUp : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A Z3 context for one thread. Its effort is counted in Z3's own steps, so only the deadline can make answers vary.
class Session {
public:
  /// Some 15 million take a second.
  using Effort = std::int64_t;

  Session(const Control& control, Deadline deadline);

  z3::context& z3() { return z3_; }
  z3::solver new_solver();
  Term unknown(bool is_condition);
  /// A term that is cheap to use and to read from a solution, and that the solver knows to equal this one.
  Term name(z3::solver& solver, const z3::expr& term);

  /// A name that can only be true if the condition is.
  Term switch_for(z3::solver& solver, const z3::expr& condition);

  /// Sets how much all later checks may take together.
  void allow(Effort effort) { limit_ = spent_ + effort; }
  /// Unknown if it takes more than `most`. Throws SolverGaveUp once the allowance or the time is spent.
  z3::check_result check(z3::solver& solver, const std::vector<Term>& assumptions, Effort most = INT32_MAX);
  /// Throws SolverGaveUp rather than leave it open.
  bool is_satisfiable(z3::solver& solver, const std::vector<Term>& assumptions = {});
  void throw_if_stopped() const;

  /// Runs `work`, and returns the reason if it was cut short. Throws Interrupted if the user asked to stop.
  std::optional<std::string> attempt(const std::function<void()>& work) const;

private:
  const Control& control_;
  Deadline deadline_;
  z3::context z3_;
  int names_ = 0;
  Effort counted_by_z3_ = 0;
  Effort spent_ = 0;
  Effort limit_ = 0;
  std::jthread watchdog_;
};

/// The value of a term in a solution; 0 or 1 for a condition.
Value value_in(const z3::model& solution, const z3::expr& term);
std::vector<Value> values_in(const z3::model& solution, const std::vector<Term>& terms);

} // namespace trapline

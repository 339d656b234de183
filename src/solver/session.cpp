#include "solver/session.hpp"

#include <condition_variable>
#include <mutex>

namespace trapline {
namespace {

Session::Effort steps_so_far(const z3::solver& solver) {
  const auto statistics = solver.statistics();
  for (unsigned i = statistics.size(); i-- > 0;)
    if (statistics.key(i) == "rlimit count")
      return statistics.is_uint(i) ? statistics.uint_value(i)
                                   : static_cast<Session::Effort>(statistics.double_value(i));
  return 0;
}

} // namespace

Session::Session(const Control& control, Deadline deadline)
    : control_(control), deadline_(deadline), watchdog_([this](const std::stop_token& closing) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any pause;
        while (!pause.wait_for(lock, closing, std::chrono::milliseconds(50), [&] { return closing.stop_requested(); }))
          if (Clock::now() >= deadline_ || (control_.stop_requested != nullptr && control_.stop_requested->load()))
            Z3_interrupt(z3_);
      }) {}

z3::solver Session::new_solver() {
  z3::solver solver(z3_, z3::solver::simple());
  z3::params settings(z3_);
  // Z3 would otherwise take over SIGINT during each check.
  settings.set("ctrl_c", false);
  settings.set("arith.solver", 2U);
  settings.set("relevancy", 0U);
  solver.set(settings);
  return solver;
}

Term Session::unknown(bool is_condition) {
  return z3_.constant(z3_.int_symbol(names_++), is_condition ? z3_.bool_sort() : z3_.int_sort());
}

Term Session::name(z3::solver& solver, const z3::expr& term) {
  if (term.is_const()) return term;
  auto named = unknown(term.is_bool());
  solver.add(named == term);
  return named;
}

Term Session::switch_for(z3::solver& solver, const z3::expr& condition) {
  if (condition.is_false()) return condition;
  auto named = unknown(true);
  solver.add(either(negation(named), condition));
  return named;
}

z3::check_result Session::check(z3::solver& solver, const std::vector<Term>& assumptions, Effort most) {
  throw_if_stopped();
  if (spent_ >= limit_) throw SolverGaveUp("it takes Z3 too many steps");
  z3_.set("rlimit", static_cast<int>(std::min(most, limit_ - spent_)));
  z3::expr_vector assumed(z3_);
  for (const auto& assumption : assumptions) assumed.push_back(assumption);
  const auto result = solver.check(assumed);
  // An answer that an interruption may have touched is not used.
  throw_if_stopped();
  // Z3 does not count the work of starting a check.
  constexpr Effort overhead = 300;
  const auto before = std::exchange(counted_by_z3_, steps_so_far(solver));
  spent_ += counted_by_z3_ - before + overhead + std::ssize(assumptions);
  return result;
}

bool Session::is_satisfiable(z3::solver& solver, const std::vector<Term>& assumptions) {
  const auto result = check(solver, assumptions);
  if (result == z3::unknown) throw SolverGaveUp("Z3 cannot decide it");
  return result == z3::sat;
}

void Session::throw_if_stopped() const {
  control_.throw_if_stopped();
  if (Clock::now() >= deadline_) throw SolverGaveUp("the time limit was reached");
}

std::optional<std::string> Session::attempt(const std::function<void()>& work) const {
  try {
    throw_if_stopped();
    work();
    return std::nullopt;
  } catch (const SolverGaveUp& reason) {
    return reason.what();
  } catch (const z3::exception& error) {
    control_.throw_if_stopped();
    return std::string("Z3 stopped: ") + error.msg();
  }
}

Value value_in(const z3::model& solution, const z3::expr& term) {
  if (const auto constant = constant_in(term)) return *constant;
  // Looking a name up is far quicker than evaluating it.
  if (term.is_const() && !solution.has_interp(term.decl())) return 0;
  const auto value = constant_in(term.is_const() ? solution.get_const_interp(term.decl()) : solution.eval(term, true));
  if (!value) throw SolverGaveUp("Z3 gave a value beyond 64 bits");
  return *value;
}

std::vector<Value> values_in(const z3::model& solution, const std::vector<Term>& terms) {
  std::vector<Value> values;
  values.reserve(terms.size());
  for (const auto& term : terms) values.push_back(value_in(solution, term));
  return values;
}

} // namespace trapline

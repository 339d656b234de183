#include "helpers/random_timed_model.hpp"

#include "helpers/dice.hpp"

#include <fmt/format.h>

namespace trapline::testing {
namespace {

class TimedModelWriter {
public:
  explicit TimedModelWriter(unsigned seed) : dice_(seed) {}

  std::string write() {
    text_ = "input a0, a1, a2, shared : bool\nvar count : 0..2\n";
    for (int machine = 0; machine < 3; ++machine) write_machine(machine);
    if (dice_.one_in(3)) text_ += fmt::format("output both : bool = {} and {}\n", some_state(), some_state());
    if (dice_.one_in(3))
      text_ += dice_.pick({"assume not (a0 and a2)", "assume M2.S2 implies a1", "assume a2 or not prev(a2) or shared",
                           "assume not (M0.S2 and M0.elapsed > 11 cycles and M2.S1)"}) +
               "\n";
    for (int number = 0; number < 3; ++number) text_ += fmt::format("requirement R{}: {}\n", number, requirement());
    return text_;
  }

private:
  std::string duration() { return fmt::format("{} cycles", dice_.between(11, 17)); }
  std::string some_state() {
    const auto machine = dice_.between(0, 2);
    return fmt::format("M{}.S{}", machine, dice_.between(0, 2));
  }

  std::string condition(int machine) {
    const auto own = fmt::format("a{}", machine);
    if (dice_.one_in(6)) return some_state() + dice_.pick({"", " and " + own});
    return dice_.pick({own, "not " + own, own + " and shared", own + " != shared", "not shared"});
  }

  std::string time_limit(int machine) {
    const auto limit = duration();
    const auto other = fmt::format("M{}.elapsed", 1 - machine);
    return dice_.pick({"elapsed >= " + limit, "elapsed >= " + limit, "elapsed == " + limit,
                       "elapsed > " + limit + " and " + condition(machine),
                       "elapsed >= " + limit + " and " + other + " < 12 cycles",
                       machine == 0 ? "held(a0, " + limit + ")" : "elapsed > " + limit});
  }

  void write_machine(int machine) {
    const auto* const subset = dice_.one_in(2) ? "risky " : "";
    text_ += fmt::format("output on{0} : bool = M{0}.S{1}\nmachine M{0} {{\n  initial failsafe state S0\n"
                         "  {2}state S1\n  state S2\n",
                         machine, dice_.between(1, 2), subset);
    const auto action = machine < 2
                            ? std::string()
                            : dice_.pick({"", " { count := min(2, count + 1) }", " { count := (count + 1) mod 3 }",
                                          " { count := count + (if M0.S2 and M1.S2 then 1 else 0) }"});
    text_ += fmt::format("  S0 -> S1 when {}\n", condition(machine));
    if (!dice_.one_in(3)) text_ += fmt::format("  S1 -> S0 when {}\n", condition(machine));
    text_ += fmt::format("  S1 -> S2 when {}{}\n", machine < 2 ? time_limit(machine) : condition(machine), action);
    text_ += fmt::format("  S2 -> S0 when {}\n}}\n",
                         machine < 2 && dice_.one_in(3) ? time_limit(machine) : condition(machine));
  }

  std::string requirement() {
    const auto first = some_state();
    const auto second = some_state();
    const auto limit = duration();
    return dice_.pick({fmt::format("absence({} and {})", first, second),
                       fmt::format("absence(rise({}) and rise({}))", first, second),
                       fmt::format("precedence({}, {})", first, second), fmt::format("response({0}, not {0})", first),
                       fmt::format("maximum_duration({}, {})", first, limit),
                       fmt::format("response_within({0}, not {0}, {1})", first, limit),
                       fmt::format("absence(M0.S2) before ({})", first), "response(M1.S1, not M1.S1)",
                       "absence(count == 2 and " + first + ")"});
  }

  Dice dice_;
  std::string text_;
};

} // namespace

std::string random_timed_model(unsigned seed) { return TimedModelWriter(seed).write(); }

} // namespace trapline::testing

#include "helpers/random_wide_model.hpp"

#include "helpers/dice.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace trapline::testing {
namespace {

using Forms = std::vector<std::string>;

/// Fills in forms from left to right. `$b` is a condition, `$l` an elementary one, `$s` a switch, `$k` a constant, `$c`
/// a comparison, `$a` an action and `$q` a state.
class WideModelWriter {
public:
  explicit WideModelWriter(unsigned seed) : dice_(seed) {
    if (seed % 3 == 0)
      declare_switches();
    else
      declare_numbers();
  }

  std::string write() {
    line("input option : bool fixed\nvar w : bool\noutput lamp : bool");
    allow({"option", "w", "M0.S1", "rise($s)", "prev($s and $s)", "held($s or $s, 2 cycles)"}, leaves_);
    for (int machine = 0, count = dice_.between(1, 3); machine < count; ++machine) {
      line(fmt::format("machine M{} {{\n  initial state S0\n  risky state S1 {{ $a }}\n  state S2", machine));
      for (int left = dice_.between(3, 4); left > 0; --left)
        line(fmt::format("  S{} -> S{} when $b {}", left % 3, (left + 1) % 3, dice_.pick({"", "{ $a }"})));
      if (dice_.one_in(2)) line(dice_.pick({"  any -> $q when $b", "  $q -> stay when $b { $a; $a }"}));
      if (dice_.one_in(4)) line("  $q -> $q when elapsed >= 2 cycles and $l");
      line("}");
    }
    line("output run : bool = M0.S2 and $b");
    if (dice_.one_in(3)) line(dice_.pick({"assume $l or $l or $s", "assume M0.S1 implies $l or $s"}));
    if (dice_.one_in(4)) line("failsafe when $b");
    line(dice_.pick({"requirement R: absence(run and $l)", "requirement R: precedence($l, M0.S2)"}));
    return text_;
  }

private:
  void declare_switches() {
    line("input a, b, c, d, e, f, g, h, i : bool\ninput mode : 0..2");
    switches_ = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
    leaves_ = {"$s", "$s", "not $s", "($s and $s and not $s)", "($s or $s or $s)", "mode == 1"};
  }

  void declare_numbers() {
    line("input a, b : bool\ninput x : 0..33\ninput y : -2..15\nvar v : 0..33\nvar limit : 0..30 := 4");
    switches_ = {"a", "b"};
    leaves_ = {"$s", "x $c $k", "y $c $k"};
    allow({"x $c y + $k", "x $c y + $k", "2 * y $c x - $k", "abs(x - y) $c $k", "x $c min(y / 3 + $k, 12)",
           "x $c y + (if $s then 2 else $k)", "x $c y + limit", "x $c limit", "v $c $k", "v $c $k", "prev(x) $c $k"},
          leaves_);
    allow({"v := x", "v := if $s then x else $k", "limit := $k"}, actions_);
    // These leave little to merge, or can fail.
    if (dice_.one_in(3))
      leaves_.push_back(
          dice_.pick({"x $c v", "x $c prev(y)", "x * y $c 90", "(x + y) mod 4 == 1", "x / (y - 9) $c 2"}));
    if (dice_.one_in(3)) actions_.push_back(dice_.pick({"v := x + 1", "v := x - y", "v := prev(x)", "v := v / 2"}));
  }

  void allow(const Forms& offered, Forms& forms) {
    std::ranges::copy_if(offered, std::back_inserter(forms), [&](const auto&) { return dice_.one_in(2); });
  }

  void line(const std::string& form) { text_ += filled(form) + "\n"; }

  std::string filled(const std::string& form) {
    std::string result;
    for (std::size_t at = 0; at < form.size(); ++at)
      result += form[at] == '$' ? filled(dice_.pick(forms_for(form[++at]))) : std::string(1, form[at]);
    return result;
  }

  Forms forms_for(char hole) const {
    switch (hole) {
    case 'b': return {"($l)", "($l and $l)", "($l and $l)", "($l or $l)", "($l and ($l or $l))", "(($l) xor ($l))"};
    case 'l': return leaves_;
    case 's': return switches_;
    case 'k': return {"0", "1", "5", "9", "14", "20"};
    case 'c': return {"==", "!=", "<", "<=", ">", ">="};
    case 'a': return actions_;
    default: return {"S0", "S1", "S2"};
    }
  }

  Dice dice_;
  Forms switches_;
  Forms leaves_;
  Forms actions_{"w := $b", "w := not w", "lamp := $l"};
  std::string text_;
};

} // namespace

std::string random_wide_model(unsigned seed) { return WideModelWriter(seed).write(); }

} // namespace trapline::testing

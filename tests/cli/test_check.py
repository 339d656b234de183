"""trapline check: verdicts, errors in the model, dead logic and the fault reaction time."""
import re

import pytest

from harness import SHARED, column, needs_shared, verdicts
from models import PRESS, VACUOUS_PRESS, VIOLATED_PRESS

# `n` reaches 3 in three cycles by `up`, and in one by `jump`.
COUNTER = """model Counter
input up, jump : bool
output n : 0..3
output share : 0..12
machine M {{
  initial state Counting
  Counting -> stay when jump and n == 0 {{ n := 3 }}
  {transition}
}}
{more}
requirement Small: universality(n <= 3)
"""


def test_true_requirements_hold(trapline):
    report = trapline.check(PRESS)
    assert verdicts(report) == {"Guarded": "holds", "Warns": "holds"}
    assert report["error_free"] and report["errors"] == []
    assert report["unreachable_states"] == report["dead_transitions"] == []


def test_a_violation_comes_with_the_shortest_trace(trapline):
    report = trapline.check(VIOLATED_PRESS, exit=1)
    assert verdicts(report) == {"Guarded": "holds", "Warns": "holds", "Light": "violated"}
    light = report["requirements"][2]
    assert column(light["trace"], "out", "motor") == [True, True]
    assert [load > 80 for load in column(light["trace"], "in", "load")] == [False, True]
    assert "loop_start" not in light


def test_a_violation_is_shown_as_a_table_of_cycles(trapline):
    text = trapline("check", trapline.write("press.sfm", VIOLATED_PRESS), exit=1).stdout
    assert re.search(r"VIOLATED +Light", text)
    assert re.search(r"cycle .*guard.*load.*motor.*\n +1 .*\n +2 ", text)


def test_a_liveness_violation_is_a_loop(trapline):
    report = trapline.check(PRESS + "requirement Stops: response(motor, not motor)", exit=1)
    stops = report["requirements"][2]
    assert stops["verdict"] == "violated"
    assert set(column(stops["trace"][stops["loop_start"] - 1:], "out", "motor")) == {True}


@pytest.mark.parametrize("text", [
    VACUOUS_PRESS,
    PRESS + "requirement Idle: absence(start) after (motor and not guard)",
    PRESS + "requirement Idle: precedence(start, motor and not guard)",
    PRESS + "requirement Idle: ltl always (motor and not guard implies next start)",
], ids=["response", "scope", "precedence", "implies"])
def test_a_requirement_never_put_to_work_is_vacuous(trapline, text):
    assert verdicts(trapline.check(text, exit=1))["Idle"] == "vacuous"


@pytest.mark.parametrize("requirement, verdict", [
    ("response_within(Ram.Braking, Ram.Idle, 30 ms)", "holds"),
    ("response_within(Ram.Braking, Ram.Idle, 20 ms)", "violated"),
    ("minimum_duration(Ram.Braking, 30 ms)", "holds"),
    ("minimum_duration(Ram.Braking, 40 ms)", "violated"),
    ("maximum_duration(Ram.Braking, 30 ms)", "holds"),
    ("maximum_duration(Ram.Braking, 20 ms)", "violated"),
])
def test_timed_patterns_are_exact_to_the_cycle(trapline, requirement, verdict):
    assert verdicts(trapline.check(f"{PRESS}requirement R: {requirement}", exit=(0, 1)))["R"] == verdict


def test_a_users_own_pattern_is_checked_in_any_scope(trapline):
    report = trapline.check(PRESS + """
        pattern exclusive(A, B) {
          reading "{A} and {B} never coincide"
          formula always not (A and B)
          witness alone "{A} holds alone": eventually (A and not B)
        }
        requirement Lamp: exclusive(motor, lamp == red)
        requirement Button: exclusive(motor, start)
        requirement Scoped: exclusive(motor, start) before (motor)""", exit=1)
    assert verdicts(report).items() >= {"Lamp": "holds", "Button": "violated", "Scoped": "holds"}.items()
    assert report["requirements"][3]["reading"] == "motor and start never coincide"


@pytest.mark.parametrize("transition, more, cause, cycles", [
    ("Counting -> stay when up { n := n + 1 }", "", "0..3", 2),
    ("Counting -> stay when up { share := 12 / (3 - n); n := min(n + 1, 3) }", "", "zero", 2),
    ("Counting -> stay when up { share := 12 mod (3 - n); n := min(n + 1, 3) }", "", "zero", 2),
    ("Counting -> stay when up { n := min(n + 1, 3) }", "assume n < 3", "no input", 1),
], ids=["range", "division", "mod", "dead end"])
def test_an_error_in_the_model_has_the_shortest_trace_and_nothing_holds(trapline, transition, more, cause, cycles):
    report = trapline.check(COUNTER.format(transition=transition, more=more), exit=1)
    [error] = report["errors"]
    assert cause in error["message"] and error["location"].startswith("model.sfm:")
    assert len(error["trace"]) == cycles and error["trace"][0]["in"]["jump"]
    assert not report["error_free"] and verdicts(report) == {"Small": "unknown"}


def test_a_guarded_division_is_no_error(trapline):
    transition = "Counting -> stay when n != 3 and 12 / (3 - n) > 0 { n := n + 1 }"
    assert trapline.check(COUNTER.format(transition=transition, more=""))["error_free"]


def test_dead_logic_is_reported_and_is_no_finding(trapline):
    text = PRESS.replace("  halt:", "  state Jammed\n  shadowed: Moving -> Jammed when not guard and start\n  halt:")
    report = trapline.check(text)
    assert [state["text"] for state in report["unreachable_states"]] == ["Ram.Jammed"]
    [transition] = report["dead_transitions"]
    assert "Moving -> Jammed" in transition["text"] and transition["location"].startswith("model.sfm:16:")
    assert re.search(r"(?s)Unreachable states.*Ram\.Jammed.*never fire", trapline("check", "model.sfm").stdout)


def test_the_subsets_and_the_fault_reaction_time(trapline):
    report = trapline.check(PRESS)
    assert {name: subset["states"] for name, subset in report["subsets"].items()} == {
        "normal": ["Ram.Moving"], "failsafe": ["Ram.Idle"], "risky": ["Ram.Braking"]}
    assert "complete search" in report["risky_stay"].pop("proof")
    assert report["risky_stay"] == {"bound": "finite", "cycles": 3, "ms": 30}
    assert "3 cycles (30 ms)" in trapline("check", "model.sfm").stdout


def test_a_risky_stay_without_bound_is_shown_as_a_loop(trapline):
    stay = trapline.check(PRESS + "risky when motor and load > 90")["risky_stay"]
    assert stay["bound"] == "none"
    assert {step["subset"] for step in stay["trace"][stay["loop_start"] - 1:]} == {"risky"}
    assert "no bound" in trapline("check", "model.sfm").stdout


def test_min_sil_keeps_that_level_and_above(trapline):
    assert list(verdicts(trapline.check(VIOLATED_PRESS, "--min-sil", 1))) == ["Guarded", "Warns"]
    assert list(verdicts(trapline.check(VIOLATED_PRESS, "--min-sil", 3))) == ["Guarded"]


@needs_shared
def test_the_public_emergency_stop_is_proved(trapline):
    report = trapline.json("check", SHARED / "examples/emergency_stop.sfm")
    assert verdicts(report) == {f"R{number}": "holds" for number in range(1, 6)}

"""Decimal numbers, from the model to the system under test. Python's fractions are the judge of the arithmetic."""
import json
import math
import random
import re
import sys
from fractions import Fraction

import pytest

from harness import column, cycles_of, statuses

TANK = """model Tank
input level : -1.0..5.0 step 0.1
output shown : -1.0..5.0 step 0.5 = round(level, 0.5)
output tripled : -3.0..15.0 step 0.1 = 3 * level
output high : bool = level > 10.0 / 3
"""
# Binary floating point makes 3 * 0.1 come out as 0.30000000000000004.
TANK_SYSTEM = """import json, math, sys
for line in sys.stdin:
    level = json.loads(line).get("in", {}).get("level", 0)
    out = {"shown": math.floor(2 * level + 0.5) / 2, "tripled": 3 * level + ERROR, "high": level > 10 / 3}
    print(json.dumps({"out": out}), flush=True)
"""
ROUNDINGS = {"floor": math.floor, "ceil": math.ceil,
             "round": lambda x: math.floor(abs(x) + Fraction(1, 2)) * (1 if x > 0 else -1)}
EXACT = {name: lambda x, step=1, to_whole=to_whole: Fraction(to_whole(x / step)) * step
         for name, to_whole in ROUNDINGS.items()}


def exact_value(text, values):
    return eval(re.sub(r"\d+(\.\d+)?", r"Fraction('\g<0>')", text), {"Fraction": Fraction, **EXACT, **values})


def random_number(dice, depth):
    if depth == 0:
        return dice.choice(["a", "a", "b", "b", "n", "0.045", "2.5", "3", "(1.0 / 3)"])
    x, y = random_number(dice, depth - 1), random_number(dice, dice.randrange(depth))
    rounding, step = dice.choice(list(ROUNDINGS)), dice.choice(["", ", 0.1", ", 0.25", ", 2"])
    return dice.choice([f"({x} + {y})", f"({x} - {y})", f"({x} * {dice.choice(['0.5', '7', 'b'])})", f"(-{x})",
                        f"({x} / {dice.choice(['3.0', '0.7', '(-1.5)'])})", f"min({x}, {y})", f"max({x}, {y})",
                        f"abs({x})", f"{rounding}({x}{step})", f"{rounding}({x} / (n + 0.5){step})"])


@pytest.mark.parametrize("seed", range(10))
def test_arithmetic_is_exact(trapline, seed):
    dice = random.Random(seed)
    numbers = [f"{dice.choice(list(ROUNDINGS))}({random_number(dice, 3)}, 0.01)" for _ in range(3)]
    truths = [f"{random_number(dice, 2)} {operator} {random_number(dice, 2)}" for operator in ("<", "==", ">=")]
    model = "model M input a : -1.0..1.0 step 0.1 input b : -0.75..1.00 step 0.25 input n : -2..2\n"
    model += "".join(f"output x{i} : -9000..9000 step 0.01 = {text}\n" for i, text in enumerate(numbers))
    model += "".join(f"output p{i} : bool = {text}\n" for i, text in enumerate(truths))
    rows = "".join(f"{a / 10},{b / 4},{n}\n" for a in range(-10, 11) for b in range(-3, 5) for n in range(-2, 3))
    table = trapline.write("in.csv", "a,b,n\n" + rows)
    trace = trapline.json("simulate", trapline.write("m.sfm", model), table)["trace"]
    suite = trapline.generate("m.sfm", cover="conditions,boundaries")
    assert len(trace) == 840 and suite["tests"]
    for step in trace + [step for test in suite["tests"] for step in test["steps"]]:
        values = {name: Fraction(str(value)) for name, value in step["in"].items()}
        assert [Fraction(str(value)) if name[0] == "x" else value for name, value in step["out"].items()] == [
            exact_value(text, values) for text in numbers + truths]


@pytest.mark.parametrize("declaration, value", [
    ("0..100 = v * 10", 25), ("0..100 = floor(v) / 2 * 2 + 7 / 2", 5), ("0..9 = round(7 / 2)", 4),
    ("0..100 step 5 = 5 * n", 15), ("0.0..9.0 step 0.25 = n + 0.75", 3.75), ("0.0..9.0 step 0.1 = v mod 0.7", 0.4),
    ("bool = v in {1, 2.50}", True), ("bool = prev(v) + step == 1.25", True),
    ("0.0..9.0 step 0.1 = if n > 2 then 4 else v", 4), ("bool = held(true, floor(v - 2) * 1 cycles)", True),
    ("0.0..9.0 step 0.5 = whole / 2 output whole : 0..9 step 1 = n", 1.5),
    ("0..9 = whole / 2 output whole : 0..99 = v * 10 - 20", 2),
])
def test_decimals_mix_with_the_rest_of_the_language(trapline, declaration, value):
    model = trapline.write("m.sfm", f"""model M const step = 0.25
        input v : 0..5 step step * 0.4 := 1 input n : 0..5 output o : {declaration}""")
    assert column(trapline.json("simulate", model, typed="v=2.5 n=3\n")["trace"], "out", "o") == [value]


@pytest.mark.parametrize("text, cause", [
    ("output o : 0.0..9.0 step 0.1 = v / 2", "'v / 2' may not be a multiple of the step 0.1"),
    ("output o : 0..9 = v", "write 'round(v)'"),
    ("var x : 0..9 machine M { initial state S { x := v + 1 } }", "'v + 1' may not be a whole number"),
    ("var x : 0.0..1.0 step 0.5 := 0.2", "'0.2' is not a multiple of the step 0.5"),
    ("var x : 0.0..1.0 step 0.5 := 1.5", "1.5 is outside the range 0.0..1.0"),
    ("var x : 0.0..1.0", "needs a step"),
    ("var x : 0.0..1.0 step 0.3", "not a multiple of the step 0.3"),
    ("var x : 0.0..1.0 step 0", "more than zero"),
    ("var x : 0..1 step 1.0 / 3", "a step must be a decimal"),
    ("var x : 0..9 step 0.000000001", "does not fit"),
    ("assume 1 / 3 + v > 1", "drops the fraction"),
    ("assume v * (2 - 1 / 3) > 1", "drops the fraction"),
    ("assume 1 / v > 2", "which varies"),
    ("assume v / 0.0 > 2", "division by zero"),
    ("assume v * 0.000001 * 0.000001 > 2", "too fine"),
    ("assume v > 0.1234567891", "too many digits"),
    ("assume held(v > 1, v * 2 cycles)", "may not be a whole number"),
])
def test_what_cannot_be_exact_is_refused(trapline, text, cause):
    model = trapline.write("m.sfm", f"model M input v : 0.0..5.0 step 0.1\n{text}")
    message = trapline("check", model, exit=2).stderr
    assert "m.sfm:2:" in message and cause in message


def test_errors_and_traces_show_decimals(trapline):
    model = trapline.write("m.sfm", "model M input v : 0.0..2.0 step 0.5 output o : 0.0..2.0 step 0.1 = v + 0.3")
    text = trapline("check", model, exit=1).stdout
    assert "'o' would be 2.3, outside its range 0.0..2.0" in text and re.search(r"^ *1 .*2\.0", text, re.MULTILINE)


def test_suites_and_tables_hold_decimals(trapline):
    model = trapline.write("tank.sfm", TANK)
    suite = trapline.generate(model, cover=None)
    assert suite["inputs"] == [{"name": "level", "type": "decimal", "min": -1, "max": 5, "step": 0.1}]
    levels = [level for test in suite["tests"] for level in column(cycles_of(test), "in", "level")]
    assert {-1, 3.3, 3.4, 5} <= set(levels)
    assert any("with level just above 10.0 / 3," in goal["purpose"] for goal in suite["goals"])
    trapline("export", "out/suite.json", "--format", "csv", "-o", "tests.csv")
    assert ",3.4,3.5,10.2,true," in trapline.read("tests.csv")
    for tests in "out/suite.json", "tests.csv":
        fates = {mutant["description"]: mutant["status"] for mutant in trapline.json("mutate", model, tests)["mutants"]}
        assert fates["'floor(level, 0.5)' instead of 'round(level, 0.5)' in output shown"] == "killed"
        assert "survived" not in fates.values()


def test_a_table_may_have_decimal_commas_but_no_value_between_steps(trapline):
    model = trapline.write("tank.sfm", TANK)
    table = trapline.write("in.csv", "level;note\n-0,5;\n2;\n.3;\n1,200;\n")
    assert column(trapline.json("simulate", model, table)["trace"], "in", "level") == [-0.5, 2, 0.3, 1.2]
    message = trapline("simulate", model, trapline.write("in.csv", "level\n0.25\n"), exit=2).stderr
    assert "in.csv:2:1" in message and "a multiple of 0.1 from -1.0 to 5.0" in message
    wide = trapline.write("wide.sfm", TANK.replace("-1.0..5.0 step 0.1", "0.0..2000.0 step 0.1"))
    assert "thousands separator" in trapline("simulate", wide, typed="level=1,200\n", exit=2).stderr


@pytest.mark.parametrize("error, exit", [("0", 0), ("0.01", 1)])
def test_run_forgives_floating_point_and_nothing_more(trapline, error, exit):
    trapline.generate(trapline.write("tank.sfm", TANK), cover=None)
    system = trapline.write("system.py", TANK_SYSTEM.replace("ERROR", error))
    results = trapline.json("run", "out/suite.json", "--", sys.executable, system, exit=exit)
    assert (results["failed"] > 0) == (exit == 1) and results["errors"] == 0


def test_a_suite_written_by_hand_needs_no_declarations(trapline):
    steps = [{"in": {"level": 2}, "out": {"shown": 2}}, {"in": {"level": 3.4}, "out": {"shown": 3.5, "high": True}}]
    suite = trapline.write("hand.json", json.dumps(
        {"format": "trapline-suite", "version": 1, "tests": [{"id": "mine", "steps": steps}]}))
    system = trapline.write("system.py", TANK_SYSTEM.replace("ERROR", "0"))
    assert trapline.json("run", suite, "--", sys.executable, system)["passed"] == 1
    extended = trapline.generate(trapline.write("tank.sfm", TANK), "--extend", suite)
    assert extended["tests"][0]["steps"] == steps


def test_tests_keep_their_values_when_the_step_changes(trapline):
    text = "model M input v : 0..4 step {} output o : bool = v > 2"
    first = trapline.generate(trapline.write("m.sfm", text.format("0.5")), cover="boundaries")
    trapline.write("first.json", json.dumps(first))
    finer = trapline.generate(trapline.write("m.sfm", text.format("0.1")), "--extend", "first.json", cover="boundaries")
    assert finer["tests"][0]["steps"] == first["tests"][0]["steps"]
    assert 2.1 in [step["in"]["v"] for test in finer["tests"] for step in test["steps"]]
    coarser = trapline.write("m.sfm", text.format("1"))
    assert ".5 is not a value of 'v'" in trapline("mutate", coarser, "first.json", exit=2).stderr


def test_boundaries_come_as_near_as_can_be_to_each_piece_of_a_limit_and_to_its_ends(trapline):
    limit = "min(max(2, 1.0 / 3 + b / 7), 3.05)"
    suite = trapline.generate(trapline.write("m.sfm", f"""model M
        input a : 0.0..4.0 step 0.1 input b : 0.0..25.0 step 0.1 output o : bool = a > {limit}"""), cover="boundaries")
    assert "unknown" not in statuses(suite).values()
    tried = {(Fraction(str(step["in"]["a"])), Fraction(str(step["in"]["b"])))
             for test in suite["tests"] for step in test["steps"]}
    for first, last in (0, 116), (117, 190), (191, 250):
        limits = {b: exact_value(limit, {"b": b}) for b in (Fraction(tenths, 10) for tenths in range(first, last + 1))}
        gaps = {(a, b): a - limits[b] for a in (Fraction(tenths, 10) for tenths in range(41)) for b in limits}
        for side in (lambda gap: gap > 0), (lambda gap: gap <= 0):
            for places in limits, [min(limits)], [max(limits)]:
                distances = {point: abs(gap) for point, gap in gaps.items() if side(gap) and point[1] in places}
                assert min(distances[point] for point in tried & distances.keys()) == min(distances.values())

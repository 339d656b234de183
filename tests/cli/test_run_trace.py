"""trapline run --trace, and timing tolerance."""
import random

import pytest

from harness import cycles_of
from models import PRESS

NAMES = "guard", "start", "load", "motor", "lamp"
LOG = """time [ms],guard,start,load,motor,lamp
0,1,0,5,0,off
100,1,1,5,1,green
500,0,1,5,0,red
530,0,1,5,0,off
900,0,1,5,0,off
"""


def judge(trapline, subject, text, *words, exit=0):
    return trapline.json("run", subject, "--trace", trapline.write("log.csv", text), *words, exit=exit)


def rows_of(test, delay=0):
    """The test as a system would record it whose outputs come late."""
    steps = cycles_of(test)
    inputs = [step["in"] for step in steps] + [steps[-1]["in"]] * delay
    outputs = [steps[0]["out"]] * delay + [step["out"] for step in steps]
    return [",".join(str({**given, **seen}[name]) for name in NAMES) for given, seen in zip(inputs, outputs)]


def stamped(suite, delay=0):
    """Rows on change only, with jitter, and with the tests out of order."""
    dice = random.Random(1)
    lines = ["Test,Timestamp," + ",".join(NAMES)]
    for test in reversed(suite["tests"]):
        rows = rows_of(test, delay)
        lines += [f"{test['id']},2027-03-01 10:00:{cycle / 100 + dice.uniform(0, 0.004):06.3f},{row}"
                  for cycle, row in enumerate(rows) if cycle in (0, len(rows) - 1) or row != rows[cycle - 1]]
    return "\n".join(lines)


def test_a_recording_of_the_suite_passes_in_each_ordinary_form(trapline, press):
    suite = trapline.generate(press, cover=None)
    plain = "\n".join([",".join(NAMES), *(row for test in suite["tests"] for row in rows_of(test))])
    spreadsheet = "\ufeffPress 4\r\n\r\n" + plain.upper().replace("GREEN", "green").replace("RED", "red").replace(
        "OFF", "off").replace(",", ";").replace("\n", "\r\n")
    for text in plain, spreadsheet, stamped(suite), trapline("export", "out", "-f", "csv").stdout:
        assert judge(trapline, "out", text)["passed"] == len(suite["tests"])


def test_a_system_passes_within_the_tolerance_and_fails_beyond_it(trapline, press):
    late = stamped(trapline.generate(press, cover=None), delay=3)
    assert judge(trapline, "out", late, "--tolerance", "30ms")["tolerance"] == {"cycles": 3, "ms": 30}
    assert judge(trapline, "out", late, "--tolerance", "29 ms", exit=1)["failed"] > 0
    assert "unit" in judge(trapline, "out", late, "--tolerance", "3", exit=2)["error"]


def test_a_tolerance_excuses_no_early_change_and_no_missed_pulse(trapline, press):
    early = judge(trapline, press, LOG.replace("530", "520"), "--tolerance", "100ms", exit=1)["tests"][0]
    missed = judge(trapline, press, LOG.replace("red", "off"), "--tolerance", "100ms", exit=1)["tests"][0]
    assert (early["cycle"], missed["cycle"]) == (53, 51)
    blink = "guard,start,load,motor,lamp,cycles\n1,0,5,0,off,20\n1,1,5,0,green,1\n0,1,5,0,red,3\n0,1,5,0,off,20"
    assert judge(trapline, press, blink, "--tolerance", "5cycles", exit=1)["tests"][0]["expected"]["motor"] is True


@pytest.mark.parametrize("change, cause", [
    (lambda rows: rows[:3], "ends before"),
    (lambda rows: [row.replace(",5,", ",6,") for row in rows], "does not follow the test"),
    (lambda rows: [row.replace("brakes", "other") for row in rows], "no rows for this test"),
    (lambda rows: [row.replace("red", "") for row in rows], "no output 'lamp'"),
])
def test_an_incomplete_recording_is_never_a_pass(trapline, by_hand, change, cause):
    rows = ["test," + ",".join(NAMES), *["brakes,1,1,5,1,green"] * 2, *["brakes,0,1,5,0,red"] * 3,
            *["brakes,0,1,5,0,off"] * 2]
    broken, following = judge(trapline, by_hand, "\n".join([*change(rows), "rests,0,1,5,0,off"]), exit=4)["tests"]
    assert (broken["verdict"], following["verdict"]) == ("error", "pass") and cause in broken["message"]


def test_any_log_is_judged_by_the_model_and_its_requirements(trapline, press):
    assert judge(trapline, press, LOG)["tests"][0]["cycles_run"] == 91
    assert judge(trapline, press, LOG.replace(",1,", ",1.000,").replace(",5,", ",5.0e+00,"))["passed"] == 1
    sparse = "t_s;guard;start;load;motor;lamp\n0,0;1;0;5;0;off\n0,1;;1;;;\n0,102;;;;1;green\n0,9;;;;;"
    assert judge(trapline, press, sparse)["passed"] == 1
    [coasts] = judge(trapline, press, LOG.replace("5,0,red", "5,1,red"), exit=1)["tests"]
    assert (coasts["cycle"], coasts["violated"]) == (51, [{"id": "Guarded", "cycle": 51}])
    careless = trapline.write("careless.sfm", PRESS + "requirement Dark: absence(lamp == red)")
    assert judge(trapline, careless, LOG, exit=1)["tests"][0]["violated"] == [{"id": "Dark", "cycle": 51}]


def test_a_glitch_or_a_broken_assumption_is_an_error(trapline, press):
    glitch = LOG.replace("900", "700,0,1,5,1,off\n702,0,1,5,0,off\n900")
    assert "'motor' changes twice" in judge(trapline, press, glitch, exit=4)["tests"][0]["message"]
    strict = trapline.write("strict.sfm", PRESS + "assume guard")
    assert "line 4" in judge(trapline, strict, LOG, exit=4)["tests"][0]["message"]


def test_a_map_gives_headings_polarities_and_codes(trapline, press):
    text = LOG.replace("guard", "I0.0").replace("off", "0").replace("green", "2").replace("red", "4")
    text = text.replace(",5,", ",500,").replace("load", "AIW4")
    trapline.write("m.toml", '[inputs]\nguard = "I0.0"\nload = { column = "AIW4", scale = 100 }\n'
                             "[outputs]\nlamp = { values = { off = 0, green = 2, red = 4 } }")
    assert judge(trapline, press, text, "--map", "m.toml")["passed"] == 1


@pytest.mark.parametrize("old, new, message", [
    (" [ms]", "", "unit of this time"), ("530", "30", "backwards"), ("green", "grene", "did you mean 'green'"),
    (",lamp", ",light", "no column for the output 'lamp'"), ("900,0,1,5,0,off", "900,0,1", "fewer cells"),
])
def test_an_unclear_recording_is_refused_with_the_cause(trapline, press, old, new, message):
    assert message in trapline("run", press, "--trace", trapline.write("log.csv", LOG.replace(old, new)), exit=2).stderr


def test_an_error_far_into_a_long_recording_has_its_line(trapline, press):
    text = ",".join(NAMES) + "\r\n" + "0,0,5,0,off\r\n" * 100_000 + "0,maybe,5,0,off\r\n"
    [diagnostic] = judge(trapline, press, text, exit=2)["diagnostics"]
    assert (diagnostic["line"], diagnostic["column"]) == (100_002, 3)


def test_a_column_that_could_be_the_time_is_never_passed_over(trapline, press):
    late = LOG.replace("530", "800").replace("time [ms]", "Zeit [ms]")
    assert "could have the time" in judge(trapline, press, late, "--tolerance", "30ms", exit=2)["error"]
    assert judge(trapline, press, late, "--tolerance", "30ms", "--time-column", "Zeit [ms]", exit=1)["failed"] == 1
    beside = "".join(f"{'T1 [C]' if line.startswith('time') else 20},{line}\n" for line in LOG.splitlines())
    assert judge(trapline, press, beside)["tests"][0]["cycles_run"] == 91


def test_a_recording_that_ends_with_a_change_due_does_not_pass(trapline, press):
    running = LOG[:LOG.index("500")] + "500,0,1,5,1,green"
    assert "still due" in judge(trapline, press, running, "--tolerance", "30ms", exit=4)["tests"][0]["message"]


def test_a_damaged_row_does_not_hide_an_earlier_failure(trapline, press):
    text = LOG.replace("5,0,red", "5,1,red") + "950,0"
    assert "VIOLATE Guarded" in trapline("run", press, "--trace", trapline.write("log.csv", text), exit=2).stdout

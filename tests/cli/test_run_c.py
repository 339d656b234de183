"""trapline run --c, and trapline map."""
import pytest

from harness import ROOT
from models import PRESS
from press_in_c import write_code

FIRMWARE = """#include <stdint.h>
static uint16_t g_level;
static int n_enabled = 1, latched;
static float flow;
static void set_gain(double gain) { flow = (float)(gain * 2); }
static void scan(void) { latched |= g_level > 123 && !n_enabled; }
int main(void) { for (;;) scan(); }
"""
TANK = """model Tank
input level : 0.0..20.0 step 0.1
input gain : 0.0..1.0 step 0.25
input enabled : bool
output alarm : bool = M.Latched
output flow : 0.0..2.0 step 0.5 = 2 * gain
machine M { initial state Clear  state Latched  Clear -> Latched when level > 12.3 and enabled }
"""
TANK_MAP = """include = "firmware.c"
step = "scan()"
[inputs]
level = { c = "g_level", scale = 10 }
gain = "set_gain($)"
enabled = { c = "n_enabled", invert = true }
[outputs]
alarm = "latched"
flow = "flow"
"""


def test_names_that_match_need_no_map(trapline, press):
    suite = trapline.generate(press, cover=None)
    results = trapline.json("run", "out", "--c", write_code(trapline), "-j", 2, "--", "-Wall", "-Werror", "-std=c99")
    assert results["passed"] == len(suite["tests"]) and set(results["system"]["files"]) == {"press.c", "press.h"}


@pytest.mark.parametrize("name", ["emergency_stop", "level_crossing", "two_hand_press"])
def test_the_first_map_fits_an_example(trapline, name):
    model, source = (ROOT / "specs" / name / f"{name}.{ending}" for ending in ("sfm", "c"))
    trapline.generate(model)
    assert trapline.json("map", model, "--c", source, "-o", "maps/c.toml")["gaps"] == []
    assert trapline.json("run", "out", "--c", source, "--map", "maps/c.toml")["passed"] > 0
    assert "your edits" in trapline("map", model, "--c", source, "-o", "maps/c.toml", exit=2).stderr


def test_a_map_reaches_statics_setters_scales_and_polarities(trapline):
    suite = trapline.generate(trapline.write("tank.sfm", TANK), "--max-length", 3, cover="transitions,boundaries")
    words = "run", "out", "--c", trapline.write("firmware.c", FIRMWARE), "--map", trapline.write("m.toml", TANK_MAP)
    assert trapline.json(*words)["passed"] == len(suite["tests"]) > 1
    trapline.write("firmware.c", FIRMWARE.replace("> 123", ">= 123"))
    assert trapline.json(*words, exit=1)["failed"] > 0
    assert "alarm" in trapline(*words[:4], exit=2).stderr


@pytest.mark.parametrize("old, new, exit, message", [
    ("level =", "levle =", 2, "m.toml:4:1: error: 'levle' means nothing here"),
    ('alarm = "latched"\n', "", 2, "does not say where 'alarm' is"),
    ('"latched"', '""', 2, "m.toml:8:9: error: fill in"),
    ('"scan()"', "scan()", 2, "m.toml:2:8: error: this is not valid TOML"),
    ('"latched"', '"lathced"', 4, "m.toml:8:"),
    ('"scan()"', '"scna()"', 4, "m.toml:2:"),
])
def test_a_slip_in_a_map_is_located(trapline, old, new, exit, message):
    trapline.generate(trapline.write("tank.sfm", TANK), cover="transitions")
    trapline.write("m.toml", TANK_MAP.replace(old, new))
    assert message in trapline("run", "out", "--c", trapline.write("firmware.c", FIRMWARE), "--map", "m.toml",
                               exit=exit).stderr


@pytest.mark.parametrize("defect, cause", [("*(volatile int *)0 = 1", "signal 11"), ("exit(0)", "status 0"),
                                           ("for (;;) {}", "--timeout")])
def test_a_crash_or_a_hang_is_an_error_in_its_cycle_and_the_run_goes_on(trapline, by_hand, defect, cause):
    broken, following = trapline.json("run", by_hand, "--c", write_code(trapline), "--timeout", 2, "--",
                                      f"-DWHILE_BRAKING={defect}", exit=4)["tests"]
    assert (broken["verdict"], broken["cycle"], following["verdict"]) == ("error", 3, "pass")
    assert cause in broken["message"]


def test_what_the_code_prints_goes_to_the_log(trapline, by_hand):
    trapline("run", by_hand, "--c", write_code(trapline), "--", '-DWHILE_BRAKING=puts("k")')
    assert trapline.read("system.log") == "k\n" * 3


def test_a_number_that_is_no_value_fails(trapline, by_hand):
    result = trapline.json("run", by_hand, "--c", write_code(trapline), "--", "-DWHILE_BRAKING=out->lamp = 1", exit=1)
    assert result["tests"][0]["actual"] == {"motor": False, "lamp": 1}


def test_coverage_names_the_line_that_no_test_runs(trapline, press):
    trapline.generate(press, cover=None)
    [file] = trapline.json("run", "out", "--c", write_code(trapline), "--coverage")["code_coverage"]
    assert (file["file"], file["lines_not_run"], file["lines_with_branches_not_taken"]) == ("press.c", [15], [14])
    assert file["branches_taken"] == file["branches"] - 1


def test_a_failure_says_whether_a_requirement_is_violated(trapline):
    model = trapline.write("press.sfm", PRESS + "requirement Brief: maximum_duration(lamp == red, 50 ms)\n"
                                                "requirement Inner: absence(Ram.Idle and lamp == red)")
    trapline.generate(model, cover="transitions")

    def run(flag):
        return trapline.json("run", "out", "--c", write_code(trapline), "--", flag, exit=1)["tests"][0]

    coasting, late = run("-DWHILE_BRAKING=out->motor = 1"), run("-DBRAKING=4")
    assert coasting["violated"] == [{"id": "Guarded", "cycle": coasting["cycle"]}]
    assert (late["violated"], late["undecidable"]) == ([], ["Inner"])


def test_shrinking_finds_the_shortest_failure(trapline, press):
    trapline.generate(press, cover=None)
    tests = trapline.json("run", "out", "--c", write_code(trapline), "--shrink", "--", "-DBRAKING=4", exit=1)["tests"]
    shrunk = [test["shrunk"] for test in tests if test["verdict"] == "fail"]
    assert shrunk and all(sum(step["cycles"] for step in steps) == 5 for steps in shrunk)


def test_names_are_not_guessed_between_two(trapline):
    trapline.generate(trapline.write("m.sfm", "model Lamp input on : bool output lit : bool = on "
                                              "requirement R: absence(lit and not on)"))
    code = "int on, wanted_lit, real_lit; void lamp_step(void) { wanted_lit = on; } void watchdog_step(void) {}"
    assert "clear match for lit" in trapline("run", "out", "--c", trapline.write("lamp.c", code), exit=2).stderr
    trapline("run", "out", "--c", trapline.write("lamp.c", code.replace(", real_lit", "")))


def test_results_do_not_replace_a_header(trapline, by_hand):
    trapline("run", by_hand, "--c", write_code(trapline), "-o", "press.h", exit=2)
    assert "typedef" in trapline.read("press.h")

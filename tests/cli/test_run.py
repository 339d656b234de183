"""trapline run, on a process that speaks JSON Lines."""
import hashlib
import json
import re
import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import PATIENCE_SECONDS, cycles_of, wait_until
from press_in_c import OPENED, RUNNING, SUITE

SYSTEM = sys.executable, "-I", Path(__file__).with_name("press_system.py")


def test_a_correct_system_passes_without_the_model_or_spin(trapline, press):
    suite = trapline.generate(press, cover=None)
    (trapline.folder / press).unlink()
    trapline.limit_path_to()
    results = trapline.json("run", "out/suite.json", "-o", "results.json", "--", *SYSTEM)
    assert (results["passed"], results["failed"]) == (len(suite["tests"]), 0)
    assert [(test["id"], test["verdict"]) for test in results["tests"]] == [
        (test["id"], "pass") for test in suite["tests"]]
    assert json.loads(trapline.read("results.json")) == results


def test_a_failure_shows_the_first_wrong_cycle_and_the_requirements(trapline, press):
    test = trapline.generate(press, cover="transitions")["tests"][0]
    cycle = [step["out"]["lamp"] for step in cycles_of(test)].index("red") + 1
    result = trapline.json("run", "out/suite.json", "--", *SYSTEM, "coast", exit=1)["tests"][0]
    assert (result["verdict"], result["cycle"], result["requirements"]) == ("fail", cycle, ["Guarded"])
    assert result["expected"] == {"motor": False, "lamp": "red"}
    assert result["actual"] == {"motor": True, "lamp": "red"}
    text = trapline("run", "out/suite.json", "--", *SYSTEM, "coast", exit=1).stdout
    assert f"cycle {cycle}: motor is true, expected false" in text
    assert re.search("Guarded +SIL 3 +The motor runs only behind the guard", text)


def test_a_generated_suite_finds_a_timer_that_is_one_cycle_late(trapline, press):
    trapline.generate(press)
    assert trapline.json("run", "out/suite.json", "--", *SYSTEM, "late", exit=1)["failed"] > 0


def test_a_suite_written_by_hand_runs(trapline, by_hand):
    assert trapline.json("run", by_hand, "--", *SYSTEM)["passed"] == 2
    results = trapline.json("run", by_hand, "--", *SYSTEM, "late", exit=1)
    assert [(test["verdict"], test["cycle"]) for test in results["tests"]] == [("fail", 6), ("pass", None)]


def test_the_requests_are_a_reset_for_each_test_and_a_line_for_each_cycle(trapline, by_hand):
    trapline("run", by_hand, "--", "sh", "-c", 'tee requests | "$@"', "sh", *SYSTEM)
    assert [json.loads(line) for line in trapline.read("requests").splitlines()] == (
        [{"reset": True}] + [{"in": RUNNING}] * 2 + [{"in": OPENED}] * 5 + [{"reset": True}, {"in": OPENED}])


def test_a_value_of_the_wrong_type_fails(trapline, by_hand):
    result = trapline.json("run", by_hand, "--", *SYSTEM, "text", exit=1)["tests"][0]
    assert (result["cycle"], result["actual"]["motor"]) == (3, "false")


@pytest.mark.parametrize("defect, cause", [
    ("crash", "before it answered"), ("quit", "before it answered"), ("hang", "--timeout"), ("garble", "motor=off"),
    ("forget", "no output 'motor'"),
])
def test_a_broken_system_is_an_error_and_the_next_test_still_runs(trapline, by_hand, defect, cause):
    results = trapline.json("run", by_hand, "--timeout", 3, "--", *SYSTEM, defect, exit=4)
    broken, following = results["tests"]
    assert (broken["verdict"], broken["cycle"]) == ("error", 3) and cause in broken["message"]
    assert following["verdict"] == "pass" and results["passed"] == 1


@pytest.mark.parametrize("command", ["true", "cat", "yes"])
def test_a_program_that_is_no_system_passes_nothing(trapline, by_hand, command):
    assert trapline.json("run", by_hand, "--", command, exit=4)["passed"] == 0


def test_a_missing_program_is_named(trapline, by_hand):
    assert "./controller" in trapline.json("run", by_hand, "--", "./controller", exit=4)["error"]


def test_standard_error_is_kept_as_a_log(trapline, by_hand):
    result = trapline("run", by_hand, "--", *SYSTEM, "chatter")
    assert trapline.read("system.log") == "braking now\n" * 3
    assert "system.log" in result.stdout and result.stderr == ""


@pytest.mark.parametrize("text", [
    json.dumps(SUITE)[:-20],
    "[]",
    json.dumps({**SUITE, "format": "other"}),
    json.dumps({**SUITE, "version": 99}),
    json.dumps({**SUITE, "tests": []}),
    json.dumps(SUITE).replace('"cycles": 2', '"cycles": 0'),
    json.dumps(SUITE).replace('"guard": true, ', ""),
], ids=["cut short", "array", "format", "version", "no tests", "no cycles", "missing input"])
def test_a_damaged_suite_is_refused(trapline, text):
    assert "suite.json" in trapline("run", trapline.write("suite.json", text), "--", *SYSTEM, exit=2).stderr


def test_the_results_name_the_suite_the_system_and_the_time(trapline, by_hand):
    results = trapline.json("run", by_hand, "--label", "SN 17", "--", *SYSTEM)
    assert results["suite"]["sha256"] == hashlib.sha256(trapline.read(by_hand).encode()).hexdigest()
    assert results["system"]["files"][str(SYSTEM[2])] == hashlib.sha256(SYSTEM[2].read_bytes()).hexdigest()
    assert results["system"]["label"] == "SN 17" and results["tolerance"] == {"cycles": 0, "ms": 0}
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", results["started"]) and results["complete"]


def test_tests_are_selected_by_id_requirement_and_sil(trapline, press):
    suite = trapline.generate(press, "--max-length", 6)

    def ids(*words):
        return {test["id"] for test in trapline.json("run", "out", *words, "--", *SYSTEM)["tests"]}

    guarded = {goal["test"] for goal in suite["goals"] if goal.get("requirement") == "Guarded" and "test" in goal}
    assert ids("--requirement", "Guarded") == ids("--min-sil", 2) == guarded < ids("-j", 3)
    assert ids("--test", suite["tests"][-1]["id"]) == {suite["tests"][-1]["id"]}
    assert "'Guarded'" in trapline("run", "out", "--requirement", "Gaurded", "--", *SYSTEM, exit=2).stderr
    trapline("run", "out", "--min-sil", 4, "--", *SYSTEM, exit=2)


def test_junit_keeps_what_a_system_says_as_text(trapline):
    odd = {**SUITE, "tests": [{**test, "id": test["id"] + ' <&"]]>'} for test in SUITE["tests"]]}
    suite = trapline.write("suite.json", json.dumps(odd))
    trapline("run", suite, "--junit", "fail.xml", "--", *SYSTEM, "late", exit=1)
    cases = ElementTree.fromstring(trapline.read("fail.xml")).findall("testsuite/testcase")
    assert [(case.get("name"), [child.tag for child in case]) for case in cases] == [
        ('brakes <&"]]>', ["failure"]), ('rests <&"]]>', [])]
    identity = ElementTree.fromstring(trapline.read("fail.xml")).find(f".//property[@name='sha256 of {SYSTEM[2]}']")
    assert identity.get("value") == hashlib.sha256(SYSTEM[2].read_bytes()).hexdigest()
    trapline("run", suite, "--junit", "error.xml", "--", "sh", "-c", r"read x; printf '<\001\377\n'; read x", exit=4)
    assert ElementTree.fromstring(trapline.read("error.xml")).find("testsuite").get("errors") == "2"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_run_that_is_stopped_loses_nothing_and_can_be_resumed(trapline, stop):
    suite = trapline.write("suite.json", json.dumps({**SUITE, "tests": SUITE["tests"][::-1]}))
    trapline.write("defect", "stall")
    words = "run", suite, "-o", "results.json", "--timeout", 100
    system = "--", "sh", "-c", 'exec "$@" $(cat defect)', "sh", *SYSTEM
    with trapline.start(*words, *system) as process:
        wait_until(lambda: "results.json.partial" in trapline.files()
                   and '"rests"' in trapline.read("results.json.partial"))
        process.send_signal(stop)
        process.wait(PATIENCE_SECONDS)
    assert stop == signal.SIGKILL or json.loads(trapline.read("results.json"))["complete"] is False
    assert "--resume" in trapline(*words, *system, exit=2).stderr
    assert "another system" in trapline(*words, "--resume", "--", *SYSTEM, exit=2).stderr
    kept = json.loads(trapline.read("results.json.partial").splitlines()[1])
    trapline.write("defect", "")
    results = trapline.json(*words, "--resume", *system)
    assert (results["passed"], results["complete"], results["tests"][0]) == (2, True, kept)
    assert "results.json.partial" not in trapline.files()

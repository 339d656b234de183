"""Models that no plain search can finish: wide inputs, long timers and many machines."""
import json
import re
import subprocess
import sys

import pytest

from harness import ROOT, column, statuses, verdicts

# The level and the two timers multiply to millions of states.
TANK = """
model Tank
cycle 100 ms
input level : 0..2000 := 1000
input ack : bool
assume abs(level - prev(level)) <= 10
output valve : bool = Inlet.Open
output horn : bool = Alarm.Sounding
machine Inlet {
  initial state Open  state Shut
  Open -> Shut when held(level >= 1900, 8 s)
  Shut -> Open when level <= 100 and rise(ack)
}
machine Alarm {
  initial state Quiet  state Sounding  state Silenced
  Quiet -> Sounding when level >= 1500
  Sounding -> Silenced when rise(ack)
  Silenced -> Quiet when elapsed >= 30 s
}
requirement Closes: absence(valve and held(level >= 1900, 8 s))
"""

# Whether the watchdog can bite depends on one cycle in 6,000, which an abstraction of the timers cannot tell.
RACE = """
model Race
cycle 10 ms
input go : bool
output bitten : bool = Dog.Bitten
machine Job {
  initial state Idle  state Busy
  Idle -> Busy when go and Dog.Asleep
  Busy -> Idle when elapsed >= 60 s
}
machine Dog {
  initial state Asleep  risky state Watching  state Bitten
  Asleep -> Watching when Job.Busy
  Watching -> Asleep when Job.Idle
  Watching -> Bitten when elapsed >= %d cycles
}
requirement InTime: absence(bitten)
"""


def shape(trapline, *words):
    text = subprocess.check_output([sys.executable, ROOT / "bench/shapes.py", *map(str, words)], text=True)
    return trapline.write("shape.sfm", text)


def test_a_slow_analogue_input_gets_its_boundary_values_and_a_proof(trapline):
    model = trapline.write("tank.sfm", TANK)
    answer = trapline.json("generate", model, "-o", "out", "--cover", "transitions,boundaries")
    assert not answer["search"]["complete"] and verdicts(answer) == {"Closes": "holds"}
    assert re.search("abstraction|induction", answer["requirements"][0]["proof"])
    suite = json.loads(trapline.read("out/suite.json"))
    assert [status for goal, status in statuses(suite).items() if goal.startswith("transitions/")] == ["covered"] * 5
    levels = {step["in"]["level"] for test in suite["tests"] for step in test["steps"]}
    assert levels >= {0, 99, 100, 101, 1499, 1500, 1501, 1899, 1900, 1901, 2000}


def test_a_violation_far_from_reset_is_found(trapline):
    report = trapline.check(TANK + "requirement Stays: absence(rise(valve) and Alarm.Silenced)", exit=1)
    assert verdicts(report) == {"Closes": "holds", "Stays": "violated"}
    assert report["unreachable_states"] == report["dead_transitions"] == []


def test_one_cycle_decides_a_race_of_two_long_timers(trapline):
    safe = trapline.check(RACE % 6000)
    assert verdicts(safe) == {"InTime": "holds"} and safe["risky_stay"]["cycles"] == 6000
    assert [state["text"] for state in safe["unreachable_states"]] == ["Dog.Bitten"]
    [late] = trapline.check(RACE % 5999, exit=1)["requirements"]
    assert column(late["trace"], "out", "bitten") == [False] * 5999 + [True]


@pytest.mark.parametrize("words", [("ring", 12, 900), ("mixed_ring", 7, 40), ("supervisor", 6, 200),
                                   ("two_timers", 2500, 700), ("related", 16, 300), ("stored", 16, 900)], ids=str)
def test_nothing_is_unknown_with_every_kind_of_goal(trapline, words):
    suite = trapline.generate(shape(trapline, *words), cover=None)
    assert set(statuses(suite).values()) == {"covered", "unreachable"}
    assert all("SPIN" in goal["proof"] or "Z3" in goal["proof"] for goal in suite["goals"] if "proof" in goal)


def test_the_tests_of_many_machines_share_their_cycles(trapline):
    def cycles(machines):
        suite = trapline.generate(shape(trapline, "ring", machines, 50), cover="transitions")
        assert list(statuses(suite).values()) == ["covered"] * 6 * machines
        return sum(step.get("cycles", 1) for test in suite["tests"] for step in test["steps"])

    assert cycles(80) <= 2 * cycles(8)


def test_changes_of_subset_are_found_among_very_many_machines(trapline):
    suite = trapline.generate(shape(trapline, "ring", 120, 20), cover="subsets")
    assert set(statuses(suite).values()) == {"covered"}


def test_an_error_in_one_slice_withdraws_the_proofs_of_all(trapline):
    text = trapline.read(shape(trapline, "ring", 10, 50)) + """
        var trips : 0..3
        machine Count { initial state S  S -> stay when rise(M7.Locked) { trips := trips + 1 } }
        requirement Apart: absence(on0 and locked0)"""
    report = trapline.check(text, exit=1)
    assert report["search"]["slices"] > 1 and verdicts(report) == {"Apart": "unknown"}
    assert ["'trips' would be 4" in error["message"] for error in report["errors"]] == [True]


def test_a_large_model_gets_a_mutation_score(trapline):
    model = shape(trapline, "ring", 10, 600)
    trapline.generate(model, cover=None)
    report = trapline.json("mutate", model, "out")
    assert (report["survived"], report["unknown"]) == (0, 0) and report["killed"] > report["random"]["killed"]

"""The examples in specs/, and their C implementations."""
import json

import pytest

from harness import BUILD, ROOT, column, verdicts

MODELS = {path.stem: path for path in sorted((ROOT / "specs").glob("*/*.sfm"))}
CORRECT = sorted({"emergency_stop", "level_crossing", "therac25_repaired", *MODELS} - {"therac25_faulty"})


@pytest.mark.parametrize("name", CORRECT)
def test_the_model_is_proved_and_its_implementation_passes(trapline, name):
    report = trapline.json("generate", MODELS[name], "-o", "out")
    assert set(verdicts(report).values()) == {"holds"}
    assert report["unreachable_states"] == report["dead_transitions"] == []
    assert report["risky_stay"]["bound"] == "finite"
    results = trapline.json("run", "out/suite.json", "--", BUILD / "specs" / name)
    assert results["passed"] == report["suite"]["tests"] > 0


def test_check_finds_the_therac_25_overdose(trapline):
    report = trapline.json("check", MODELS["therac25_faulty"], exit=1)
    [overdose] = [requirement for requirement in report["requirements"] if requirement["verdict"] != "holds"]
    assert (overdose["id"], overdose["verdict"]) == ("NoOverdose", "violated")
    assert column(overdose["trace"], "in", "key") == ["x", "up", "e", "enter", "b"]
    assert overdose["trace"][-1]["out"].items() >= {"beam": True, "power": "high", "spreader_in": False}.items()


def test_the_repaired_therac_25_suite_catches_the_faulty_program(trapline):
    trapline.generate(MODELS["therac25_repaired"], cover=None)
    results = trapline.json("run", "out/suite.json", "--", BUILD / "specs/therac25_faulty", exit=1)
    assert any("NoOverdose" in test["requirements"] for test in results["tests"] if test["verdict"] == "fail")


SHOWN = {"Normal": ("normal", "none"), "Overspeed": ("overspeed", "none"), "Warning": ("warning", "none"),
         "ServiceBrake": ("intervention", "service"), "EmergencyBrake": ("intervention", "emergency")}
# The case study's two sequences of (V_est, V_mrsp, state). It gives the service brake for the very first step, against
# its own formulas: at 169 km/h the emergency limit is 169 + 11.925, which is below 192.
PUBLISHED_SPEEDS = [
    [(192, 169, "EmergencyBrake"), (0, 179, "Normal"), (183, 179, "Overspeed"), (183, 231, "Normal"),
     (183, 0, "EmergencyBrake"), (0, 0, "Normal"), (4.5, 0, "Warning"), (4.5, 247, "Normal")],
    [(12.5, 6.5, "ServiceBrake"), (0, 6.5, "Normal"), (6.9, 6.5, "Overspeed"), (6.9, 7, "Normal"),
     (6.9, 1.5, "Warning"), (0, 1.5, "Normal"), (32, 1.5, "EmergencyBrake"), (0, 1.5, "Normal")],
]


@pytest.mark.parametrize("vector", PUBLISHED_SPEEDS, ids=["A", "B"])
def test_the_ceiling_speed_monitor_reproduces_the_published_vectors(trapline, vector):
    settings = {"active": True, "allowRevokeEB": False, "SBAvailable": True}
    steps = [{"in": {**settings, "V_est": estimated, "V_mrsp": permitted},
              "out": {"display": SHOWN[state][0], "show_sbi_speed": state != "Normal", "brake": SHOWN[state][1]}}
             for estimated, permitted, state in vector]
    typed = "".join(" ".join(f"{name}={value}" for name, value in step["in"].items()) + "\n" for step in steps)
    trace = trapline.json("simulate", MODELS["ceiling_speed_monitor"], typed=typed)["trace"]
    assert [cycle["out"] for cycle in trace] == [step["out"] for step in steps]
    suite = trapline.write("published.json", json.dumps(
        {"format": "trapline-suite", "version": 1, "tests": [{"id": "published", "steps": steps}]}))
    assert trapline.json("run", suite, "--", BUILD / "specs/ceiling_speed_monitor")["passed"] == 1

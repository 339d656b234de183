"""trapline run --modbus, against pymodbus on loopback."""
import contextlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("pymodbus")

MAP = """host = "127.0.0.1"
port = %s
word_order = "low_first"
cycle_ms = 100
reset = [{ coil = 10, write = true }, { discrete = 0, until = false }, { wait_ms = 1 }, { coil = 10, write = false }]
finish = [{ coil = 11, write = true }]
handshake = { request = { holding = 10 }, done = { input = 10 } }
[inputs]
guard = { coil = 0, invert = true }
start = { holding = 2, bit = 3 }
load = { holding = 0, type = "float32", scale = 0.0099999 }
[outputs]
motor = { discrete = 0 }
lamp = { input = 0, type = "int16", values = { off = 0, green = 3, red = -7 } }
"""
IN_REAL_TIME = MAP.replace("handshake =", "# handshake =")


@contextlib.contextmanager
def rig(trapline, variant, text=MAP):
    with subprocess.Popen([sys.executable, Path(__file__).with_name("press_rig.py"), variant], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            trapline.write("rig.toml", text % int(server.stdout.readline()))
            yield server
        finally:
            server.kill()


def test_a_rig_in_lock_step_passes_and_is_parked(trapline, press):
    suite = trapline.generate(press, cover="transitions,boundaries")
    with rig(trapline, "right") as server:
        results = trapline.json("run", "out", "--modbus", "rig.toml")
        assert server.stdout.readline() == "parked\n"
        assert "results-2.json" in trapline("run", "out", "--modbus", "rig.toml").stdout
    assert results["passed"] == len(suite["tests"]) and "127.0.0.1" in results["system"]["description"]
    assert json.loads(trapline.read("out/results.json")) == results


def test_a_rig_with_a_late_timer_fails(trapline, by_hand):
    with rig(trapline, "late"):
        result = trapline.json("run", by_hand, "--modbus", "rig.toml", exit=1)["tests"][0]
    assert (result["cycle"], result["actual"]["lamp"], result["cycles_run"]) == (6, "red", 6)


@pytest.mark.parametrize("variant, cause", [("refuse", "Illegal data address"), ("drop", "Connection reset"),
                                            ("stall", "handshake")])
def test_a_fault_of_the_link_is_an_error_and_the_next_test_connects_anew(trapline, by_hand, variant, cause):
    with rig(trapline, variant):
        broken, following = trapline.json("run", by_hand, "--modbus", "rig.toml", "--timeout", 2, exit=4)["tests"]
    assert (broken["verdict"], broken["cycle"], following["verdict"]) == ("error", 3, "pass")
    assert cause in broken["message"]


@pytest.mark.parametrize("delay, verdict", [(2, "pass"), (9, "fail")])
def test_a_rig_in_real_time_is_held_to_the_tolerance(trapline, by_hand, delay, verdict):
    words = "run", by_hand, "--modbus", "rig.toml", "--test", "brakes", "--tolerance", "400ms"
    with rig(trapline, f"delay{delay}", IN_REAL_TIME):
        # A busy computer can miss a cycle, which is the case that a second try is for.
        runs = (trapline.json(*words, exit=(0, 1, 4)) for _ in range(4))
        assert any(run["tests"][0]["verdict"] == verdict and run["tolerance"]["cycles"] == 4 for run in runs)
        assert "--tolerance" in trapline(*words[:-2], exit=2).stderr


def test_a_rig_that_is_switched_off_passes_nothing(trapline, by_hand):
    with rig(trapline, "right") as server:
        server.kill()
        server.wait()
        results = trapline.json("run", by_hand, "--modbus", "rig.toml", exit=4)
    assert results["errors"] == 2 and "cannot connect" in results["tests"][0]["message"]


@pytest.mark.parametrize("old, new, message", [
    ('host = "127.0.0.1"\n', "", "'host' is missing"), ("{ discrete = 0 }", "{ coil = 0 }", "already has this address"),
    ("coil = 0,", "discrete = 5,", "cannot write"), ('"int16"', '"uint16"', "-7 does not fit"),
    ('"float32"', '"int16"', "cannot tell the values"), ("red = -7", "red = 3", "two values"),
    ("reset = [", "reset = [] # ", "no steps"),
])
def test_a_wrong_map_is_refused_before_anything_is_driven(trapline, press, old, new, message):
    trapline.generate(press, cover="transitions")
    with rig(trapline, "right", MAP.replace(old, new)):
        assert message in trapline("run", "out", "--modbus", "rig.toml", exit=2).stderr


def test_the_first_map_has_no_host(trapline, press):
    trapline.generate(press, cover="transitions")
    trapline("map", "out", "--modbus", "-o", "rig.toml")
    assert "the host is empty" in trapline("run", "out", "--modbus", "rig.toml", exit=2).stderr

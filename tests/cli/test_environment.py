"""Missing tools, limits, signals and terminals. The `trapline` fixture checks that nothing is left behind."""
import json
import os
import pty
import resource
import select
import signal
from pathlib import Path

import pytest

from harness import BASIC_KINDS, PATIENCE_SECONDS, statuses, verdicts, wait_until
from models import ENDLESS, PRESS


@pytest.fixture
def endless(trapline):
    return trapline.write("endless.sfm", ENDLESS)


@pytest.mark.parametrize("present, advice", [
    (["tcc", "gcc"], "apt-get install spin"), (["spin"], "apt-get install tcc")])
def test_a_missing_tool_gets_advice(trapline, press, present, advice):
    trapline.limit_path_to(*present)
    assert advice in trapline("generate", press, "-o", "out", exit=4).stderr
    assert advice in trapline.json("check", press, exit=4)["error"]
    assert trapline.files() == [press]


@pytest.mark.parametrize("compiler", [["tcc"], ["gcc", "as", "ld"]], ids=["tcc", "gcc"])
def test_either_compiler_alone_gives_the_same_suite(trapline, press, compiler):
    with_both = trapline.generate(press)
    trapline.limit_path_to("spin", *compiler)
    assert trapline.generate(press) == with_both


def test_paths_may_hold_spaces_and_shell_characters(trapline):
    awkward = trapline.scratch / "a b $HOME 'q' \"ü\""
    awkward.mkdir()
    model = trapline.write("my $press 'v2'.sfm", PRESS)
    trapline("generate", model, "-o", "o ut", env={**trapline.env, "TMPDIR": str(awkward)})
    assert trapline.files() == [model, "o ut/suite.json"]
    awkward.rmdir()


@pytest.mark.parametrize("limit, cause", [(["--time-limit", 1], "time"), (["--memory-limit", 64], "memory")])
def test_a_limit_gives_unknown_and_keeps_what_was_found(trapline, endless, limit, cause):
    answer = trapline.json("generate", endless, "-o", "out", "--cover", BASIC_KINDS, *limit, exit=3)
    assert verdicts(answer) == {"Never": "unknown", "Returns": "unknown"}
    assert answer["unreachable_states"] == answer["dead_transitions"] == []
    suite = json.loads(trapline.read("out/suite.json"))
    [far] = [goal for goal in suite["goals"] if goal["id"] == "states/M/Far"]
    assert far["status"] == "unknown" and cause in far["reason"]
    assert "made large by the variable" in far["reason"] or cause == "time"
    # How much a second is enough for depends on the machine.
    assert cause == "time" or statuses(suite)["states/M/Near"] == "covered"
    assert trapline.files() == [endless, "out/suite.json"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
@pytest.mark.parametrize("stage", ["spin", "tcc", "pan"])
def test_a_signal_stops_all_work_and_keeps_the_old_suite(trapline, endless, stage, stop):
    if stage != "pan":
        trapline.install(stage, "#!/bin/sh\nsleep 1000 &\nwait\n")
    trapline.write("out/suite.json", "the old suite")
    with trapline.start("generate", endless, "-o", "out", "--json") as process:
        wait_until(lambda: any(name.startswith("pan" if stage == "pan" else "sleep")
                               for name in trapline.processes().values()))
        process.send_signal(stop)
        stdout, _ = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == -stop and "error" in json.loads(stdout)
    assert trapline.files() == [endless, "out/suite.json"] and trapline.read("out/suite.json") == "the old suite"


def test_ctrl_c_stops_the_system_under_test(trapline, press):
    trapline.generate(press)
    command = "sh", "-c", "sleep 1000 & wait"
    with trapline.start("run", "out/suite.json", "-o", "results.json", "--timeout", 1000, "--", *command) as process:
        wait_until(lambda: "sleep" in trapline.processes().values())
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == -signal.SIGINT
    assert trapline.files() == ["out/suite.json", press]


def test_a_write_that_fails_leaves_the_old_file(trapline, press):
    trapline.write("press.pml", "the old export")
    result = trapline("export", press, "--format", "promela", "-o", "press.pml", exit=4,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert "press.pml" in result.stderr
    assert trapline.files() == ["press.pml", press] and trapline.read("press.pml") == "the old export"


def test_keep_work_says_where_the_promela_is(trapline, press, tmp_path):
    result = trapline("check", press, "--keep-work", env={**trapline.env, "TMPDIR": str(tmp_path)})
    assert list(Path(result.stderr.split()[-1]).rglob("*.pml"))


def test_long_work_shows_progress_on_a_terminal(trapline, endless):
    screen, terminal = pty.openpty()
    with trapline.start("check", endless, stderr=terminal) as process:
        shown = os.read(screen, 1000) if select.select([screen], [], [], PATIENCE_SECONDS)[0] else b""
        process.terminate()
        assert "\r" not in process.communicate(timeout=PATIENCE_SECONDS)[0]
    os.close(screen)
    os.close(terminal)
    assert shown.startswith(b"\r") and b" s] " in shown


def test_long_work_shows_no_progress_in_a_pipe(trapline, endless):
    assert trapline("check", endless, "--time-limit", 1.5, exit=3).stderr == ""

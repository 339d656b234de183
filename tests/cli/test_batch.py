"""Many models in one call."""
import json
import re
import shutil
import signal

import pytest

from harness import BASIC_KINDS, PATIENCE_SECONDS, wait_until
from models import ENDLESS, PRESS, TURNSTILE_DOT, VACUOUS_PRESS, VIOLATED_PRESS

RESULTS = {"press.sfm": "ok", "bad.sfm": "bad input", "violated.sfm": "violated", "absent.sfm": "bad input",
           "vacuous.sfm": "vacuous", "turnstile.dot": "ok"}


def mixed_models(trapline):
    texts = {"press.sfm": PRESS, "bad.sfm": "model Bad\ninput a : boool\n", "violated.sfm": VIOLATED_PRESS,
             "vacuous.sfm": VACUOUS_PRESS, "turnstile.dot": TURNSTILE_DOT}
    for name, text in texts.items():
        trapline.write(name, text)
    return list(RESULTS)


def test_each_model_is_reported_whole_and_in_order_as_on_its_own(trapline):
    files = mixed_models(trapline)
    alone = [trapline("check", file, exit=(0, 1, 2)) for file in files]
    together = trapline("check", *files, "-j", 4, exit=2)
    reports, summary = together.stdout.split("== Summary\n")
    assert reports == "".join(f"== {file}\n{each.stdout}\n" for file, each in zip(files, alone))
    assert together.stderr == "".join(each.stderr for each in alone)
    rows = [re.split("  +", line) for line in summary.splitlines()[1:len(files) + 1]]
    assert [(row[0], row[1]) for row in rows] == list(RESULTS.items())
    assert rows[2][3] == "2 of 3 hold"
    assert summary.endswith("6 models: 2 bad input, 2 ok, 1 vacuous, 1 violated.\n")


def test_a_bad_file_does_not_stop_the_other_suites(trapline):
    answer = trapline.json("generate", *mixed_models(trapline), "-o", "out", "-j", 4, exit=2)
    assert answer["exit"] == 2
    assert [(row["file"], row["result"]) for row in answer["summary"]] == list(RESULTS.items())
    assert [model["exit"] for model in answer["models"]] == [0, 2, 1, 2, 1, 0]
    assert [name for name in trapline.files() if name.startswith("out/")] == [
        f"out/{stem}/suite.json" for stem in ("press", "turnstile", "vacuous")]
    trapline("generate", "press.sfm", "-o", "alone")
    assert trapline.read("out/press/suite.json") == trapline.read("alone/suite.json")
    suite, row = json.loads(trapline.read("alone/suite.json")), answer["summary"][0]
    assert (sum(row["goals"].values()), row["tests"]) == (len(suite["goals"]), len(suite["tests"]))


def test_many_files_can_be_parsed_at_once(trapline):
    files = [trapline.write(f"m{n}.{ending}", text) for n in range(20)
             for ending, text in (("dot", TURNSTILE_DOT + "\n" * n), ("gv", "\n" * n + "digraph { a -> }"),
                                  ("sfm", "\n" * n + "model M input a : bool requirement R: absence(b)"))]
    models = trapline.json("check", *files, "-j", 8, exit=2)["models"]
    assert [model["exit"] for model in models] == [0, 2, 2] * 20
    assert [model["diagnostics"][0]["line"] for model in models if model["exit"]] == sorted(2 * [*range(1, 21)])


@pytest.mark.parametrize("rest", ['digraph { a -> a [label="x/y"] }', '"open', "/* open", "<open", "digraph {"])
def test_what_follows_one_graph_is_not_read_into_the_next(trapline, rest):
    files = trapline.write("first.dot", f"{TURNSTILE_DOT.strip()} {rest}"), trapline.write("next.dot", TURNSTILE_DOT)
    assert trapline.json("check", *files, "-j", 1)["models"][1] == trapline.json("check", "next.dot")


def most_at_once(trapline, *options, expected):
    """Runs four models with a `spin` that waits until as many as expected have started, and counts them."""
    gate = trapline.folder / "gate"
    shutil.rmtree(gate, ignore_errors=True)
    gate.mkdir()
    trapline.install("spin", f"""#!/bin/sh
touch {gate}/started.$$ {gate}/running.$$
while [ "$(ls {gate} | grep -c started)" -lt {expected} ]; do sleep 0.01; done
sleep 0.1
ls {gate} | grep -c running >> {gate}/counts
rm {gate}/running.$$
exec {shutil.which("spin")} "$@"
""")
    trapline("check", *(trapline.write(f"m{n}.dot", TURNSTILE_DOT) for n in range(4)), *options)
    return max(map(int, (gate / "counts").read_text().split()))


def test_jobs_and_memory_bound_the_models_at_once(trapline):
    assert most_at_once(trapline, "-j", 3, expected=3) == 3
    assert most_at_once(trapline, "-j", 1, expected=1) == 1
    assert most_at_once(trapline, "-j", 4, "--memory-limit", "1G", expected=2) == 2


def test_ctrl_c_keeps_what_is_finished_and_starts_no_more(trapline, press):
    files = [press, *(trapline.write(f"endless{n}.sfm", ENDLESS) for n in range(3))]
    with trapline.start("generate", *files, "-o", "out", "--cover", BASIC_KINDS, "-j", 2) as process:
        wait_until(lambda: process.stdout.readline().startswith("Wrote out/press/suite.json"))
        process.send_signal(signal.SIGINT)
        rest = process.stdout.read()
        assert process.wait(PATIENCE_SECONDS) == -signal.SIGINT
    assert rest.endswith("4 models: 3 interrupted, 1 ok.\n") and "== endless2.sfm" not in rest
    assert trapline.files() == sorted([*files, "out/press/suite.json"])


def test_no_suite_is_written_over_another_or_outside_the_folder(trapline, press):
    clash = trapline("generate", press, trapline.write("other/press.dot", TURNSTILE_DOT), "-o", "out", exit=2)
    assert "both be written to out/press" in clash.stderr
    trapline("generate", press, trapline.write("...sfm", PRESS), "-o", "out", exit=2)
    assert [name for name in trapline.files() if name.endswith(".json")] == ["out/press/suite.json"]

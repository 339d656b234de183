"""One job spread over several processes with GNU Parallel, and joined again."""
import json
import shutil
import subprocess
import sys

import pytest

from harness import PATIENCE_SECONDS, PROGRAM, ROOT, statuses, verdicts
from models import PRESS, TURNSTILE_DOT

needs_parallel = pytest.mark.skipif(not shutil.which("parallel"), reason="GNU Parallel is not installed")


def shard(trapline, model, part, *words):
    trapline("generate", model, "--shard", part, "-o", f"shard{part[0]}", *words)
    return f"shard{part[0]}"


@needs_parallel
@pytest.mark.parametrize("name", ["press.sfm", "turnstile.dot", "ring.sfm"])
def test_merged_shards_have_the_goals_and_verdicts_of_a_single_run(trapline, tmp_path, name):
    ring = subprocess.check_output([sys.executable, ROOT / "bench/shapes.py", "ring", "9", "30"], text=True)
    model = trapline.write(name, {"press.sfm": PRESS, "turnstile.dot": TURNSTILE_DOT,
                                  "ring.sfm": ring + "requirement Apart: absence(on3 and locked3)"}[name])
    subprocess.run(["parallel", "--halt", "now,fail=1", PROGRAM, "generate", model, "--shard", "{}/3", "-o", "shard{}",
                    ":::", "1", "2", "3"], cwd=trapline.folder, env={**trapline.env, "HOME": str(tmp_path)},
                   check=True, capture_output=True, timeout=PATIENCE_SECONDS)
    trapline("merge", "shard3", "shard1", "shard2", "-o", "merged")
    merged, whole = json.loads(trapline.read("merged/suite.json")), trapline.generate(model, cover=None)
    assert statuses(merged) == statuses(whole) and verdicts(merged) == verdicts(whole)
    assert 0 < len(json.loads(trapline.read("shard1/suite.json"))["goals"]) < len(whole["goals"])
    assert trapline.json("mutate", model, "merged", "--no-gaps")["survived"] == 0


def test_a_missing_or_repeated_shard_is_named(trapline, press):
    first = shard(trapline, press, "1/2")
    assert "--shard 2/2" in trapline("merge", first, "-o", "merged", exit=2).stderr
    assert "given twice" in trapline("merge", first, first, "-o", "merged", exit=2).stderr
    assert "merged/suite.json" not in trapline.files()


def test_shards_of_different_jobs_are_refused(trapline, press):
    first = shard(trapline, press, "1/2")
    other_seed = shard(trapline, press, "2/2", "--seed", 7)
    assert "--seed is 7 here" in trapline("merge", first, other_seed, "-o", "merged", exit=2).stderr
    other_model = shard(trapline, trapline.write("other.sfm", PRESS.replace("80", "70")), "2/2")
    assert "fingerprint" in trapline("merge", first, other_model, "-o", "merged", exit=2).stderr


def test_a_shard_whose_test_was_edited_is_refused(trapline, press):
    shards = [shard(trapline, press, part) for part in ("1/2", "2/2")]
    trapline.write("shard2/suite.json", trapline.read("shard2/suite.json").replace('"motor":true', '"motor":false', 1))
    assert "does not agree with the model" in trapline("merge", *shards, "-o", "merged", exit=2).stderr


@pytest.mark.parametrize("part", ["0/2", "3/2", "2", "a/b"])
def test_a_wrong_shard_number_is_explained(trapline, press, part):
    assert "I from 1 to N" in trapline("generate", press, "--shard", part, "-o", "out", exit=2).stderr

#!/usr/bin/env python3
"""Times `trapline generate` beside the textbook way, and on large public machines.

The textbook way runs `spin -a`, `gcc -O2` and `pan` once for each goal of the same suite, one after another. The time
to export each goal's Promela is not counted, and SPIN's verdict must agree with the suite's. Exits 1 if a target is
missed.
"""
import json
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from common import (ROOT, SHARED, Command, Target, argument_parser, describe_machine, median_seconds, peak_megabytes,
                    print_table, report_targets, run)

BASIC_KINDS = "requirements,subsets,states,transitions"
COVERS = {"basic": ["--cover", BASIC_KINDS], "default": list[str]()}
CORPUS_MACHINES = ["aalpy/TCP/tcp_server_ubuntu_trans.dot", "aalpy/five_clients_mqtt_abstracted_onfsm.dot",
                   "asml/m182.dot", "esm/esm.dot.gz"]

LEAST_RATIO, RATIO_FROM_GOALS = 100, 100
STOP_SECONDS = 0.3
ESM_SECONDS, ESM_MEGABYTES = 5, 500


def sequencer(stages: int) -> str:
    """A batch process. Each stage waits for its level, can be held, and trips if that takes too long."""
    lines = ["model Sequencer", "cycle 100 ms", "input start, hold, stop : bool", "input level : 0..100",
             "output stage : 0..100", "output alarm : bool = Batch.Tripped", "machine Batch {",
             "  initial failsafe state Idle { stage := 0 }", "  failsafe state Tripped",
             "  Idle -> Fill1 when start and not stop", "  Tripped -> Idle when stop"]
    for n in range(1, stages + 1):
        following = f"Fill{n + 1}" if n < stages else "Idle"
        lines += [f"  state Fill{n} {{ stage := {n} }}", f"  risky state Held{n}",
                  f"  Fill{n}, Held{n} -> Idle when stop", f"  Fill{n} -> Held{n} when hold",
                  f"  Fill{n} -> {following} when level >= {100 * n // stages}", f"  Held{n} -> Fill{n} when not hold",
                  f"  Held{n} -> Tripped when elapsed >= 500 ms"]
    return "\n".join(lines + ["}", "requirement Stops: absence(stop and stage != 0)",
                              "requirement Reacts: maximum_duration(subset.risky, 500 ms)"])


@dataclass
class Generation:
    command: Command
    seconds: float
    statuses: dict[str, str]
    cycles: int


class Benchmark:
    def __init__(self, trapline: Path, folder: Path, repeats: int, sample: int | None) -> None:
        self.trapline, self.folder, self.repeats, self.sample = trapline, folder, repeats, sample
        self.goal_seconds: dict[tuple[Path, str], float | None] = {}
        self.targets: list[Target] = []

    def generate(self, model: Path, cover: str) -> Generation:
        command: Command = [self.trapline, "generate", model, "-o", self.folder, *COVERS[cover]]
        seconds = median_seconds(command, self.repeats)
        suite = json.loads((self.folder / "suite.json").read_text())
        return Generation(command, seconds, {goal["id"]: goal["status"] for goal in suite["goals"]},
                          sum(step.get("cycles", 1) for test in suite["tests"] for step in test["steps"]))

    def time_goal(self, model: Path, goal: str, status: str) -> float | None:
        """Seconds for one goal the textbook way, or None if it has no form in Promela."""
        command: Command = [self.trapline, "export", model, "--format", "promela", "--goal", goal]
        export = subprocess.run(command, capture_output=True, text=True)
        if export.returncode != 0:
            return None
        translate, build, search = re.findall(r"^ \*   (\S.*)$", export.stdout, re.MULTILINE)[:3]
        with tempfile.TemporaryDirectory() as name:
            Path(name, "model.pml").write_text(export.stdout)
            start = time.perf_counter()
            report = [run(shlex.split(step), Path(name)) for step in (translate, build, search)][-1]
            seconds = time.perf_counter() - start
        found = re.search("pan:1: (end state in claim reached|acceptance cycle)", report)
        proved = "errors: 0" in report and "Search not completed" not in report
        if not (found if status == "covered" else proved):
            sys.exit(f"{goal} of {model.name} is {status}, but SPIN alone says:\n{report}")
        return seconds

    def textbook(self, model: Path, statuses: dict[str, str]) -> tuple[float, str]:
        """The seconds for all goals, and how that figure came about."""
        goals = random.Random(1).sample(sorted(statuses), min(self.sample or len(statuses), len(statuses)))
        for goal in goals:
            if (model, goal) not in self.goal_seconds:
                self.goal_seconds[model, goal] = self.time_goal(model, goal, statuses[goal])
        times = [self.goal_seconds[model, goal] for goal in goals]
        known = [seconds for seconds in times if seconds is not None]
        if not known:
            sys.exit(f"none of the {len(goals)} goals tried of {model.name} could be exported")
        note = "every goal run" if len(goals) == len(statuses) else f"scaled from {len(goals)} goals"
        if len(known) < len(goals):
            note += f"; {len(goals) - len(known)} not exportable, counted as 0 s"
        return statistics.fmean(seconds or 0 for seconds in times) * len(statuses), note

    def compare_with_textbook(self) -> None:
        generated = self.folder / "sequencer.sfm"
        generated.write_text(sequencer(12))
        stops = [ROOT / "specs/emergency_stop/emergency_stop.sfm", SHARED / "examples/emergency_stop.sfm"]
        models = {"sequencer (generated)": generated,
                  **{name: path for name, path in zip(["emergency stop", "emergency stop (../shared)"], stops)
                     if path.exists()}}
        rows = []
        for name, model in models.items():
            for cover in COVERS:
                ours = self.generate(model, cover)
                theirs, note = self.textbook(model, ours.statuses)
                ratio, goals = theirs / ours.seconds, len(ours.statuses)
                rows.append([name, cover, f"{goals:,}", f"{ours.seconds:.3f} s", f"{theirs:,.0f} s", f"{ratio:,.0f}x",
                             note])
                if model == generated:
                    self.targets.append(Target(f"{LEAST_RATIO}x faster from {RATIO_FROM_GOALS} goals, {cover}",
                                               f"{ratio:,.0f}x on {goals} goals",
                                               ratio >= LEAST_RATIO and goals >= RATIO_FROM_GOALS))
                else:
                    self.targets.append(Target(f"{name} in {STOP_SECONDS} s, {cover}", f"{ours.seconds:.3f} s",
                                               ours.seconds <= STOP_SECONDS))
        print_table(["Model", "Cover", "Goals", "generate", "Textbook", "Ratio", "Textbook figure"], rows)

    def measure_corpus(self) -> None:
        corpus = SHARED / "corpus/dot"
        if not corpus.is_dir():
            print("\nThe public machines in ../shared are absent, so esm and its target were not measured.")
            return
        rows = []
        for name in CORPUS_MACHINES:
            for cover in COVERS:
                ours = self.generate(corpus / name, cover)
                megabytes = peak_megabytes(ours.command)
                rows.append([Path(name).name, cover, f"{len(ours.statuses):,}", f"{ours.cycles:,}",
                             f"{ours.seconds:.2f} s", f"{megabytes:.0f} MB"])
                if name.startswith("esm/"):
                    self.targets.append(Target(f"esm in {ESM_SECONDS} s and {ESM_MEGABYTES} MB, {cover}",
                                               f"{ours.seconds:.2f} s, {megabytes:.0f} MB",
                                               ours.seconds <= ESM_SECONDS and megabytes <= ESM_MEGABYTES))
        print_table(["Machine", "Cover", "Goals", "Cycles", "generate", "Peak memory, all processes"], rows)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--sample", type=int, metavar="N",
                        help="time only N random goals of each suite the textbook way, and scale (each takes seconds)")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="take the median of N runs of generate")
    parser.add_argument("--only", choices=["textbook", "corpus"], help="run one of the two parts")
    arguments = parser.parse_args()
    if arguments.repeats < 1 or (arguments.sample is not None and arguments.sample < 1):
        parser.error("N must be 1 or more")

    print(f"{run([arguments.trapline, '--version']).strip()}; {run(['spin', '-V']).strip()}; {describe_machine()}")
    print(f"Cover: basic is --cover {BASIC_KINDS}; default is every kind.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments.trapline, Path(folder), arguments.repeats, arguments.sample)
        if arguments.only != "corpus":
            benchmark.compare_with_textbook()
        if arguments.only != "textbook":
            benchmark.measure_corpus()
    return report_targets(benchmark.targets)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times Trapline beside NuSMV on the same goals, and on models that grow.

NuSMV is used if it is on PATH. It gets `trapline export -f smv`, and for the ring also a hand-written model if
../shared has one. Its time is the best over these files and several sets of flags, and its verdicts must agree with
Trapline's. Exits 1 if a target is missed.
"""
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from common import (ROOT, SHARED, Command, Target, argument_parser, describe_machine, median_seconds, peak_megabytes,
                    print_table, report_targets, run)
from shapes import model_text

BASIC_KINDS = "requirements,subsets,states,transitions"
NUSMV_FLAGS: list[list[str]] = [["-coi", "-df"], [], ["-df"], ["-coi", "-df", "-dynamic"]]
PEER_SHAPES = [("ring", 5, 12), ("ring", 5, 500), ("ring", 16, 50), ("ring", 64, 50), ("mixed_ring", 12, 80),
               ("chain", 5, 100), ("supervisor", 8, 100), ("two_timers", 3000, 1200), ("related", 12, 200),
               ("stored", 12, 200)]
PEER_MACHINES = ["mosquitto__two_client_will_retain", "tcp_server_ubuntu_trans", "m164",
                 "five_clients_mqtt_abstracted_onfsm"]
PEER_SPECS = ["emergency_stop", "therac25_repaired", "overtemperature_trip", "two_hand_press", "level_crossing",
              "burner_control", "ceiling_speed_monitor"]
GROWTHS = [("machines", ("ring", 32, 50), ("ring", 320, 50)), ("timer", ("ring", 64, 600), ("ring", 64, 6000)),
           ("timers", ("two_timers", 3000, 1200), ("two_timers", 30000, 12000))]
COMMAND_SHAPES = [("ring", 64, 6000), ("mixed_ring", 24, 300), ("chain", 6, 300), ("supervisor", 12, 500),
                  ("two_timers", 3000, 1200), ("related", 16, 500), ("stored", 16, 3000)]
MOST_GROWTH = 12

Shape = tuple[str, int, int]


@dataclass
class PeerRun:
    seconds: float | None  # None if it did not finish
    flags: str = ""
    output: str = ""


def least_ratio(peer_seconds: float) -> int:
    return 10 if peer_seconds > 1 else 2 if peer_seconds > 0.2 else 1


class Benchmark:
    def __init__(self, trapline: Path, folder: Path, patience: float) -> None:
        self.trapline, self.folder, self.patience = trapline, folder, patience
        self.targets: list[Target] = []

    def write(self, shape: Shape) -> Path:
        path = self.folder / "{} {} {}.sfm".format(*shape)
        path.write_text(model_text(*shape))
        return path

    def generation(self, model: Path, cover: str | None = None) -> Command:
        return [self.trapline, "generate", model, "-o", self.folder, *(["--cover", cover] if cover else [])]

    def run_nusmv(self, file: Path, best: PeerRun) -> PeerRun:
        """A run stops once it has taken longer than the best so far."""
        for flags in NUSMV_FLAGS:
            start = time.perf_counter()
            try:
                result = subprocess.run(["NuSMV", *flags, file], capture_output=True, text=True, check=True,
                                        timeout=best.seconds or self.patience)
            except subprocess.TimeoutExpired:
                continue
            best = PeerRun(time.perf_counter() - start, " ".join(flags), result.stdout)
        return best

    def compare_verdicts(self, program: str, output: str) -> None:
        suite = json.loads((self.folder / "suite.json").read_text())
        ours = {("unreachable", goal["id"]): goal["status"] == "unreachable" for goal in suite["goals"]}
        ours |= {("holds", each["id"]): each["verdict"] == "holds" for each in suite["requirements"]}
        ids = dict(re.findall(r"^(?:INVAR|LTL)SPEC (\w+) .* -- (.*)$", program, re.MULTILINE))
        theirs = {(name.split("_")[0], ids.get(name)): answer == "true" for name, answer in
                  re.findall(r"^-- (?:invariant|specification) +\(*(\w+) .* is (true|false)$", output, re.MULTILINE)}
        if differing := [key for key in ours if ours[key] != theirs.get(key)]:
            sys.exit(f"NuSMV and Trapline differ on {suite['model']['name']}: {differing[:5]}")

    def compare(self, model: Path, cover: str, hand_written: str | None = None) -> list[str]:
        ours = median_seconds(self.generation(model, cover), 5)
        file = self.folder / "model.smv"
        program = run([self.trapline, "export", model, "-f", "smv", "--cover", cover])
        file.write_text(program)
        peer = self.run_nusmv(file, PeerRun(None))
        if peer.seconds:
            self.compare_verdicts(program, peer.output)
        if hand_written:
            file.write_text(hand_written)
            peer = self.run_nusmv(file, peer)
        theirs = peer.seconds or self.patience
        over = "" if peer.seconds else "over "
        ratio = f"{over}{theirs / ours:.1f}"
        self.targets.append(Target(f"{model.stem}: {least_ratio(theirs)} times NuSMV's speed", ratio,
                                   theirs / ours >= least_ratio(theirs)))
        return [model.stem, f"{ours:.3f} s", f"{over}{theirs:.2f} s", peer.flags, ratio]

    def compare_with_nusmv(self) -> None:
        ring = SHARED / "examples/ring.py"
        rows = [self.compare(self.write(shape), "transitions",
                             run([sys.executable, ring, str(shape[1]), str(shape[2]), "--smv"])
                             if shape[0] == "ring" and ring.exists() else None) for shape in PEER_SHAPES]
        rows += [self.compare(path, "transitions") for name in PEER_MACHINES
                 for path in sorted(SHARED.glob(f"corpus/dot/**/{name}.dot"))[:1]]
        rows += [self.compare(next(ROOT.glob(f"specs/*/{name}.sfm")), BASIC_KINDS) for name in PEER_SPECS]
        print_table(["Model", "Trapline", "NuSMV", "Its best flags", "Ratio"], rows)

    def cost(self, shape: Shape, cover: str | None) -> tuple[float, float]:
        """Seconds and megabytes. `run` fails if anything is unknown."""
        command = self.generation(self.write(shape), cover)
        return median_seconds(command, 3 if cover else 1), peak_megabytes(command)

    def measure_growth(self) -> None:
        seconds, _ = self.cost(("ring", 64, 50), "transitions")
        self.targets.append(Target("ring 64 50, transitions, in 1 s", f"{seconds:.2f} s", seconds <= 1))
        seconds, megabytes = self.cost(("ring", 64, 6000), None)
        self.targets.append(Target("ring 64 6000, every kind, in 60 s and 2 GB", f"{seconds:.1f} s, {megabytes:.0f} MB",
                                   seconds <= 60 and megabytes <= 2000))
        rows = []
        for what, small, large in GROWTHS:
            for cover in "transitions", None:
                before, after = self.cost(small, cover), self.cost(large, cover)
                factors = [grown / base for base, grown in zip(before, after)]
                name = f"{self.write(small).stem} to {self.write(large).stem}, {cover or 'every kind'}"
                rows.append([name, *(f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in (before, after))])
                self.targets.append(Target(f"ten times the {what}, {cover or 'every kind'}",
                                           "{:.1f} times the time, {:.1f} times the memory".format(*factors),
                                           max(factors) <= MOST_GROWTH))
        print_table(["Growth", "Before", "After"], rows)

    def time_commands(self) -> None:
        rows = []
        for shape in COMMAND_SHAPES:
            model = self.write(shape)
            commands: list[Command] = [[self.trapline, "check", model], self.generation(model),
                                       [self.trapline, "mutate", model, self.folder],
                                       [self.trapline, "export", model, "-f", "smv", "--cover", "transitions"],
                                       [self.trapline, "export", self.folder, "-f", "csv"]]
            rows.append([model.stem, *(f"{median_seconds(command, 1):.2f} s" for command in commands)])
        print_table(["Model", "check", "generate", "mutate", "export smv", "export csv"], rows)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=["nusmv", "growth", "commands"], help="run one of the three parts")
    parser.add_argument("--patience", type=float, default=25, metavar="SECONDS", help="the longest run of NuSMV")
    arguments = parser.parse_args()
    print(f"{run([arguments.trapline, '--version']).strip()}; {describe_machine()}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments.trapline, Path(folder), arguments.patience)
        if arguments.only in (None, "nusmv"):
            if shutil.which("NuSMV"):
                benchmark.compare_with_nusmv()
            else:
                print("\nNuSMV is not on PATH, so nothing was compared with it.")
        if arguments.only in (None, "growth"):
            benchmark.measure_growth()
        if arguments.only in (None, "commands"):
            benchmark.time_commands()
    return report_targets(benchmark.targets)


if __name__ == "__main__":
    sys.exit(main())

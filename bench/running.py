#!/usr/bin/env python3
"""Times `trapline run` on C code, on a process and on recordings. Exits 1 if a target is missed.

The tests are random inputs to the emergency stop, which change in every cycle or every hundred. Their expected
outputs come from `trapline simulate`.
"""
import json
import random
import sys
import tempfile
from pathlib import Path

from common import (ROOT, Command, Target, argument_parser, describe_machine, median_seconds, peak_megabytes,
                    print_table, report_targets, run)

STOP = ROOT / "specs/emergency_stop"
MODEL = STOP / "emergency_stop.sfm"
STEPS = 100_000
HEADINGS = "ch1,ch2,reset,speed"

Step = dict[str, dict[str, int]]


def random_steps(trapline: Path, folder: Path, count: int, hold: int) -> list[Step]:
    """One for each cycle."""
    dice = random.Random(1)
    rows = [f"{dice.random() < 0.9},{dice.random() < 0.9},{dice.random() < 0.3},{dice.randrange(201)},{hold}"
            for _ in range(count)]
    (folder / "inputs.csv").write_text("\n".join([HEADINGS + ",cycles", *rows]))
    trace = json.loads(run([trapline, "simulate", MODEL, folder / "inputs.csv", "--json"]))["trace"]
    return [{"in": cycle["in"], "out": cycle["out"]} for cycle in trace]


def write_suite(path: Path, cycles: list[Step], copies: int) -> int:
    """Returns its cycles."""
    starts = [at for at, cycle in enumerate(cycles) if at == 0 or cycle != cycles[at - 1]]
    steps = [{"in": cycles[start]["in"], "out": cycles[start]["out"], "cycles": end - start}
             for start, end in zip(starts, [*starts[1:], len(cycles)])]
    tests = [{"id": f"t{number}", "steps": steps} for number in range(copies)]
    path.write_text(json.dumps({"format": "trapline-suite", "version": 1, "model": {"name": "Stop"}, "goals": [],
                                "tests": tests}))
    return copies * len(cycles)


def main() -> int:
    trapline = argument_parser(__doc__).parse_args().trapline
    print(f"{run([trapline, '--version']).strip()}; {describe_machine()}", flush=True)
    rows, targets = [], []

    def measure(name: str, cycles: int, command: Command) -> float:
        seconds = median_seconds(command, 3)
        rows.append([name, f"{cycles:,}", f"{seconds:.2f} s", f"{cycles / seconds:,.0f}"])
        return seconds

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        suite, bare = folder / "suite.json", folder / "round_trips"
        busy, calm = random_steps(trapline, folder, STEPS, 1), random_steps(trapline, folder, STEPS // 100, 100)
        for kind, steps, copies in ("every 100 cycles", calm, 50), ("every cycle", busy, 10):
            cycles = write_suite(suite, steps, copies)
            speed = cycles / measure(f"--c, new inputs {kind}", cycles,
                                     [trapline, "run", suite, "--c", STOP / "emergency_stop.c"])
            targets.append(Target(f"a million cycles a second through --c, new inputs {kind}", f"{speed:,.0f}",
                                  speed >= 1e6))

        program = trapline.parent / "specs/emergency_stop"
        cycles = write_suite(suite, busy, 1)
        run(["cc", "-O2", ROOT / "bench/round_trips.c", "-o", bare])
        request = json.dumps({"in": busy[0]["in"]}, separators=(",", ":")) + "\n"
        ratio = (measure("a process, new inputs every cycle", cycles, [trapline, "run", suite, "--", program])
                 / measure("bare round trips to that process", cycles, [bare, program, request, str(cycles)]))
        targets.append(Target("a process within twice the bare round trips", f"{ratio:.2f} times", ratio <= 2))

        megabytes = []
        lines = [",".join(str(int(value)) for side in cycle.values() for value in side.values()) for cycle in busy]
        for copies in 2, 20:
            trace = folder / "trace.csv"
            trace.write_text("\n".join([f"test,{HEADINGS},power,brake,fault",
                                        *(f"{copy},{line}" for copy in range(copies) for line in lines)]))
            command: Command = [trapline, "run", MODEL, "--trace", trace]
            measure("--trace, by the model", copies * len(lines), command)
            megabytes.append(peak_megabytes(command))
        targets.append(Target("ten times the trace in the same memory", "{:.0f} MB and {:.0f} MB".format(*megabytes),
                              megabytes[1] <= 1.1 * megabytes[0]))
    print_table(["Run", "Cycles", "Time", "Cycles a second"], rows)
    return report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())

"""What the benchmarks share: where things are, timing, peak memory and tables."""
import argparse
import os
import platform
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"

Command = Sequence[str | Path]


@dataclass
class Target:
    name: str
    measured: str
    is_met: bool


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trapline", type=lambda path: Path(path).resolve(), metavar="PROGRAM",
                        default=os.environ.get("TRAPLINE", str(ROOT / "build/trapline")),
                        help="the program to measure (default: build/trapline)")
    return parser


def run(command: Command, folder: Path | None = None) -> str:
    """Returns the command's standard output. A figure from a failed run means nothing, so failure ends the program."""
    try:
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    if result.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def median_seconds(command: Command, repeats: int) -> float:
    """Wall time of the whole process."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run(command)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def tree_kilobytes(root: int) -> int:
    """The sum of the peak resident sizes of a process and its live descendants."""
    children: dict[int, list[int]] = {}
    peaks: dict[int, int] = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            fields = dict(re.findall(r"^(PPid|VmHWM):\s+(\d+)", (folder / "status").read_text(), re.MULTILINE))
        except OSError:
            continue
        children.setdefault(int(fields.get("PPid", 0)), []).append(int(folder.name))
        peaks[int(folder.name)] = int(fields.get("VmHWM", 0))
    tree = [root]
    for pid in tree:
        tree.extend(children.get(pid, []))
    return sum(peaks.get(pid, 0) for pid in tree)


def peak_megabytes(command: Command, exit_codes: Collection[int] = (0,)) -> float:
    """Peak memory of the whole process tree, sampled. Sampling takes time, so do not time the same run."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, tree_kilobytes(process.pid))
            time.sleep(0.001)
    if process.returncode not in exit_codes:
        sys.exit(f"{' '.join(map(str, command))} exited with {process.returncode}")
    return peak * 1024 / 1e6


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Prints Markdown that also lines up as plain text."""
    widths = [max(map(len, cells)) for cells in zip(header, *rows)]
    print()
    for row in [header, ["-" * width for width in widths], *rows]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |", flush=True)


def report_targets(targets: Sequence[Target]) -> int:
    """Prints them, and returns the benchmark's exit code."""
    print_table(["Target", "Measured", "Met"],
                [[target.name, target.measured, "yes" if target.is_met else "NO"] for target in targets])
    return 0 if all(target.is_met for target in targets) else 1

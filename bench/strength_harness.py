"""Compiles controllers and runs them in the C harness. Libraries and verdicts are cached by their sources."""

import hashlib
import json
import shutil
import signal
import subprocess
import threading
from array import array
from pathlib import Path

from strength_subjects import BENCH, SPECS, Subject, Variant

INCLUDE = f"-I{SPECS / 'common'}"
OPTIMISING_COMPILER = ["cc", "-O2"]
# There are more than a thousand mutants, and most run for only a moment.
QUICK_COMPILER = ["tcc"] if shutil.which("tcc") else ["cc"]
# Millions of inputs are tried in each state.
SLOW_TO_COMPARE = {"ceiling_speed_monitor"}
# The harness sets an alarm against hangs. Any other signal, such as Ctrl-C, says nothing about a mutant.
CRASHES = {signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT, signal.SIGALRM}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _compile(command: list[str], target: Path, source: str = "") -> Path:
    if not target.exists():
        partial = target.with_suffix(f".{threading.get_native_id()}.partial")
        subprocess.run([*command, INCLUDE, "-o", partial], input=source, text=True, check=True)
        partial.replace(target)
    return target


class Harness:
    def __init__(self, subject: Subject, cache: Path) -> None:
        files = sorted((BENCH / "harness").iterdir()) + [SPECS / "common" / "binding.h"]
        version = cache / _digest("".join(file.read_text() for file in files))
        self.folder = version / f"{subject.name}-{_digest(subject.original.source)}"
        self.folder.mkdir(parents=True, exist_ok=True)
        sources = [str(file) for file in files if file.suffix == ".c" and not file.stem.endswith("_binding")]
        self.program = _compile([*OPTIMISING_COMPILER, *sources, "-ldl"], version / "harness")
        self.environment = subject.name
        self.mutant_compiler = OPTIMISING_COMPILER if subject.name in SLOW_TO_COMPARE else QUICK_COMPILER
        self.original = self._library(subject.original, OPTIMISING_COMPILER)

    def classify(self, variant: Variant) -> str:
        """Says `different`, `equivalent` or `undecided`, without the help of Trapline. A crash is a difference."""
        library = self._library(variant, self.mutant_compiler)
        cached = library.with_suffix(".verdict")
        if not cached.exists() or not cached.read_text():
            cached.write_bytes(self._run(self.original, "compare", library, may_crash=True) or b"different")
        return cached.read_text()

    def failures(self, variant: Variant, suites: list[Path]) -> list[bool]:
        """Whether the variant fails each suite. A crash or a hang fails the suite that was running."""
        library = self._library(variant, self.mutant_compiler)
        letters = b""
        while len(letters) < len(suites):
            letters += self._run(library, "replay", *suites[len(letters):], may_crash=True)
            if len(letters) < len(suites):
                letters += b"F"
        return [letter == ord("F") for letter in letters]

    def write_random_suite(self, style: str, seed: int, test_lengths: list[int], target: Path) -> Path:
        target.write_bytes(self._run(self.original, "random", style, str(seed), *map(str, test_lengths)))
        return target

    def convert_suite(self, suite: Path, target: Path) -> list[int]:
        """Writes a suite.json in the harness's format, and returns the cycles of each test."""
        signals = [line.split() for line in self._run(self.original, "describe").decode().splitlines()]
        rows = array("i")
        test_lengths = []
        document = json.loads(suite.read_text())
        steps = {signal["name"]: signal.get("step", 1) for signal in document["inputs"] + document["outputs"]}
        for test in document["tests"]:
            cycles = 0
            for step in test["steps"]:
                values = [literals.index(step[side][name]) if literals else round(step[side][name] / steps[name])
                          for side, name, *literals in signals]
                for _ in range(step.get("cycles", 1)):
                    rows.extend([cycles == 0, *values])
                    cycles += 1
            test_lengths.append(cycles)
        target.write_bytes(rows.tobytes())
        self._run(self.original, "admit", target)
        return test_lengths

    def _library(self, variant: Variant, compiler: list[str]) -> Path:
        target = self.folder / f"{_digest(variant.source)}.so"
        # Without -Bsymbolic, a controller's call to its own `step` would reach the C library's function of that name.
        return _compile([*compiler, "-w", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-xc", "-"], target, variant.source)

    def _run(self, library: Path, *arguments: str | Path, may_crash: bool = False) -> bytes:
        result = subprocess.run([self.program, self.environment, library, *arguments], stdout=subprocess.PIPE)
        if not (may_crash and -result.returncode in CRASHES):
            result.check_returncode()
        return result.stdout

#!/usr/bin/env python3
"""Prints a model of a given shape and size. Each shape strains a search in its own way.

Example: bench/shapes.py ring 64 6000 > ring.sfm
"""
import argparse
import inspect
import random
from collections.abc import Callable


def header(name: str, *declarations: str) -> list[str]:
    return [f"model {name}", "cycle 10 ms", *declarations]


def numbered(prefix: str, count: int) -> str:
    return ", ".join(f"{prefix}{n}" for n in range(count))


def monitor(n: int, start: str, doubt: str, stop: str, recover: str, limit: int, unlock: str) -> list[str]:
    """A channel monitor, which locks if a doubt is not cleared in time."""
    return [f"output on{n} : bool = M{n}.On",
            f"output locked{n} : bool = M{n}.Locked",
            f"machine M{n} {{",
            "  initial failsafe state Off",
            "  state On",
            "  risky state Suspect",
            "  failsafe state Locked",
            f"  Off -> On when {start}",
            f"  On -> Suspect when {doubt}",
            f"  On -> Off when {stop}",
            f"  Suspect -> On when {recover}",
            f"  Suspect -> Locked when elapsed > {limit} cycles",
            f"  Locked -> Off when {unlock}",
            "}"]


def ring(machines: int, timer: int) -> list[str]:
    """Equal monitors, each of which shares an input with both neighbours."""
    lines = header("Ring", f"input r, e, {numbered('i', machines)} : bool")
    for n in range(machines):
        own, other = f"i{n}", f"i{(n + 1) % machines}"
        lines += monitor(n, f"{own} and {other}", f"{own} != {other}", f"not {own} and not {other}", f"{own} and e",
                         timer, f"r and not {own}")
    return lines


def mixed_ring(machines: int, timer: int) -> list[str]:
    """A ring whose monitors differ in their time limits and guards, so that no result carries over to another."""
    dice = random.Random(machines)
    lines = header("MixedRing", f"input r, e, {numbered('i', machines)} : bool")
    for n in range(machines):
        a, b, c = (f"i{(n + ahead) % machines}" for ahead in range(3))
        lines += monitor(
            n,
            dice.choice([f"{a} and {b}", f"{a} and {b} and not r", f"rise({a}) and {b}", f"{a} and ({b} or {c})"]),
            dice.choice([f"{a} != {b}", f"{a} and not {b}", f"fall({b}) and {a}", f"{a} != {b} and not e"]),
            dice.choice([f"not {a} and not {b}", f"not {a} and not {c}", f"not {b} and not {a} and not r"]),
            dice.choice([f"{a} and e", f"{a} and {b} and e", f"rise(e) and {b}", f"e and not r and {c}"]),
            timer + n,
            dice.choice([f"r and not {a}", f"rise(r) and not {b}", f"r and not e and not {a}", f"fall(r) and {c}"]))
    return lines


def chain(machines: int, timer: int) -> list[str]:
    """Conveyors, each of which may start only while the one before runs. The last depends on them all."""
    lines = header("Chain", f"input start, clear, {numbered('jam', machines)} : bool")
    for n in range(machines):
        enabled = f"Belt{n - 1}.Running" if n else "start"
        lines += [f"output motor{n} : bool = Belt{n} in {{Starting, Running}}",
                  f"machine Belt{n} {{",
                  "  initial failsafe state Stopped",
                  "  risky state Starting",
                  "  state Running",
                  "  failsafe state Jammed",
                  f"  Starting, Running -> Jammed when jam{n}",
                  f"  Starting, Running -> Stopped when not {enabled}",
                  f"  Stopped -> Starting when {enabled} and not jam{n}",
                  f"  Starting -> Running when elapsed >= {timer} cycles",
                  f"  Jammed -> Stopped when clear and not jam{n}",
                  "}"]
    return lines + [f"requirement Feeds{n}: absence(motor{n} and not motor{n - 1})" for n in range(1, machines)]


def supervisor(channels: int, timer: int) -> list[str]:
    """Independent channels under one machine that reads them all."""
    lines = header("Supervisor", f"input start, reset, {numbered('ok', channels)} : bool")
    for n in range(channels):
        lines += [f"output lamp{n} : bool = Channel{n}.Failed",
                  f"machine Channel{n} {{",
                  "  initial state Good",
                  "  risky state Doubtful",
                  "  state Failed",
                  f"  Good -> Doubtful when not ok{n}",
                  f"  Doubtful -> Good when ok{n}",
                  f"  Doubtful -> Failed when elapsed >= {timer} cycles",
                  f"  Failed -> Good when reset and ok{n}",
                  "}"]
    return lines + [f"define all_good = {' and '.join(f'Channel{n}.Good' for n in range(channels))}",
                    f"define some_failed = {' or '.join(f'Channel{n}.Failed' for n in range(channels))}",
                    "output run : bool = Plant.Running",
                    "machine Plant {",
                    "  initial failsafe state Idle",
                    "  state Running",
                    "  failsafe state Tripped",
                    "  Idle, Running -> Tripped when some_failed",
                    "  Idle -> Running when rise(start) and all_good",
                    "  Running -> Idle when not start",
                    "  Tripped -> Idle when all_good and not start",
                    "}",
                    "requirement Stops: absence(run and some_failed)"]


def two_timers(first: int, second: int) -> list[str]:
    """A pump's longest run and a valve's travel time, where it matters which ends first."""
    return header(
        "TwoTimers",
        "input demand, open, reset : bool",
        "output pumping : bool = Pump.Running",
        "output flowing : bool = Valve.Open",
        "output alarm : bool = Pump.Tripped",
        "machine Pump {",
        "  initial failsafe state Idle",
        "  state Running",
        "  state Cooling",
        "  failsafe state Tripped",
        "  Idle -> Running when demand",
        "  Running -> Idle when not demand",
        f"  Running -> Cooling when elapsed >= {first} cycles and Valve.Open",
        f"  Running -> Tripped when elapsed >= {first} cycles",
        f"  Cooling -> Idle when elapsed >= {second} cycles and Valve.Shut",
        "  Tripped -> Idle when reset",
        "}",
        "machine Valve {",
        "  initial state Shut",
        "  risky state Opening",
        "  state Open",
        "  Opening, Open -> Shut when not open or Pump.Tripped",
        "  Shut -> Opening when open and Pump.Running",
        f"  Opening -> Open when elapsed >= {second} cycles",
        "}",
        "requirement Shuts: absence(alarm and flowing)",
        f"requirement Rests: maximum_duration(pumping, {first} cycles)")


def related(bits: int, timer: int) -> list[str]:
    """Two wide sensors that are compared with each other and with a wide set point."""
    top = 2 ** bits - 1
    return header(
        "Related",
        f"input left, right, limit : 0..{top}",
        "input reset : bool",
        f"define apart = abs(left - right) > {top // 50}",
        "define high = max(left, right) > limit",
        "output run : bool = Guard in {Agreed, Apart}",
        "output mismatch : bool = Guard.Broken",
        "machine Guard {",
        "  initial failsafe state Tripped",
        "  state Agreed",
        "  risky state Apart",
        "  failsafe state Broken",
        "  Agreed, Apart -> Tripped when high",
        "  Agreed -> Apart when apart",
        "  Apart -> Agreed when not apart",
        f"  Apart -> Broken when elapsed >= {timer} cycles",
        f"  Tripped -> Agreed when reset and not apart and max(left, right) + {top // 10} < limit",
        f"  Broken -> Tripped when reset and left + right < {top // 100}",
        "}",
        "requirement Trips: absence(run and left > limit)")


def stored(bits: int, timer: int) -> list[str]:
    """A leak test, which stores a wide reading and compares later ones with it."""
    top = 2 ** bits - 1
    return header(
        "Stored",
        f"input pressure : 0..{top}",
        "input start, reset : bool",
        f"var reference : 0..{top}",
        "output tight : bool = Test.Passed",
        "output leaking : bool = Test.Failed",
        "machine Test {",
        "  initial failsafe state Idle { reference := 0 }",
        "  risky state Holding { reference := pressure }",
        "  state Passed",
        "  failsafe state Failed",
        f"  Idle -> Holding when start and pressure >= {top // 2}",
        f"  Holding -> Failed when pressure < reference - {top // 40}",
        f"  Holding -> Idle when pressure > reference + {top // 20}",
        f"  Holding -> Passed when elapsed >= {timer} cycles",
        "  Passed, Failed -> Idle when reset",
        "}",
        f"requirement Filled: absence(tight and reference < {top // 2})")


SHAPES: dict[str, Callable[[int, int], list[str]]] = {
    shape.__name__: shape for shape in (ring, mixed_ring, chain, supervisor, two_timers, related, stored)}


def model_text(shape: str, first: int, second: int) -> str:
    return "\n".join(SHAPES[shape](first, second)) + "\n"


def main() -> None:
    listing = [f"  {name} {' '.join(inspect.signature(shape).parameters).upper()}\n      {shape.__doc__}"
               for name, shape in SHAPES.items()]
    parser = argparse.ArgumentParser(description=__doc__, epilog="\n".join(["shapes (times are in cycles):", *listing]),
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shape", choices=SHAPES, metavar="SHAPE")
    parser.add_argument("sizes", type=int, nargs=2, metavar="SIZE")
    arguments = parser.parse_args()
    if min(arguments.sizes) < 1:
        parser.error("a size must be 1 or more")
    print(model_text(arguments.shape, *arguments.sizes), end="")


if __name__ == "__main__":
    main()

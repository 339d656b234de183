"""KISS2 tables. Each suite is replayed on a reading of the file that shares nothing with Trapline's."""
import csv
import itertools
import random

import pytest

from harness import SHARED, cycles_of, needs_shared, statuses

CORPUS = SHARED / "corpus/kiss2"
COUNTS = (CORPUS / "COUNTS.tsv").read_text().splitlines() if CORPUS.is_dir() else []
DOOR = ".i 2\n.o 2\n.p 4\n.s 2\n.r shut\n1- open shut 01\n0- open open 1-\n-0 shut shut 00\n-1 shut open 10\n.e\n"


def rows_of(text):
    return [line.split() for line in text.splitlines() if line.strip() and not line.lstrip().startswith(".")]


def apply(rows, state, bits):
    """The numbers of the rows that match, and the next state and outputs that they give together."""
    matching = [number for number, (cube, source, _, _) in enumerate(rows)
                if source in (state, "*") and all(wanted in (bit, "-") for wanted, bit in zip(cube, bits))]
    targets = {rows[number][2] for number in matching} - {"*"}
    outputs = {f"o{i}": bit == "1" for number in matching for i, bit in enumerate(rows[number][3]) if bit != "-"}
    return matching, targets.pop() if targets else None, outputs


def rows_taken(suite, rows, initial):
    taken = set()
    for test in suite["tests"]:
        state = initial
        for step in cycles_of(test):
            assert state is not None, "a test goes on after an unspecified next state"
            bits = ["01"[step["in"][f"i{i}"]] for i in range(len(rows[0][0]))]
            matching, target, outputs = apply(rows, state, bits)
            assert matching and step["out"] == outputs
            taken.update((state, number) for number in matching)
            state = target
    return taken


def count_covered(suite, kind):
    return sum(goal["kind"] == kind and goal["status"] == "covered" for goal in suite["goals"])


@needs_shared
@pytest.mark.parametrize("cover", ["transitions", None], ids=["tour", "default"])
@pytest.mark.parametrize("counts", [pytest.param(row, id=row["file"])
                                    for row in csv.DictReader(COUNTS, delimiter="\t")])
def test_a_public_table_gives_exactly_its_reachable_rows(trapline, counts, cover):
    suite = trapline.generate(CORPUS / counts["file"], cover=cover)
    taken = rows_taken(suite, rows_of((CORPUS / counts["file"]).read_text()), counts["initial"])
    assert len({number for _, number in taken}) == int(counts["reachable_transitions"])
    assert len(taken) == count_covered(suite, "transitions") == int(counts["star_expanded_reachable"])
    assert "unknown" not in statuses(suite).values()


def random_rows(seed):
    """Rows that overlap, hide each other and leave things open, but never conflict."""
    dice = random.Random(seed)
    rows = []
    for number in range(24):
        row = ["".join(dice.choices("01-", k=3)), dice.choice("aabbccdd*") if number else "a",
               dice.choice("aabbccdde*"), "".join(dice.choices("001-", k=2))]

        def agrees(a, b, wildcard):
            return all(x == y or wildcard in (x, y) for x, y in zip(a, b))
        if all(agrees(row[2], other[2], "*") and agrees(row[3], other[3], "-") for other in rows
               if agrees(row[0], other[0], "-") and agrees(row[1], other[1], "*")):
            rows.append(row)
    return rows


@pytest.mark.parametrize("seed", range(12))
def test_a_random_table_gives_exactly_its_reachable_rows(trapline, seed):
    rows = random_rows(seed)
    table = trapline.write("table.kiss2", "\n".join(map(" ".join, rows)))
    states, reachable = ["a"], set()
    for state in states:
        for bits in itertools.product("01", repeat=3):
            matching, target, _ = apply(rows, state, bits)
            reachable.update((state, number) for number in matching)
            if target and target not in states:
                states.append(target)
    suite = trapline.generate(table, cover=None)
    assert rows_taken(suite, rows, "a") == reachable
    assert "unknown" not in statuses(suite).values()


@pytest.mark.parametrize("seed", range(4))
def test_following_the_rows_gives_the_verdicts_that_spin_gives(trapline, seed):
    table = trapline.write("table.kiss2", "\n".join(map(" ".join, random_rows(seed))))
    # With an output of its own, the model is no longer a plain table.
    wrapped = trapline.write("wrapped.sfm", 'model M import "table.kiss2" output extra : bool = false')
    by_rows, by_spin = (statuses(trapline.generate(model, cover="mutants")) for model in (table, wrapped))
    assert by_rows.items() <= by_spin.items()
    assert set(by_rows.values()) == {"covered", "unreachable"}


def test_wide_cubes_are_not_expanded(trapline):
    rows = [["0" * i + "1" + "-" * (59 - i), "s", "s", f"{i:06b}"] for i in range(60)]
    suite = trapline.generate(trapline.write("encoder.kiss2", "\n".join(map(" ".join, rows))), cover=None)
    assert len(rows_taken(suite, rows, "s")) == 60


@pytest.mark.parametrize("text", [
    "\ufeff" + DOOR.replace("\n", " \r\n"),
    DOOR.replace(" ", "\t"),
    "# a door\n\n.model door\n.start_kiss\n.ilb a b\n" + DOOR.replace(".e", ".end_kiss\n.code shut 0\n.end"),
    DOOR.replace("01\n", "01 # closes\n").replace(".i 2\n.o 2\n.p 4\n.s 2\n", ""),
], ids=["windows", "tabs", "inside blif", "no counts"])
def test_layout_does_not_matter(trapline, text):
    plain = trapline.generate(trapline.write("door.kiss2", DOOR))
    assert len(rows_taken(plain, rows_of(DOOR), "shut")) == 4
    assert trapline.generate(trapline.write("other.KISS", text))["tests"] == plain["tests"]


@pytest.mark.parametrize("old, new, place, cause", [
    ("0- open", "0x open", "7:2", "must be 0, 1 or -"),
    ("0- open", "0-1 open", "7:1", "3 inputs, but line 1 says 2"),
    ("open 1-", "open", "7:9", "too few fields"),
    ("0- open", "-1 open", "7:1", "for inputs 11 in state 'open', line 6 gives other outputs"),
    ("-1 shut open 10", "1- shut open 00", "9:1", "line 8 gives another next state"),
    (".r shut", ".r shot", "5:4", "did you mean 'shut'"),
    ("-1 shut open 10\n.e\n", "", "3:4", "3 rows, not 4"),
    ("shut open", "shut opne", "4:4", "names 3 states, not 2"),
    (".s 2", ".q 2", "4:1", "no directive '.q'"),
    (".e\n", ".e\n00 shut shut 00", "11:1", "after the end"),
    (DOOR, "", "1:1", "no rows"),
])
def test_a_mistake_is_reported_where_it_stands(trapline, old, new, place, cause):
    message = trapline("check", trapline.write("door.kiss2", DOOR.replace(old, new)), exit=2).stderr
    assert f"door.kiss2:{place}: " in message and cause in message


def test_requirements_on_an_imported_table(trapline):
    trapline.write("door.kiss2", DOOR)
    report = trapline.check("""model Door import "door.kiss2"
        requirement Lit: universality(main.open implies o0)
        requirement Shut: absence(main.open)""", exit=1)
    assert [requirement["verdict"] for requirement in report["requirements"]] == ["holds", "violated"]
    reader = trapline.write("reader.sfm", 'model Door import "door.kiss2" requirement R: absence(o1)')
    assert "'o1' is assigned 'any'" in trapline("check", reader, exit=2).stderr


def test_the_diagram_shows_the_rows(trapline):
    assert '"0- / 1-"' in trapline("export", trapline.write("door.kiss2", DOOR), "--format", "dot").stdout

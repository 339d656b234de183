"""trapline mutate."""
import re

import pytest

from harness import cycles_of
from models import HIDDEN_LOGIC, TURNSTILE_DOT, VIOLATED_PRESS, mealy_dot

GATE = "model Gate\ninput a, b : bool\noutput motor : bool = a and b\n"
GATE_MUTANTS = {
    "'a' instead of 'a and b'": lambda a, b: a,
    "'b' instead of 'a and b'": lambda a, b: b,
    "'a or b' instead of 'a and b'": lambda a, b: a or b,
    "'not a' instead of 'a'": lambda a, b: not a and b,
    "'not b' instead of 'b'": lambda a, b: a and not b}


def mutants_of(report, status):
    return [mutant for mutant in report["mutants"] if mutant["status"] == status]


def gate_mutants(mutants):
    """The mutants of the output `motor`, by their key in GATE_MUTANTS."""
    return {mutant["description"].removesuffix(" in output motor"): mutant for mutant in mutants
            if mutant["description"].endswith(" in output motor")}


def csv_of(trace):
    rows = [list(trace[0]["in"]), *(step["in"].values() for step in trace)]
    return "".join(",".join(str(cell).lower() for cell in row) + "\n" for row in rows)


@pytest.mark.parametrize("table", ["a,b\ntrue,true\ntrue,false\n", "a,b,motor\ntrue,true,true\ntrue,false,false\n"],
                         ids=["inputs only", "with outputs"])
def test_a_csv_suite_gets_the_score_worked_out_by_hand(trapline, table):
    report = trapline.json("mutate", trapline.write("gate.sfm", GATE), trapline.write("tests.csv", table))
    assert {name: mutant.get("cycle") for name, mutant in gate_mutants(report["mutants"]).items()} == {
        "'a' instead of 'a and b'": 2, "'b' instead of 'a and b'": None, "'a or b' instead of 'a and b'": 2,
        "'not a' instead of 'a'": 1, "'not b' instead of 'b'": 1}
    assert [report[key] for key in ("cycles", "killed", "survived", "equivalent", "score")] == [2, 4, 1, 0, 0.8]
    [(name, survivor)] = gate_mutants(mutants_of(report, "survived")).items()
    last = survivor["killing_test"][-1]
    assert GATE_MUTANTS[name](**last["in"]) != last["out"]["motor"]


def test_a_cell_left_empty_kills_nothing(trapline):
    table = trapline.write("tests.csv", "a,b,motor\ntrue,true,true\ntrue,false,\n")
    report = trapline.json("mutate", trapline.write("gate.sfm", GATE), table)
    assert [mutant["cycle"] for mutant in mutants_of(report, "killed")] == [1, 1]


def test_the_default_suite_leaves_no_survivor_in_either_format(trapline, press):
    suite = trapline.generate(press, cover=None)
    report = trapline.json("mutate", press, "out", "--no-gaps")
    assert (report["survived"], report["unknown"], report["score"]) == (0, 0, 1)
    assert report["cycles"] == sum(len(cycles_of(test)) for test in suite["tests"])
    assert {mutant["id"]: mutant["status"] for mutant in report["mutants"]} == {
        goal["id"]: {"covered": "killed", "unreachable": "equivalent"}[goal["status"]]
        for goal in suite["goals"] if goal["kind"] == "mutants"}
    trapline("export", "out", "--format", "csv", "-o", "suite.csv")
    assert trapline.json("mutate", press, "suite.csv", "--no-gaps") == report


def test_the_killing_tests_kill_the_survivors(trapline, press):
    trapline.generate(press, cover="transitions")
    survivors = mutants_of(trapline.json("mutate", press, "out", "--no-gaps"), "survived")
    assert len(survivors) > 3
    rows = [f"{number},{row}\n" for number, survivor in enumerate(survivors)
            for row in csv_of(survivor["killing_test"]).splitlines()[1:]]
    table = trapline.write("more.csv", "test,guard,start,load\n" + "".join(rows))
    killed = mutants_of(trapline.json("mutate", press, table, "--no-gaps"), "killed")
    assert {mutant["id"] for mutant in killed} >= {mutant["id"] for mutant in survivors}


@pytest.mark.parametrize("name, text", [
    ("tests.csv", "a,b,motor\ntrue,true,true\ntrue,false,true\n"),
    ("suite.json", """{"format": "trapline-suite", "version": 1, "model": {"name": "Gate"}, "goals": [], "tests": [
        {"id": "t", "steps": [{"in": {"a": true, "b": false}, "out": {"motor": true}}]}]}""")], ids=["csv", "json"])
def test_a_suite_that_the_model_fails_is_refused(trapline, name, text):
    message = trapline("mutate", trapline.write("gate.sfm", GATE), trapline.write(name, text), exit=2).stderr
    assert name in message and "motor" in message


def test_a_wrong_model_is_not_scored(trapline):
    table = trapline.write("tests.csv", "guard,start,load\ntrue,true,0\n")
    assert "Nothing was scored" in trapline("mutate", trapline.write("press.sfm", VIOLATED_PRESS), table, exit=1).stdout


def test_equivalent_mutants_have_a_proof_and_do_not_count(trapline):
    model = trapline.write("hidden.sfm", HIDDEN_LOGIC)
    trapline.generate(model, cover=None)
    report = trapline.json("mutate", model, "out")
    for mutant in report["mutants"]:
        assert mutant["status"] == ("equivalent" if "Log" in mutant["description"] else "killed"), mutant
    assert report["equivalent"] > 0 and report["score"] == 1
    assert all("SPIN" in mutant["proof"] for mutant in mutants_of(report, "equivalent"))


def test_a_mutant_that_leaves_a_specified_output_open_is_not_equivalent(trapline):
    model = trapline.write("open.sfm", """model Open
        input go : bool
        output level : 0..2
        machine M { initial state Free { level := any }  state Set { level := 2 }  Free -> Set when go }""")
    report = trapline.json("mutate", model, trapline.write("tests.csv", "go\nfalse\ntrue\n"))
    assert {mutant["status"] for mutant in report["mutants"] if "left out" in mutant["description"]} == {"killed"}


@pytest.mark.parametrize("requirement", [
    "requirement R: absence(motor and not a)",
    "requirement R: ltl always (motor implies a)",
    "define unguarded = motor and not a\nrequirement R: absence(unguarded)",
    "risky when motor\nrequirement R: absence(subset.risky and not a)",
    "pattern only_with(P) { formula always (motor implies P) }\nrequirement R: only_with(a)",
], ids=["pattern", "ltl", "define", "subset", "own pattern"])
def test_a_gap_is_a_mutant_that_keeps_every_requirement(trapline, requirement):
    model = trapline.write("gate.sfm", GATE + requirement)
    report = trapline.json("mutate", model, trapline.write("tests.csv", "a,b\ntrue,true\n"))
    assert {name: mutant["violates"] for name, mutant in gate_mutants(report["mutants"]).items()} == {
        name: "R" if motor(False, False) or motor(False, True) else None for name, motor in GATE_MUTANTS.items()}
    assert report["requirement_gaps"] == [mutant["id"] for mutant in report["mutants"] if mutant["violates"] is None]


def test_a_requirement_reads_the_mutant_of_a_derived_output(trapline):
    model = trapline.write("and.sfm", "model And\ninput a, b : bool\noutput on : bool = a and b\n"
                                      "machine M { initial state S }\nrequirement R: absence(on and not a)\n")
    report = trapline.json("mutate", model, trapline.write("tests.csv", "a,b\ntrue,true\n"))
    violates = {mutant["description"].split(" instead of ")[0]: mutant["violates"] for mutant in report["mutants"]}
    assert {change: violates[change] for change in ("'a'", "'b'", "'not a'", "'not b'", "'a or b'")} == {
        "'a'": None, "'b'": "R", "'not a'": "R", "'not b'": None, "'a or b'": "R"}


def test_the_missing_requirement_closes_the_gaps(trapline):
    table = trapline.write("tests.csv", "a,b\ntrue,true\n")
    model = trapline.write("gate.sfm", GATE + "requirement R: absence(motor and not a)\n")
    assert "violate no requirement, so one may be missing (2)" in trapline("mutate", model, table).stdout
    trapline.write(model, trapline.read(model) + "requirement S: absence(motor and not b)")
    assert trapline.json("mutate", model, table)["requirement_gaps"] == []


def test_an_input_that_an_imported_machine_refuses_violates_nothing_in_its_mutants(trapline):
    trapline.write("m.dot", mealy_dot("0 a x 1, 1 b y 0, 1 a y 1"))
    model = trapline.write("m.sfm", 'model M\nimport "m.dot"\nrequirement R: absence(event == b and prev(main.s0))')
    report = trapline.json("mutate", model, trapline.write("tests.csv", "event\na\na\nb\n"))
    assert {mutant["violates"] for mutant in report["mutants"] if " replies " in mutant["description"]} == {None}


def test_the_random_suite_is_as_long_and_follows_the_seed(trapline):
    model = trapline.write("gate.sfm", GATE)
    short, long = (trapline.write(f"{rows}.csv", "a,b\n" + "false,false\n" * rows) for rows in (1, 200))
    # One cycle kills 0, 2 or 3 of the five mutants, depending on its inputs.
    scores = {trapline.json("mutate", model, short, "--seed", seed)["random"]["killed"] for seed in range(1, 9)}
    assert len(scores) > 1 and scores <= {0, 2, 3}
    report = trapline.json("mutate", model, long)
    assert (report["score"], report["random"]) == (0, {"killed": 5, "score": 1})
    assert re.search(r"this suite +0 of 5 +0.0%\n.*random.* 5 of 5 +100.0%", trapline("mutate", model, long).stdout)


def test_a_transition_tour_of_a_dot_model_misses_a_wrong_target(trapline):
    gate = trapline.write("gate.dot", TURNSTILE_DOT)
    trapline.generate(gate, cover="transitions")
    survivors = mutants_of(trapline.json("mutate", gate, "out"), "survived")
    assert {mutant["id"].split("/")[1] for mutant in survivors} == {"wrong-target"}
    trapline.generate(gate, cover=None)
    assert trapline.json("mutate", gate, "out")["score"] == 1


def test_a_sample_is_the_same_for_any_jobs(trapline, press):
    trapline.generate(press, cover="transitions")
    one, many = (trapline.json("mutate", press, "out", "--max-mutants", 9, "--jobs", jobs) for jobs in (1, 5))
    assert one == many
    assert len(one["mutants"]) == 9 < one["possible_mutants"]

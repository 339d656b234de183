"""The ways in which SPIN reports "errors: 0" for something false. None may end in "holds" or "unreachable".

The first half uses models that are built to meet a trap, and expects the exact verdicts. The second half forces a trap
on a correct model, by tampering with SPIN, the compiler or the verifier, and expects no proof by SPIN. Z3 may
still find one of its own.
"""
import json
import os
import shutil

import pytest

from harness import BASIC_KINDS, column, statuses, verdicts
from models import PRESS

IDLE_MACHINE = "machine M { initial state Idle }"


def assert_verdicts(trapline, declarations, holds=(), violated=()):
    """Checks a model with requirements known to be true and known to be false. Returns the false ones' traces."""
    requirements = {f"R{number}": text for number, text in enumerate([*holds, *violated])}
    lines = [f"requirement {name}: {text}" for name, text in requirements.items()]
    report = trapline.check("\n".join(["model Trap", declarations, *lines]), exit=(0, 1, 3))
    assert {requirements[name]: verdict for name, verdict in verdicts(report).items()} == {
        **dict.fromkeys(holds, "holds"), **dict.fromkeys(violated, "violated")}
    return [requirement["trace"] for requirement in report["requirements"][len(holds):]]


def counter(last):
    return f"var n : 0..{last}  machine M {{ initial state S  S -> stay when n < {last} {{ n := n + 1 }} }}"


def test_trap_depth_limit_for_safety(trapline):
    [trace] = assert_verdicts(trapline, counter(30_000), ["absence(n > 30000)"], ["absence(n == 30000)"])
    assert len(trace) == 30_000


def test_trap_depth_limit_for_liveness(trapline):
    assert_verdicts(trapline, counter(15_000), ["existence(n == 15000)"], ["ltl always eventually n < 15000"])


def test_trap_depth_limit_for_goals(trapline):
    model = trapline.write("slow.sfm", """model Slow
        output done : bool = M.Done
        machine M { initial state Waiting  state Done  Waiting -> Done when elapsed >= 30000 cycles }""")
    assert set(statuses(trapline.generate(model, cover="states,transitions")).values()) == {"covered"}


@pytest.mark.parametrize("edge", [1, 7, 127, 255, 32767, 65535, 2**31 - 1])
def test_trap_overflow_at_the_top_of_a_type_is_a_range_error(trapline, edge):
    report = trapline.check(f"""model Trap
        var n : 0..{edge} := {edge - 1}
        machine M {{ initial state S  S -> stay {{ n := n + 1 }} }}
        requirement Fits: universality(n <= {edge})""", exit=1)
    assert [len(error["trace"]) for error in report["errors"]] == [2] and verdicts(report) == {"Fits": "unknown"}


@pytest.mark.parametrize("edge", [0, -128, -32768, -2**31])
def test_trap_overflow_at_the_bottom_of_a_type_is_a_range_error(trapline, edge):
    report = trapline.check(f"""model Trap
        var n : {edge}..1 := {edge + 1}
        machine M {{ initial state S  S -> stay {{ n := n - 1 }} }}
        requirement Fits: universality(n >= {edge})""", exit=1)
    assert [len(error["trace"]) for error in report["errors"]] == [2] and verdicts(report) == {"Fits": "unknown"}


@pytest.mark.parametrize("edge", [1, 255, 32767, 65535])
def test_trap_overflow_does_not_wrap_a_value_just_past_a_type(trapline, edge):
    assert_verdicts(trapline, f"""var n : 0..{edge + 1} := {edge}
        machine M {{ initial state S  S -> stay when n == {edge} {{ n := n + 1 }} }}""",
                    ["absence(n == 0)"], [f"absence(n > {edge})"])


@pytest.mark.parametrize("cycles", [255, 256, 32768])
def test_trap_overflow_does_not_wrap_a_timer(trapline, cycles):
    [trace] = assert_verdicts(trapline, f"input a : bool assume a {IDLE_MACHINE}", [],
                              [f"absence(held(a, {cycles} cycles))"])
    assert len(trace) == cycles + 1


def test_trap_int_overflow_in_the_middle_of_an_expression(trapline):
    assert_verdicts(trapline, f"input x : 2147483645..2147483647  input y : -2147483648..-2147483646 {IDLE_MACHINE}",
                    ["universality(x + 1 > x)", "universality(x * x / x == x)", "universality(abs(y) > 0)",
                     "universality(y / -1 > 0)", "response(true, x - y > x)"],
                    ["absence(x + 1 > 2147483647)", "absence(x * 2 + 2 == 4294967296)", "absence(-y > x + 2)",
                     "existence(x + x < 0)"])


def test_trap_negative_numbers(trapline):
    assert_verdicts(trapline, f"input x : -7..7 {IDLE_MACHINE}",
                    ["universality(x - -1 == x + 1)", "universality(- -x == x)", "absence(x == -7 and x / 2 != -3)",
                     "absence(x == -7 and x mod 2 != -1)", "universality(not not (x >= -7))"],
                    ["ltl always not x < -1", "ltl eventually x < -1", "absence(x - -1 == -6)"])


def test_trap_line_break_before_a_minus(trapline):
    assert_verdicts(trapline, "input y : 1..3  var x : 0..3  machine M { initial state S  S -> stay { x := y\n- 1 } }",
                    ["universality(x == y\n- 1)"], ["absence(x == 0)", "existence(x == y)"])


def test_trap_always_binds_tighter_than_a_comparison(trapline):
    assert_verdicts(trapline, f"input x : 0..1 {IDLE_MACHINE}", ["ltl always x < 2", "ltl eventually x != 334"],
                    ["ltl always x > 1", "ltl eventually x > 1", "ltl always eventually x == 1"])


def test_trap_precedence(trapline):
    assert_verdicts(trapline, f"input t, f, z : bool  assume t and not f and not z {IDLE_MACHINE}",
                    ["ltl always t or always f and always z", "ltl t until f until t"],
                    ["ltl not (always t or always f and always z)", "ltl always f and (always z or always t)",
                     "ltl not ((always f) implies (always t) implies (always z))"])


def test_trap_until_groups_to_the_left(trapline):
    assert_verdicts(trapline, counter(3), ["ltl n == 1 until n == 0 until n == 2"],
                    ["ltl not (n == 1 until n == 0 until n == 2)", "ltl (n == 1 until n == 0) until n == 2"])


def test_trap_dropped_text(trapline):
    assert_verdicts(trapline, counter(3), [], ["ltl always n > 0\nand always n < 3"])
    trapline.check(f"model Trap {counter(3)} requirement R: ltl always (n > 0) n < 3", exit=2)


@pytest.mark.parametrize("terms", [140, 400])
def test_trap_long_predicates(trapline, terms):
    others = " and ".join(f"x != {1000 + term}" for term in range(terms))
    traces = assert_verdicts(trapline, f"input x : 0..2000 {IDLE_MACHINE}", [f"absence({others} and x == 1000)"],
                             [f"absence({others} and x == 123)", f"ltl eventually always not ({others} and x == 123)"])
    assert all(123 in column(trace, "in", "x") for trace in traces)


def test_trap_next_is_read_as_a_variable(trapline):
    assert_verdicts(trapline, counter(5), ["ltl next n == 2", "ltl always (n == 2 implies next next n == 4)"],
                    ["ltl next n == 1", "ltl always eventually (n == 5 and next n == 4)"])


def test_trap_only_one_of_several_claims_is_checked(trapline):
    requirements = [f"response(x == {number}, x != {number})" for number in range(260)]
    stuck = [1, 249, 250, 254, 255, 256, 259]
    model = f"input x : 0..259  assume x != prev(x) or x in {{{', '.join(map(str, stuck))}}}"
    model += f"\nassume x == prev(x) or x == (prev(x) + 1) mod 260 {IDLE_MACHINE}"
    assert_verdicts(trapline, model, [text for number, text in enumerate(requirements) if number not in stuck],
                    [requirements[number] for number in stuck])


def test_trap_reduction_merging_and_atomic_change_the_count_of_steps(trapline):
    """Cycles differ in how many statements they run, and a claim must still see each as one step."""
    assert_verdicts(trapline, """input busy : bool
        var n : 0..3  var scratch : 0..2
        machine M {
          initial state S
          S -> stay when busy { scratch := 1; scratch := 2; scratch := 0; n := (n + 1) mod 4 }
          S -> stay { n := (n + 1) mod 4 }
        }""", ["ltl always eventually (n == 0 and next next next n == 3)", "absence(scratch != 0)",
               "response_within(n == 0, n == 3, 3 cycles)"],
                    ["ltl always eventually (n == 0 and next n == 0)", "ltl eventually always n != 2",
                     "response_within(n == 0, n == 3, 2 cycles)", "existence(scratch == 1)"])


def test_trap_a_claim_sees_the_state_before_cycle_1(trapline):
    assert_verdicts(trapline, counter(2), ["absence(n == 0)"], ["existence(n == 0)", "ltl n == 0"])


def test_trap_end_of_a_run_in_a_machine_with_no_way_out(trapline):
    trapline.write("once.dot", 'digraph g { a -> b [label="go/gone"] }')
    assert_verdicts(trapline, 'import "once.dot"', ["ltl eventually always main.b"],
                    ["response(main.b, main.a)", "ltl next next next main.a", "maximum_duration(main.b, 5 cycles)"])


@pytest.mark.parametrize("flaw", ["assume n < 9", "output digit : 0..8 = n", "output part : 0..9 = 9 / (9 - n)"],
                         ids=["dead end", "range error", "division by zero"])
def test_trap_a_claim_hides_errors_and_ends_of_runs(trapline, flaw):
    report = trapline.check(f"""model Trap {counter(20)} {flaw}
        requirement Early: existence(n == 1)
        requirement Late: response(n == 5, n == 0)""", exit=1)
    assert report["errors"] and "holds" not in verdicts(report).values()
    assert report["dead_transitions"] == report["unreachable_states"] == []


def test_trap_choice_inside_d_step_takes_only_the_first_option(trapline):
    declarations = f"input a, b : bool  input x : 0..99  input e : {{first, second, last}} {IDLE_MACHINE}"
    corner = "a and b and x * x == 9801 and e == last"
    [trace, _] = assert_verdicts(trapline, declarations, [],
                                 [f"absence({corner})", f"ltl eventually always not ({corner})"])
    assert column(trace, "in", "x") == [99]


def test_trap_hidden_and_c_variables_merge_states(trapline):
    """The runs that matter differ from others only in memory that no output shows."""
    assert_verdicts(trapline, """input a : bool  var secret : bool
        machine M {
          initial state First  state Second  state Third  state Bad
          First -> Second { secret := a }
          Second -> Third
          Third -> Bad when secret and prev(prev(a)) and not prev(a) and held(not a, 1 cycles)
        }""", [], ["absence(M.Bad)", "ltl always eventually not M.Bad"])


def test_trap_variables_that_are_never_read_leave_the_state(trapline):
    report = trapline.check("""model Trap
        input a : bool  var tally : 0..3  output shown : 0..3
        machine M { initial state S  S -> stay when a { tally := 3; shown := 2 } }
        requirement Quiet: absence(shown == 2 and not a)""", exit=1)
    assert column(report["requirements"][0]["trace"], "in", "a") == [True, False]


@pytest.mark.parametrize("names", [
    "_vsz _pid _last _nr_pr np_ _", "linux unix next timeout len run pid init", "errno NULL EOF long SAFETY VECTORSZ",
    "now depth errors main Pmodel default", "p0 p1 observed started allowed failure phase watch",
    "größe grüße `a*/b` `a\\` `%s%n` `\"`", " ".join("n" * 600 + ending for ending in "ab"),
], ids=["_vsz", "promela", "c", "pan", "ours", "punctuation", "long"])
def test_trap_names(trapline, names):
    first, *rest = names.split()
    copies = "; ".join(f"{name} := {source}" for name, source in reversed(list(zip(rest, [first, *rest]))))
    [trace, _] = assert_verdicts(trapline, f"""input {first} : bool  var {', '.join(rest)} : bool
        machine M {{ initial state S  S -> stay {{ {copies} }} }}""", [f"response({first}, {rest[-1]})"],
                                 [f"absence({rest[-1]})", f"existence({rest[-1]})"])
    assert len(trace) == len(rest)


def test_trap_a_machine_too_large_for_one_d_step(trapline):
    size = 1200
    states = " ".join(f"state S{n} {{ odd := {'true' if n % 2 else 'false'} }}" for n in range(size))
    steps = "\n".join(f"S{n} -> S{(n + 1) % size} when go" for n in range(size))
    [trace, _] = assert_verdicts(trapline, f"input go : bool  var odd : bool  machine M {{ initial {states} {steps} }}",
                                 [f"absence(M.S{size - 1} and not odd)"],
                                 [f"absence(M.S{size - 1})", f"response(M.S{size - 1}, M.S0)"])
    assert len(trace) == size - 1


def test_trap_a_state_over_1024_bytes(trapline):
    names = [f"v{n}" for n in range(300)]
    shift = "; ".join(f"{name} := {source}" for name, source in reversed(list(zip(names, ["100000", *names]))))
    [trace, _] = assert_verdicts(trapline, f"""var {', '.join(names)} : 0..100000
        machine M {{ initial state S  S -> stay {{ {shift} }} }}""", ["existence(v299 == 100000)"],
                                 ["absence(v299 == 100000)", "response(v299 > 0, v0 == 0)"])
    assert len(trace) == 300


def tamper(trapline, spin='exec "$real" "$@"', before_compiling=":", after_compiling=":", pan='exec "$real" "$@"'):
    """Leaves on PATH only a spin and a compiler that run these shell lines. "$real" is the program behind each."""
    def script(real, body):
        return f"""#!/bin/bash
            export PATH='{os.environ["PATH"]}'
            real={real}
            without() {{ local word; for word in "${{@:2}}"; do [[ $word == $1 ]] || echo "$word"; done; }}
            at_third_state() {{ sed -i "s/\\bnstates++;/(nstates++ == 2 ? (void)($1) : (void)0);/" pan.c; }}
            {body}
            """

    trapline.limit_path_to()
    trapline.install("spin", script(shutil.which("spin"), spin))
    trapline.install("pan-wrapper", script('"$0.real"', pan))
    trapline.install("cc", script(shutil.which("tcc"), f"""
        made=$(printf '%s\\n' "$@" | grep -x -A1 -e -o | tail -1)
        {before_compiling}
        "$real" "$@" && mv "$made" "$made.real" && cp '{trapline.tools}/pan-wrapper' "$made" || exit
        {after_compiling}"""))


def proofs_of_press(trapline, exit):
    """The requirements and the goals whose proofs rest on SPIN."""
    press = trapline.write("press.sfm", PRESS)
    answer = trapline.json("generate", press, "-o", "out", "--cover", BASIC_KINDS, exit=exit)
    results = [each for name in ("requirements", "unreachable_states", "dead_transitions")
               for each in answer.get(name, [])]
    assert not {"violated", "vacuous"} & {each.get("verdict") for each in results}
    if answer.get("suite"):
        results += json.loads(trapline.read("out/suite.json"))["goals"]
    return {each["id"] for each in results if "proof" in each and "Z3" not in each["proof"]}


def test_tools_that_are_only_wrapped_still_give_proofs(trapline):
    tamper(trapline)
    assert proofs_of_press(trapline, exit=0) >= {"Guarded", "Warns", "subsets/risky->normal"}


SPOILED_SEARCHES = {
    "depth limit cuts silently": dict(pan='exec "$real" $(without -b "$@") -m3'),
    "depth limit with a trail": dict(pan='exec "$real" "$@" -m3'),
    "memory bound": dict(before_compiling='set -- -DMEMLIM=1 "$@"', pan='exec "$real" "$@" -w20'),
    "out of memory": dict(pan='ulimit -v 100000; exec "$real" "$@" -w28'),
    "SIGINT": dict(before_compiling="at_third_state 'raise(SIGINT)'"),
    "SIGTERM": dict(before_compiling="at_third_state 'raise(SIGTERM)'"),
    "-Q stops the search": dict(before_compiling="at_third_state 'wrapup()'"),
    "exit(0) in embedded C": dict(before_compiling="at_third_state 'exit(0)'"),
    "-DBITSTATE": dict(before_compiling='set -- -DBITSTATE "$@"'),
    "-DHC4": dict(before_compiling='set -- -DHC4 "$@"'),
    "partial-order reduction": dict(before_compiling='set -- $(without -DNOREDUCE "$@")'),
    "state vector too small": dict(before_compiling='set -- -DVECTORSZ=8 $(without "-DVECTORSZ=*" "$@")'),
    "-A": dict(pan='exec "$real" "$@" -A'),
    "pan does nothing": dict(pan="exit 0"),
    "pan prints only errors: 0": dict(pan='"$real" "$@" >/dev/null; echo "errors: 0"'),
    "pan's report is cut short": dict(pan='"$real" "$@" | sed "/states, stored/,\\$d"'),
    "pan's log is lost": dict(pan='exec "$real" "$@" 3>/dev/null'),
    "pan warns": dict(pan='echo "warning: something" >&2; exec "$real" "$@"'),
    "pan fails after its report": dict(pan='"$real" "$@"; exit 1'),
    "spin does nothing": dict(spin="exit 0"),
    "spin fails after writing pan.c": dict(spin='"$real" "$@"; exit 1'),
    "the compiler does nothing": dict(before_compiling="exit 0"),
    "the compiler fails after writing pan": dict(after_compiling="exit 1"),
}


@pytest.mark.parametrize("trap", SPOILED_SEARCHES)
def test_trap_forced_on_every_search_leaves_no_proof(trapline, trap):
    tamper(trapline, **SPOILED_SEARCHES[trap])
    assert proofs_of_press(trapline, exit=(0, 3, 4)) == set()


SPOILED_CLAIMS = {
    "liveness without -a": dict(pan='exec "$real" $(without -a "$@")'),
    "liveness without -a or a warning": dict(pan='exec "$real" $(without -a "$@") 2>/dev/null'),
    "liveness with -DBFS": dict(before_compiling='set -- -DBFS "$@"', pan='exec "$real" $(without -a "$@")'),
    "the first claim is checked in place of another": dict(pan='exec "$real" $(without -N $(without "claim*" "$@"))'),
    "statement merging": dict(spin='exec "$real" "${@/#-o3/-o2}"'),
}


@pytest.mark.parametrize("trap", SPOILED_CLAIMS)
def test_trap_forced_on_a_claim_does_not_prove_a_false_liveness_requirement(trapline, trap):
    tamper(trapline, **SPOILED_CLAIMS[trap])
    answer = trapline.check(PRESS + "requirement Stops: response(motor, not motor)", exit=(1, 3, 4))
    assert "error" in answer or verdicts(answer)["Stops"] in ("violated", "unknown")

"""Exported suites are compiled and run, on a right and a wrong implementation."""
import csv
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import PATIENCE_SECONDS, cycles_of
from press_in_c import write_code

# It would end a string, a comment or a tag in each of the languages, if it were written as it is.
NASTY = '=1+1 */ "\'\\ ??/ $end <a&b> %s {{x}} é'
GLUE = """#include "press.c"
void trapline_reset(void) { state = IDLE; }
void trapline_step(const int32_t *in, int32_t *out) {
  PressInputs inputs = {in[TRAPLINE_IN_guard] != 0, in[TRAPLINE_IN_start] != 0, (unsigned char)in[TRAPLINE_IN_load]};
  PressOutputs outputs;
  press_step(&inputs, &outputs);
#ifndef FORGETS
  out[TRAPLINE_OUT_motor] = outputs.motor;
#endif
  out[TRAPLINE_OUT_lamp] = outputs.lamp == LAMP_OFF ? TRAPLINE_OUT_lamp_off
                           : outputs.lamp == LAMP_RED ? TRAPLINE_OUT_lamp_red : TRAPLINE_OUT_lamp_green;
}
"""
MAIN = """static void report(const trapline_result *result) { printf("%s|%s\\n", result->test, result->output); }
int main(void) { return trapline_run_all(report) != 0; }
"""
CONFTEST = """import os
import pytest
from press_system import LAMPS, next_state

class Press:
    def reset(self):
        self.state, self.age = "idle", 0

    def step(self, inputs):
        following = next_state(self.state, self.age + 1, inputs, os.environ["DEFECT"])
        self.state, self.age = following, self.age + 1 if following == self.state else 0
        return {"motor": self.state == "moving", "lamp": LAMPS[self.state]}

@pytest.fixture
def system():
    return Press()
"""


@pytest.fixture
def suite(trapline, press):
    """The press's suite, with awkward text in its name, a test's id and an unused literal."""
    content = trapline.generate(press, cover="transitions")
    content["model"]["name"] = content["tests"][0]["id"] = NASTY
    content["outputs"][1]["values"].append(NASTY)
    content["goals"] = []
    trapline.write("out/suite.json", json.dumps(content))
    write_code(trapline)
    return content


def execute(trapline, *words, **variables):
    return subprocess.run(words, cwd=trapline.folder, env={**trapline.env, **variables}, capture_output=True,
                          encoding="utf-8", timeout=2 * PATIENCE_SECONDS)


def build(trapline, *words):
    result = execute(trapline, *words)
    assert result.returncode == 0, result.stderr


def test_c_needs_no_library_and_tells_right_from_wrong(trapline, suite):
    trapline("export", "out", "-f", "c", "-o", "suite.c")
    strict = "gcc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"
    build(trapline, *strict, "-ffreestanding", "-fno-stack-protector", "-c", "suite.c")
    needed = set(execute(trapline, "nm", "-uj", "suite.o").stdout.split()) - {"_GLOBAL_OFFSET_TABLE_"}
    assert needed == {"trapline_reset", "trapline_step"}
    trapline.write("glue.c", '#define TRAPLINE_INTERFACE_ONLY\n#include "suite.c"\n' + GLUE + MAIN)
    for flag, said in ("-DRIGHT", ""), ("-DBRAKING=4", f"{NASTY}|lamp\n"), ("-DFORGETS", f"{NASTY}|motor\n"):
        build(trapline, *strict, flag, "glue.c", "suite.o", "-o", "tests")
        result = execute(trapline, "./tests")
        assert (result.returncode, result.stdout) == (1 if said else 0, said)


def test_catch2_tells_right_from_wrong(trapline, suite):
    trapline("export", "out", "-f", "catch2", "-o", "suite.cpp")
    trapline.write("all.cpp", '#include "suite.cpp"\n#define BRAKING atoi(getenv("BRAKING"))\n' + GLUE)
    libraries = ["-lCatch2WithMain"] if Path("/usr/include/catch2/catch.hpp").exists() else ["-lCatch2Main", "-lCatch2"]
    build(trapline, "g++", "-std=c++17", "all.cpp", *libraries, "-o", "tests")
    right, wrong = (execute(trapline, "./tests", BRAKING=cycles) for cycles in "34")
    assert (right.returncode, wrong.returncode != 0) == (0, True) and "lamp is 2, expected 0" in wrong.stdout


def test_pytest_tells_right_from_wrong(trapline, suite):
    trapline("export", "out", "-f", "pytest", "-o", "test_press.py")
    trapline.write("conftest.py", CONFTEST)
    right, wrong = (execute(trapline, sys.executable, "-m", "pytest", DEFECT=defect,
                            PYTHONPATH=str(Path(__file__).parent)) for defect in ("none", "late"))
    assert (right.returncode, wrong.returncode) == (0, 1) and "lamp is 'red', expected 'off'" in wrong.stdout
    assert execute(trapline, sys.executable, "-c", "import test_press; print(test_press.MODEL)").stdout == NASTY + "\n"


def test_vcd_has_each_value_at_its_time(trapline, suite):
    header, body = trapline("export", "out", "-f", "vcd").stdout.split("$enddefinitions $end\n")
    assert all(line.count("$") == 2 for line in header.splitlines()) and "$timescale 1 ms $end" in header
    [code] = [line.split()[3] for line in header.splitlines() if line.endswith(" motor $end")]
    changes, now = {}, 0
    for line in body.splitlines():
        now = int(line[1:]) if line.startswith("#") else now
        changes.update({now: line[0]} if line[1:] == code else {})
    steps = cycles_of(suite["tests"][0])
    seen = [changes[max(time for time in changes if time <= 10 * cycle)] for cycle in range(len(steps) + 1)]
    assert seen == ["x", *(str(int(step["out"]["motor"])) for step in steps)]


@pytest.mark.parametrize("name, text, read", [
    ("t.xml.mustache", '<m n="{{model}}"/>', lambda text: ElementTree.fromstring(text).get("n")),
    ("t.json.mustache", '"{{model}}"', json.loads),
    ("t.py.mustache", "'{{model}}'", eval),
    ("t.csv.mustache", "{{model}}", lambda text: next(csv.reader([text]))[0].split("'", 1)[1]),
])
def test_a_template_keeps_text_as_text(trapline, suite, name, text, read):
    assert read(trapline("export", "out", "-f", trapline.write(name, text)).stdout) == NASTY


def test_a_template_can_write_a_whole_test_program(trapline, suite):
    form = trapline.write("t.c.mustache", """#include "press.c"
        #include <assert.h>
        int main(void) { PressInputs in; PressOutputs out; int n;
        {{#tests}} /* {{id}} */ puts("{{id}}"); state = IDLE;
        {{#steps}} for (n = 0; n < {{cycles}}; ++n) { {{#in}} in.{{identifier}} = {{number}}; {{/in}}
          press_step(&in, &out); {{#out}}{{#is_bool}} assert(out.{{identifier}} == {{number}}); {{/is_bool}}{{/out}} }
        {{/steps}}{{/tests}} }""")
    trapline("export", "out", "-f", form, "-o", "main.c")
    build(trapline, "gcc", "-std=c99", "main.c", "-o", "right")
    build(trapline, "gcc", "-std=c99", "-DWHILE_BRAKING=out->motor = 1", "main.c", "-o", "wrong")
    assert execute(trapline, "./right").stdout == NASTY + "\n" and execute(trapline, "./wrong").returncode != 0


def test_a_misspelt_name_in_a_template_is_refused(trapline, suite):
    form = trapline.write("t.mustache", "{{#tests}}\n{{#stpes}}check{{/stpes}}{{/tests}}")
    refusal = trapline("export", "out", "-f", form, "-o", "x", exit=2).stderr
    assert "t.mustache:2:4: error: there is no 'stpes'" in refusal
    assert "x" not in trapline.files()


@pytest.mark.parametrize("name", ["form", "form.txt"])
def test_a_template_is_not_overwritten(trapline, by_hand, name):
    trapline("export", by_hand, "-f", trapline.write(name, "{{model}}"), "-o", name, exit=2)
    assert trapline.read(name) == "{{model}}"

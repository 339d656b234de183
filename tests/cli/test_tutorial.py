"""Follows docs/tutorial.md, and compares what each command prints with what the page shows."""
import re
import subprocess

from harness import PATIENCE_SECONDS, PROGRAM, ROOT

BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL | re.MULTILINE)


def test_the_tutorial_shows_what_happens(trapline):
    def replace_line(name, start):
        return lambda line: trapline.write(name, re.sub(f"{start}.*\n", line, trapline.read(name), count=1))

    edits = iter([lambda text: trapline.write("guard.sfm", text),
                  replace_line("guard.sfm", "  Stopped -> Running"),
                  lambda text: trapline.write("guard.py", text),
                  replace_line("guard.py", "    elif start"),
                  lambda text: trapline.write("guard.sfm", trapline.read("guard.sfm") + text),
                  lambda text: trapline.write("mine.csv", text)])
    environment = {**trapline.env, "PATH": f"{PROGRAM.parent}:{trapline.env['PATH']}"}
    for language, text in BLOCKS:
        if language != "console":
            next(edits)(text)
            continue
        command, shown = text.removeprefix("$ ").split("\n", 1)
        printed = subprocess.run(command, shell=True, cwd=trapline.folder, env=environment, text=True,
                                 capture_output=True, timeout=PATIENCE_SECONDS).stdout
        assert printed == shown, command
    assert next(edits, None) is None

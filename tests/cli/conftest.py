"""Fixtures. TRAPLINE names the program and TRAPLINE_BUILD_DIR its build folder; both default to build/."""
import json

import pytest

pytest.register_assert_rewrite("harness")

from harness import Trapline  # noqa: E402
from models import PRESS  # noqa: E402
from press_in_c import SUITE  # noqa: E402


@pytest.fixture
def trapline(tmp_path):
    """The program, in a folder of its own. Whatever a test does, no process and no scratch file may remain."""
    program = Trapline(tmp_path)
    yield program
    program.assert_nothing_is_left()


@pytest.fixture
def press(trapline):
    return trapline.write("press.sfm", PRESS)


@pytest.fixture
def by_hand(trapline):
    """A short suite for the press, without its model."""
    return trapline.write("suite.json", json.dumps(SUITE))

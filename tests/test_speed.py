"""The quick run and the slow run share out the tests, and a test that is named always runs."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.speed import QUICK, SLOW

pytestmark = pytest.mark.slow


def collected(*arguments):
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", *arguments]
    said = subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True)
    return [line for line in said.splitlines() if line.startswith("tests/")]


def test_each_test_is_in_one_run_and_each_listed_name_still_has_a_test():
    quick, slow = collected(), collected("--slow")
    assert sorted(quick + slow) == sorted(collected("tests"))
    for starts, tests in ((QUICK, quick), (SLOW, slow)):
        assert [start for start in starts if not any(t.startswith(start) for t in tests)] == []
    assert collected("-k", "test_speed") == [test for test in slow if "test_speed" in test] != []

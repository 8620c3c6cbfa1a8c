import os
import signal
from pathlib import Path

import pytest

from tests.speed import is_slow

# A shell starts a background job with SIGINT ignored. The commands under test would inherit
# that, and not stop for Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The app's npm packages are fetched once for each clone, and never into the user's own cache.
os.environ.setdefault("BITTABLE_CACHE", str(Path(__file__).parents[1] / ".tests_cache"))


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the slow tests, and not the quick")


def pytest_collection_modifyitems(config, items):
    wants_slow = config.getoption("slow")
    choosers = "file_or_dir", "keyword", "markexpr", "lf"
    if wants_slow or not any(config.getoption(name, None) for name in choosers):
        config.hook.pytest_deselected(items=[item for item in items if is_slow(item) != wants_slow])
        items[:] = [item for item in items if is_slow(item) == wants_slow]


def _settings_in(folder):
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_CONFIG_HOME", "APPDATA", "WIN_PD_OVERRIDE_APPDATA"):
            patch.setenv(variable, str(folder))
        yield


@pytest.fixture(autouse=True, scope="session")
def settings_of_session_fixtures(tmp_path_factory):
    yield from _settings_in(tmp_path_factory.mktemp("settings"))


@pytest.fixture(autouse=True, scope="module")
def own_settings(tmp_path_factory):
    """No test reads or writes what bittable remembers for whoever runs the tests."""
    yield from _settings_in(tmp_path_factory.mktemp("settings"))

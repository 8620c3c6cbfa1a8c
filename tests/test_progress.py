"""The line of progress."""

import io
import re

from bittable.progress import Progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(out, *calls):
    now = [0.0]
    with Progress("Reading", out, lambda: now[0]) as progress:
        for now[0], done, total in calls:
            progress(done, total)
    return out.getvalue()


def test_quick_work_and_work_into_a_pipe_show_nothing():
    assert shown(Terminal(), (0.9, 1, 4)) == shown(io.StringIO(), (5, 1, 4)) == ""


def test_slow_work_shows_its_share_or_its_time_and_is_wiped(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    text = shown(Terminal(), (1, 1, 4), (1.05, 2, 4), (3, 9, 0))
    assert [*dict.fromkeys(re.findall(r"Reading: \d+(?:%| s)", text))] == [
        "Reading: 25%",
        "Reading: 3 s",
    ]
    assert text.endswith("\x1b[?25h\r\x1b[1A\x1b[2K"), "the cursor is back, and the line erased"

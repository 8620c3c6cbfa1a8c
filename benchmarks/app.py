"""Times bittable.html in Chromium, from a file, and measures a full table's share of a core.

python -m benchmarks.app [FILE]
"""

import os
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.targets import Targets
from protocol.frames import BOARD_SEATS
from tests.app.conftest import make_app
from tests.app.plain_browsers import STAGE, chromium

STARTS = 3
MEASURED_SECONDS = 20
HIDDEN_SECONDS = 20
# Times are the page's own, from the start of its navigation.
STOPWATCH = """
window.times = {};
if (window === top) window.stopwatch = setInterval(() => {
    const door = document.querySelector("[data-leds] .microbit") && document.querySelector(".door");
    if (door && !times.asked) {
        times.asked = true;
        requestAnimationFrame(() => setTimeout(() => {
            times.screen = performance.now();
            door.click();
        }));
    }
    const hint = document.querySelector("iframe")?.contentDocument.getElementById("hint");
    if (hint?.textContent.includes("to start")) {
        times.table = performance.now();
        clearInterval(stopwatch);
    }
}, 20);
"""


def cpu_seconds():
    """Of every process of the browser, which on a machine with no GPU includes the painting."""
    browser = [each for each in psutil.Process().children(True) if "chrom" in each.name()]
    return sum(sum(each.cpu_times()[:2]) for each in browser)


def share_of_a_core():
    time.sleep(2)
    began, used = time.monotonic(), cpu_seconds()
    time.sleep(MEASURED_SECONDS)
    return 100 * (cpu_seconds() - used) / (time.monotonic() - began)


def full_table(browser, targets):
    """32 bots play Blackjack. The host's own board is removed, so that no round waits for it."""
    browser.press("Remove", STAGE)
    for _ in range(BOARD_SEATS - 2):
        browser.press("Add a bot", STAGE)
    browser.press("Console", STAGE)
    browser.see(f"In the lobby, with {BOARD_SEATS} players", STAGE)
    browser.run(f"{STAGE}.querySelector('[data-do=start]').click()")
    targets.at_most("32 seats, on the console", share_of_a_core(), "%", 50)
    pace = 100 * browser.pace_while_hidden(HIDDEN_SECONDS)
    targets.at_least("32 seats, hidden: the table's clock against the real one", pace, "%", 99)
    browser.press("Open the projector", STAGE)
    targets.note("32 seats, hidden, with the projector's window", share_of_a_core(), "%")


def main():
    targets, starts = Targets(), []
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        app = Path(sys.argv[1]).resolve() if sys.argv[1:] else make_app(folder)
        targets.at_most("Size", app.stat().st_size / 1e6, "MB", 15)
        targets.note("The machine's load before", os.getloadavg()[0], "", f"{os.cpu_count()} cores")
        for run in range(STARTS):
            with chromium(Path(folder) / str(run)) as browser:
                time.sleep(3)  # the browser's own start is not the app's
                used = cpu_seconds()
                browser.open(app.as_uri(), STOPWATCH)
                starts.append(browser.wait_for("window.times?.table && times"))
                targets.note("CPU time of a start", cpu_seconds() - used, "s")
                if run == STARTS - 1:
                    full_table(browser, targets)
        for name, label, target in (("screen", "First screen", 1), ("table", "Playable table", 6)):
            median = statistics.median(times[name] for times in starts) / 1000
            targets.at_most(f"{label}, median of {STARTS} new profiles", median, "s", target)
    return targets.missed


if __name__ == "__main__":
    sys.exit(main())

"""The lab's speed and memory, through the command: python -m benchmarks.lab [--against COMMIT]

Times are the processor's, for the command and its children together, so that a busy machine
changes them little. The two releases take turns, and the best of each one's runs counts.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.targets import Targets
from tests import released

HERE = Path(__file__).parents[1]
MOST_GROWTH_MB = 2
MOST_SLOWER_PERCENT = 10
MILLION = ("simulate", "--hands", "1000000", "--seed", "1", "--json")
STRATEGY = "def twist(hand):\n    return hand.total < (18 if hand.soft else 14)\n"


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    printed: bytes


def children_s():
    """Of those that have ended, and of theirs. Windows does not count them."""
    times = os.times()
    return times.children_user + times.children_system


def measure(folder, *arguments):
    command = [sys.executable, "-m", "bittable", "lab", *arguments]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    start, peak = children_s(), 0
    with tempfile.TemporaryFile() as out:
        with psutil.Popen(command, stdout=out, cwd=folder, env=environment) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
        if process.returncode:
            sys.exit(f"failed: {' '.join(command)}")
        out.seek(0)
        return Run(children_s() - start, peak / 1e6, out.read())


def compare(targets, name, old, runs, *arguments):
    pairs = [(measure(old, *arguments), measure(HERE, *arguments)) for _ in range(runs)]
    then, now = (min(each) for each in zip(*pairs, strict=True))
    targets.at_most(name, now.seconds, "s", 20)
    targets.note("  the release", then.seconds, "s")
    slower = 100 * (now.seconds / then.seconds - 1)
    targets.at_most("  slower than the release", slower, "%", MOST_SLOWER_PERCENT)
    targets.at_most(
        "  runs with another result", sum(a.printed != b.printed for a, b in pairs), "", 0
    )
    return now


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=released.COMMIT, metavar="COMMIT")
    parser.add_argument("--runs", type=int, default=3, metavar="N")
    options = parser.parse_args()
    targets, old, runs = Targets(), released.folder(options.against), options.runs
    million = compare(targets, "A million hands, best play, dealt on", old, runs, *MILLION)
    fresh = "--pack", "fresh", "--stick-at", "15"
    compare(targets, "A million hands, stick at 15, fresh pack", old, runs, *MILLION, *fresh)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(30):
            Path(folder, f"pupil{number}.py").write_text(
                STRATEGY.replace("14", str(number % 9 + 12))
            )
        own = "--strategy", str(Path(folder, "pupil2.py"))
        compare(targets, "A million hands, a strategy's file", old, runs, *MILLION, *own)
        tournament = measure(HERE, "simulate", "--strategy", folder, "--seed", "1")
        targets.note("A tournament of 30 files, 100,000 hands each", tournament.seconds, "s")
    growth_mb = million.peak_mb - measure(HERE, "simulate", "--hands", "50000").peak_mb
    targets.at_most("Memory, a million hands over 50,000", growth_mb, "MB", MOST_GROWTH_MB)
    targets.at_most("lab exact", measure(HERE, "exact").seconds, "s", 3)
    stubborn = measure(HERE, "exact", "--dealer-stick-at", "21")
    targets.at_most("lab exact, dealer sticks at 21", stubborn.seconds, "s", 3)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())

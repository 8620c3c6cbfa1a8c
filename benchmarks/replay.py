"""`bittable replay` on an hour of a full table, beside the last release; and on ten hours.

Some minutes of 32 bots at Blackjack are simulated once, and repeated with the serials, uptime and
rounds moved on, as if the one dealer had gone on playing.
"""

import os
import struct
import subprocess
import sys
import tempfile
from itertools import count, takewhile
from pathlib import Path

from benchmarks.targets import Targets
from gateway.log.writer import LogWriter
from protocol import frames
from tests import released
from tests.gateway.recordings import Studio

MOST_SLOWER_PERCENT = 10
RUNS = 5  # of each, by turns; the quickest counts
TARGET_GROWTH_PERCENT = 10
HOUR_MS = 3_600_000
ROUNDS = 22
PAGE = "page.html"
_UPTIME_AT, _ROUND_AT, _ENDED_AT = 13, 21, 25


def moved_on(frame, serials, seconds, rounds):
    frame = bytearray(frame)

    def add(layout, at, more):
        (value,) = struct.unpack_from(layout, frame, at)
        struct.pack_into(layout, frame, at, value and value + more)

    add(">I", frames.SERIAL_AT, serials)
    if frame[frames.KIND_AT] == frames.TABLE_FRAME:
        add(">I", _UPTIME_AT, seconds)
        add(">H", _ROUND_AT, rounds)
        add(">H", _ENDED_AT, rounds)
    elif frame[frames.KIND_AT] == frames.SEAT_FRAME:
        for block in (frames.SEAT_SIZE, frames.SEAT_SIZE + 1 + frame[frames.SEAT_SIZE]):
            if frame[block]:
                add(">H", block + 2, rounds)
    return bytes(frame)


def endless(log):
    lap_ms = log[-1].ms - log[0].ms + 1
    serials = max(
        int.from_bytes(heard.frame[frames.SERIAL_AT : frames.HEADER_SIZE]) for heard in log
    )
    for lap in count():
        for heard in log:
            frame = moved_on(heard.frame, lap * serials, lap * lap_ms // 1000, lap * ROUNDS)
            yield heard._replace(ms=heard.ms + lap * lap_ms, frame=frame, bridge_us=123_456_789)


def write_hours(folder, log, hours):
    folder.mkdir()
    end, written = log[0].ms + hours * HOUR_MS, 0
    with LogWriter(folder, 1, log[0].ms, "simulator") as writer:
        for heard in takewhile(lambda heard: heard.ms < end, endless(log)):
            writer.write(heard)
            written += 1
    megabytes = sum(path.stat().st_size for path in writer.paths) / 1e6
    print(f"{hours} h: {written:,} frames, {megabytes:.0f} MB", flush=True)
    return folder


def replay(code, logs, *form):
    """Runs the clone or the release at `code`. Returns the seconds of CPU, and the peak in MB."""
    # A child's peak starts at its parent's size, so a small process stands in between.
    probe = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "usage = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(usage.ru_maxrss, usage.ru_utime + usage.ru_stime)"
    )
    (logs.parent / PAGE).unlink(missing_ok=True)  # neither replaces the other's
    command = [sys.executable, "-c", probe, sys.executable, "-m", "bittable", "replay", logs, *form]
    usual = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    usual["PYTHONPYCACHEPREFIX"] = str(logs.parent / "bytecode")
    done = subprocess.run(command, capture_output=True, check=True, cwd=code, env=usual)
    peak, seconds = map(float, done.stdout.split())
    return seconds, peak / (1024**2 if sys.platform == "darwin" else 1024)


def main():
    studio = Studio(bots=frames.BOARD_SEATS).play("blackjack", ROUNDS)
    studio.room.run(3000)
    targets, today = Targets(), Path(__file__).parents[1]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        hour, ten = (write_hours(folder / str(hours), studio.log, hours) for hours in (1, 10))
        for form in ("--json", "--html"):
            arguments = [form, folder / PAGE] if form == "--html" else [form]
            runs = [
                [replay(code, hour, *arguments) for code in (released.folder(), today)]
                for _ in range(RUNS)
            ]
            (before, _), (seconds, memory) = map(min, zip(*runs, strict=True))
            long_seconds, long_memory = replay(today, ten, *arguments)
            print(
                f"{form}: an hour in {seconds:.2f} s and {memory:.0f} MB, where {released.COMMIT} "
                f"takes {before:.2f} s; ten hours in {long_seconds:.1f} s and {long_memory:.0f} MB"
            )
            slower = 100 * (seconds / before - 1)
            targets.at_most(f"{form}, slower than the release", slower, "%", MOST_SLOWER_PERCENT)
            growth = 100 * (long_memory / memory - 1)
            targets.at_most("More memory for ten hours", growth, "%", TARGET_GROWTH_PERCENT)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())

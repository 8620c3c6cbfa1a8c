"""`bittable replay --json` on an hour of a full table, and on ten hours.

Some minutes of 32 bots at Blackjack are simulated once, and repeated with the serials, uptime and
rounds moved on, as if the one dealer had gone on playing.
"""

import struct
import subprocess
import sys
import tempfile
import time
from itertools import count, takewhile
from pathlib import Path

from benchmarks.targets import Targets
from gateway.log.writer import LogWriter
from protocol import frames
from tests.gateway.recordings import Studio

TARGET_HOUR_S = 5
TARGET_GROWTH_PERCENT = 10
HOUR_MS = 3_600_000
ROUNDS = 22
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
    for lap in count():
        for heard in log:
            frame = moved_on(heard.frame, lap * len(log), lap * lap_ms // 1000, lap * ROUNDS)
            yield heard._replace(ms=heard.ms + lap * lap_ms, frame=frame, bridge_us=123_456_789)


def replay(folder, log, hours):
    """Returns the seconds taken, and the peak memory in MB."""
    folder.mkdir()
    end, written = log[0].ms + hours * HOUR_MS, 0
    with LogWriter(folder, 1, log[0].ms, "simulator") as writer:
        for heard in takewhile(lambda heard: heard.ms < end, endless(log)):
            writer.write(heard)
            written += 1
    megabytes = sum(path.stat().st_size for path in writer.paths) / 1e6
    # A child's peak starts at its parent's size, so a small process stands in between.
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "usage = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(usage.ru_maxrss, usage.ru_utime + usage.ru_stime, file=sys.stderr)"
    )
    command = [sys.executable, "-c", probe, sys.executable, "-m", "bittable", "replay", "--json"]
    with open(folder / "events", "w+b") as out:
        began = time.perf_counter()
        done = subprocess.run([*command, folder], stdout=out, stderr=subprocess.PIPE, check=True)
        seconds = time.perf_counter() - began
        out.seek(0)
        events = sum(1 for _ in out)
    peak, cpu = map(float, done.stderr.split())
    peak /= 1024**2 if sys.platform == "darwin" else 1024
    print(
        f"{hours:2} h: {written:,} frames, {megabytes:.0f} MB, {events:,} events in "
        f"{seconds:.1f} s ({cpu:.1f} s of CPU), peak memory {peak:.1f} MB",
        flush=True,
    )
    return seconds, peak


def main():
    studio = Studio(bots=frames.SEATS).play("blackjack", ROUNDS)
    studio.room.run(3000)
    with tempfile.TemporaryDirectory() as folder:
        seconds, memory = replay(Path(folder) / "one", studio.log, 1)
        _, more_memory = replay(Path(folder) / "ten", studio.log, 10)
    growth = 100 * (more_memory / memory - 1)
    targets = Targets()
    targets.at_most("Replaying an hour", seconds, "s", TARGET_HOUR_S)
    targets.at_most("More memory for ten hours than for one", growth, "%", TARGET_GROWTH_PERCENT)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())

"""A V1 player's free heap over 50 rounds on the firmware, at 20% loss.

python -m benchmarks.v1_heap [--rounds N] [--lock] [--quick]
"""

import argparse
import sys

from benchmarks.targets import Targets
from bittable.build.settings import BuildSettings
from protocol import frames
from tests.emulator.mixed_table import MixedTable

LEAST_FREE = 1024
MOST_DRIFT = 64  # four blocks: the frame and pictures in hand vary by about that much
SAMPLES = 8


def settled_heap(room, board):
    """The most and least of a few readings, since one may fall in the middle of a step."""
    readings = []
    for _ in range(SAMPLES):
        room.run(23)
        readings.append(board.heap())
    return max(readings), min(readings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50, help="a tenth are Bulls and Cows")
    parser.add_argument("--lock", action="store_true")
    parser.add_argument("--quick", action="store_true", help="emulate only the two V1 boards")
    options = parser.parse_args()
    table = MixedTable(
        1, BuildSettings(key=bytes(range(16)) if options.lock else b""), options.quick
    )
    boards = {"player": table.v1, "bridge": table.bridge}
    readings = {name: [] for name in boards}
    for played in range(options.rounds):
        if played % 10 in (0, 1):
            table.start(frames.BLACKJACK if played % 10 else frames.BULLS)
        table.finish_round()
        for name, board in boards.items():
            readings[name].append(settled_heap(table.room, board))
        table.bridge.read()
        free = ", ".join(f"{name} {pairs[-1][0]} B" for name, pairs in readings.items())
        print(f"round {played + 1}: {free}", file=sys.stderr)
    targets = Targets()
    for name, pairs in readings.items():
        settled, least = [most for most, _ in pairs], min(least for _, least in pairs)
        fifth = max(1, len(settled) // 5)
        drift = max(settled[:fifth]) - max(settled[-fifth:])
        targets.at_least(f"V1 {name}: least free in {len(pairs)} rounds", least, "B", LEAST_FREE)
        targets.at_most(f"V1 {name}: lost from first rounds to last", drift, "B", MOST_DRIFT)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())

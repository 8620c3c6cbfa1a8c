"""Measures the dealer's start-up time and free heap with an SD card in use.

python -m benchmarks.card
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bittable.kit.card_files import LOG_SECTORS, prepared_files
from bittable.kit.settings import Settings
from bittable.simulator.bots import Bot
from protocol import frames
from tests.card.images import CardImage
from tests.card.samples import sample_files
from tests.emulator.card_table import CardRoom

MOST_START_S = 5
LEAST_HEAP_KB = 8
SAMPLE_MS = 100

AS_SOLD = {"fat": 32, "partitioned": True, "cluster_sectors": 64}
SMALLEST_CLUSTERS = {"fat": 32, "cluster_sectors": 1}


def start_s(image: CardImage, settings: Settings) -> float:
    return CardRoom(image, settings, cycles_per_instruction=2).ms / 1000


def least_heap_kb(image: CardImage) -> dict[str, float]:
    """Through a round of each game and its saving, and then a start that resumes every seat."""
    room = CardRoom(image)
    for _ in range(frames.SEATS):
        Bot(room, room.add_player(), pace=0.05)

    def least_until(done) -> float:
        least = room.dealer.heap()
        deadline = room.ms + 120_000
        while not done():
            assert room.ms < deadline, "the table has stalled"
            room.run(SAMPLE_MS)
            room.check_for_crashes()
            least = min(least, room.dealer.heap())
        return least / 1024

    least = {}
    for name, game in (("Blackjack", frames.BLACKJACK), ("Bulls and Cows", frames.BULLS)):
        room.start_game(room.dealer, game, frames.SEATS)
        standings = image.read("im01/scores.dat")
        playing = least_until(lambda: room.air.phase == frames.PHASE_RESULTS)
        saving = least_until(lambda old=standings: image.read("im01/scores.dat") != old)
        least[name] = min(playing, saving)
        room.back_to_lobby(room.dealer)
    assert len(image.rows()) >= 2 * frames.SEATS

    room.dealer.reset()
    room.wait_for_phase(frames.PHASE_STARTING)
    least["resuming"] = least_until(lambda: room.air.phase == frames.PHASE_LOBBY)
    return least


def main() -> int:
    with TemporaryDirectory() as scratch:
        sold = CardImage(Path(scratch, "sold.img"), prepared_files(), **AS_SOLD)
        slow = CardImage(Path(scratch, "slow.img"), sample_files(LOG_SECTORS), **SMALLEST_CLUSTERS)
        heaps = least_heap_kb(sold)
        starts = {
            "a prepared card, resuming 32 seats": start_s(sold, Settings()),
            "512-byte clusters, 1 KB pictures": start_s(slow, Settings()),
        }
    missed = False
    for name, seconds in starts.items():
        missed |= seconds > MOST_START_S
        print(f"Power-on to lobby, {name:36} {seconds:5.2f} s   at most {MOST_START_S}")
    for name, free in heaps.items():
        missed |= free <= LEAST_HEAP_KB
        print(f"Least free heap, 32 seats, {name:28} {free:5.1f} KB  above {LEAST_HEAP_KB}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

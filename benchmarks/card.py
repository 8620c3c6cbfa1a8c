"""Measures the dealer's start-up time and free heap with an SD card in use.

python -m benchmarks.card
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.targets import Targets
from bittable.build.settings import BuildSettings
from bittable.kit.card.files import LOG_SECTORS, prepared_files
from bittable.simulator.bots import Bot
from dealer_node.games.quiz import QUIZ
from protocol import frames
from tests.card.images import CardImage
from tests.card.samples import sample_files
from tests.emulator.card_table import CardRoom
from tests.emulator.tables import FirmwareRoom

MOST_START_MS = 2500
MOST_SLOW_START_MS = 5000  # with a card that takes the most reading
MOST_KEPT_KB = 8
LEAST_HEAP_KB = 12
LEAST_QUIZ_HEAP_KB = 10
QUESTIONS = 3
SAMPLE_MS = 100

LOCKED = BuildSettings(key=bytes(range(16)))  # which leaves the least heap
AS_SOLD = {"fat": 32, "partitioned": True, "cluster_sectors": 64}
SMALLEST_CLUSTERS = {"fat": 32, "cluster_sectors": 1}


def least_heap_kb(image: CardImage) -> dict[str, float]:
    """Through a round of each game and its saving, and then a start that resumes every seat."""
    room = CardRoom(image, LOCKED)
    for _ in range(frames.BOARD_SEATS):
        Bot(room, room.add_player(key=LOCKED.key), pace=0.05)

    def least_until(done) -> float:
        least = room.dealer.heap()
        deadline = room.ms + 120_000
        while not done():
            assert room.ms < deadline, "the table has stalled"
            room.run(SAMPLE_MS)
            room.check_for_crashes()
            least = min(least, room.dealer.heap())
        return least / 1024

    def play(name: str, game: int) -> None:
        room.start_game(room.dealer, game, frames.BOARD_SEATS)
        standings = image.read("im01/scores.dat")
        playing = least_until(lambda: room.air.phase == frames.PHASE_RESULTS)
        saving = least_until(lambda: image.read("im01/scores.dat") != standings)
        least[name] = min(playing, saving)
        room.back_to_lobby(room.dealer)

    least: dict[str, float] = {}
    play("Blackjack", frames.BLACKJACK)
    play("Bulls and Cows", frames.BULLS)
    room.start_game(room.dealer, QUIZ, frames.BOARD_SEATS)
    for question in range(QUESTIONS):
        if question:
            room.ask(room.dealer)
        standings = image.read("im01/scores.dat")
        picking = least_until(lambda: room.air.phase == frames.PHASE_DEALER)
        room.mark(room.dealer, 1)
        saving = least_until(lambda old=standings: image.read("im01/scores.dat") != old)
        least["Quiz"] = min(picking, saving, least.get("Quiz", picking))
    room.back_to_lobby(room.dealer)
    play("Blackjack after all three", frames.BLACKJACK)  # every word loaded so far has stayed
    assert len(image.rows()) >= (2 + QUESTIONS) * frames.BOARD_SEATS

    room.dealer.reset()
    room.wait_for_phase(frames.PHASE_STARTING)
    least["resuming"] = least_until(lambda: room.air.phase == frames.PHASE_LOBBY)
    return least


def heap_kept_kb(image: CardImage) -> float:
    """More than the writer's share would mean that the start-up code had stayed."""
    with_card, without = CardRoom(image), FirmwareRoom()
    dealer = without.flash("dealer")
    without.wait_for_phase(frames.PHASE_LOBBY)
    for room in (with_card, without):
        room.run(500)
    return (dealer.heap() - with_card.dealer.heap()) / 1024


def main() -> int:
    targets = Targets()
    with TemporaryDirectory() as scratch:
        sold = CardImage(Path(scratch, "sold.img"), prepared_files(), **AS_SOLD)
        slow = CardImage(Path(scratch, "slow.img"), sample_files(LOG_SECTORS), **SMALLEST_CLUSTERS)
        targets.at_most("Heap that the card keeps", heap_kept_kb(sold), "KB", MOST_KEPT_KB)
        for name, free in least_heap_kb(sold).items():
            least = LEAST_QUIZ_HEAP_KB if name == "Quiz" else LEAST_HEAP_KB
            targets.at_least(f"Least free heap, 32 seats, {name}", free, "KB", least)
        for name, image, settings, most_ms in (
            ("prepared card, 32 seats resumed", sold, BuildSettings(), MOST_START_MS),
            ("the same, locked table", sold, LOCKED, MOST_START_MS),
            ("512-byte clusters, 1 KB pictures", slow, BuildSettings(), MOST_SLOW_START_MS),
        ):
            ms = CardRoom(image, settings, cycles_per_instruction=2).ms
            targets.at_most(f"Power-on to lobby, {name}", ms, "ms", most_ms)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())

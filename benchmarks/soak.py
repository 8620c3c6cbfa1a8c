"""Plays many rounds on the firmware and watches the heaps: python -m benchmarks.soak [ROUNDS]"""

import sys
from statistics import median

from benchmarks.latency.bench import LOCK, Bench
from benchmarks.targets import Targets
from bittable.build.settings import BuildSettings
from bittable.simulator.bots import Bot
from bittable.strategy.skills import Skill
from protocol import frames

SITTING = ((frames.BLACKJACK, 18), (frames.BULLS, 2))  # rounds between visits to the lobby
MOST_SHRINKAGE = 256


def main(rounds):
    bench = Bench(players=0, key=LOCK)
    player = bench.flash("player", BuildSettings(key=LOCK), version=1)  # its heap is the tightest
    bench.ether.loss = 0.1
    boards = [player, *(bench.add_player(key=LOCK) for _ in range(3))]
    for board in boards:
        Bot(bench, board, Skill.best, pace=0.1)
    heaps = {"dealer": [], "player": []}
    while not bench.air.table or bench.air.table.ended_round < rounds:
        for game, count in SITTING:
            bench.start_game(bench.dealer, game, len(boards))
            for _ in range(count):
                bench.wait_for_phase(frames.PHASE_PLAYING)
                bench.wait_for_phase(frames.PHASE_RESULTS, 400_000)
            bench.back_to_lobby(bench.dealer)
        heaps["dealer"].append(bench.dealer.heap())
        heaps["player"].append(player.heap())
        print(f"Free after {bench.air.table.ended_round} rounds:", *(h[-1] for h in heaps.values()))
    targets = Targets()
    targets.at_least("Results", len(bench.air.results), "", rounds * len(boards))
    for role, free in heaps.items():
        half = max(1, len(free) // 2)
        shrinkage = median(free[:half]) - median(free[-half:])
        targets.at_most(
            f"Heap lost by the {role}, first half to last", shrinkage, "bytes", MOST_SHRINKAGE
        )
    return targets.missed


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200))

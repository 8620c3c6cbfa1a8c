"""A whole class presses in the same millisecond: python -m benchmarks.crowd [CASE ...]

With a dealer board, every player runs the firmware, and is timed until its LEDs show the answer.
With a bridge, the players are simulated, and are timed until each has taken its answer.
"""

import argparse
import sys
from functools import partial
from statistics import median

from benchmarks.latency.bench import KEY_MS, Bench, stopwatch
from benchmarks.relay import start
from benchmarks.targets import Targets
from boardkit.signs import number_pictures, peg_picture
from dealer_node.games.quiz import QUIZ
from protocol import frames
from tests.leds import spelled

GUESS = "1234"
REST_MS = 350  # for the SEAT frames that follow a crowd's answers
ASKED_WITHIN_MS = 10_000
PEGS = {spelled(peg_picture(bulls, cows)) for bulls in range(5) for cows in range(5 - bulls)}


def burst(room, players, key, is_answered):
    waiting = list(players)

    def all_answered():
        waiting[:] = [player for player in waiting if not is_answered(player)]
        return not waiting

    for player in players:
        player.tap(key, KEY_MS)
    return stopwatch(room, all_answered)


def guesses(seed, bursts, loss=0.0):
    bench = Bench(players=frames.BOARD_SEATS, seed=seed)
    bench.start(frames.BULLS, loss)
    for _ in range(bursts):
        bench.type(bench.players, GUESS)
        yield burst(bench, bench.players, "D", lambda player: player.leds() in PEGS)
        bench.run(50)


def is_asked(player):
    return player.node.link.state[frames.WANT_AT] == frames.WANT_PICK


def picks(seed, bursts):
    bench = Bench(players=frames.BOARD_SEATS, seed=seed)
    bench.start(QUIZ)
    picked = spelled(number_pictures(2)[0])
    for done in range(bursts):
        if done:
            bench.mark(bench.dealer, 0)
            bench.ask(bench.dealer)
            bench.run(REST_MS)
        deadline = bench.ms + ASKED_WITHIN_MS
        while not all(map(is_asked, bench.players)):  # one that missed its frame ignores the key
            assert bench.ms < deadline, "a board never heard the question"
            bench.run(REST_MS)
        yield burst(bench, bench.players, "2", lambda player: player.leds() == picked)


def through_bridge(version, seats, seed, bursts):
    laptop, players = start(
        version, b"", lambda real: [real.add_player() for _ in range(seats)], "bulls", seed
    )
    real = laptop.real
    real.run(2000)
    for _ in range(bursts):
        for key in GUESS:
            for player in players:
                player.tap(key, KEY_MS)
            real.run(REST_MS)
        yield burst(real, players, "D", lambda p: not (p.node.link.move or p.node.entry.digits))
        real.run(REST_MS)


CASES = {
    "picks": ("32 quiz picks, dealer board", picks, 120),
    "guesses": ("32 guesses, dealer board", guesses, 190),
    "lossy": ("32 guesses at 30% loss, dealer board", partial(guesses, loss=0.3), 450),
    "v2": ("32 guesses, V2 bridge", partial(through_bridge, 2, 32), 250),
    "v2-48": ("48 guesses, V2 bridge", partial(through_bridge, 2, 48), 350),
    "v1": ("32 guesses, V1 bridge", partial(through_bridge, 1, 32), 600),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--bursts", type=int, default=7, help="for each seed")
    options, targets = parser.parse_args(), Targets()
    for case in options.cases or CASES:
        name, measure, most_ms = CASES[case]
        times = [ms for seed in range(options.seeds) for ms in measure(seed + 1, options.bursts)]
        targets.at_most(f"{name}, median of {len(times)}", median(times), "ms", most_ms)
        targets.note(f"{name}, slowest", max(times), "ms")
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())

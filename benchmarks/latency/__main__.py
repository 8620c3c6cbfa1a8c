"""python -m benchmarks.latency [CASE ...] [--samples N]"""

import argparse
import sys
from functools import cache
from random import Random
from statistics import median

from benchmarks.latency.bench import KEY_MS, LOCK, Bench, awake_share, percentile, stopwatch
from benchmarks.latency.floor import floor_times
from benchmarks.targets import Targets
from bittable.simulator.bots import Bot
from bittable.simulator.headless import dealer_with, start_game
from bittable.simulator.room import Room
from bittable.simulator.units import MS
from boardkit.signs import peg_picture
from dealer_node.games import game_numbered
from gateway.words import card_names
from protocol import frames
from tests.leds import spelled
from tests.oled import glyphs, shows

GUESS = "1234"
targets = Targets()
random = Random()  # each case seeds it, so that one gives the same figures alone


def answer_time(bench, player, turn):
    """After a CROWD frame, the LEDs have the answer before a SEAT frame says what it was."""
    start, first_shown = bench.ms, {}

    def answer_was_shown():
        first_shown.setdefault(player.leds(), bench.ms - start)
        return bench.air.seat_of(player).play.turns == turn and answer() in first_shown

    def answer():
        return spelled(peg_picture(*divmod(bench.air.seat_of(player).value, 10)))

    waited = stopwatch(bench, answer_was_shown)
    return first_shown[answer()] if answer_was_shown() else waited


def guess_times(samples, loss, key=b""):
    """Also the moves lost, and how many sendings it took for the dealer to hear each."""
    random.seed(1)  # a case may call this twice
    bench = Bench(players=1, bots=7, key=key)
    bench.start(frames.BULLS, loss)
    (player,) = bench.players
    times, sendings, heard = [], [], []

    def count(packet):
        if packet.sender == player.name and packet.data[2] & ~frames.LOCKED == frames.GUESS:
            heard.append(bench.dealer.name in packet.heard_by)

    bench.ether.taps.append(count)
    for turn in range(1, samples + 1):
        bench.type([player], GUESS)
        bench.run(random.uniform(0, 20))
        heard.clear()
        player.tap("D", KEY_MS)
        times.append(answer_time(bench, player, turn))
        sendings.append([*heard, True].index(True) + 1)
    return times, samples - bench.air.seat_of(player).play.turns, sendings


def report(name, times, most_median, most_99th):
    targets.at_most(f"{name}, median of {len(times)}", median(times), "ms", most_median)
    targets.at_most(f"{name}, 99th percentile", percentile(times, 99), "ms", most_99th)


def floor(samples):
    targets.note("Floor, median", median(floor_times(samples // 4, random)), "ms")


@cache
def open_times(samples):
    return guess_times(samples, 0)[0]


def clean(samples):
    report("Clean air", open_times(samples), 25, 40)


def locked(samples):
    times = guess_times(samples, 0, LOCK)[0]
    targets.note(f"Clean air, locked, median of {len(times)}", median(times), "ms")
    targets.note("Clean air, locked, 99th percentile", percentile(times, 99), "ms")
    slower = median(times) - median(open_times(samples))
    targets.at_most("Clean air, locked, slower than open by", slower, "ms", 3)


def awake(samples):
    """A player that waits for a key at a full table. The targets are what it once took."""
    for version, key, most in ((2, b"", 47.8), (2, LOCK, 73.8), (1, b"", 74.4), (1, LOCK, 95.2)):
        bench = Bench(players=1, bots=frames.BOARD_SEATS - 1, key=key, version=version)
        bench.start(frames.BULLS)
        bench.run(2000)
        name = f"An idle V{version} player{', locked,' if key else ''} is awake"
        targets.at_most(name, awake_share(bench, bench.players[0], 5000), "%", most)


def lossy(samples):
    times, lost, sendings = guess_times(samples, 0.3)
    report("30% loss", times, 35, 160)
    targets.at_most("30% loss, moves lost", lost, "", 0)
    for tries, name in ((1, "sending once"), (5, "trying five times")):
        share = 100 * sum(needed > tries for needed in sendings) / samples
        targets.note(f"30% loss, moves that {name} would lose", share, "%")


def twist(samples):
    bench = Bench(players=1, bots=1)
    bench.start(frames.BLACKJACK)
    (player,), other = bench.players, bench.bots[0]
    other.stop()  # it waits, so that the screen stays on the hand being timed
    times = []
    while len(times) < samples // 8:
        bench.run_until(lambda: bench.air.seat_of(player).sign == frames.SIGN_TOTAL, 20_000)
        bench.run(350 + random.uniform(0, 50))
        held = len(bench.air.seat_of(player).play.cards)
        player.tap("A", KEY_MS)

        def drawn(held=held):
            seat = bench.air.seat_of(player)
            hand = seat.play.cards if seat.play else seat.result.player
            return len(hand) > held and shows(bench.dealer.oled, glyphs(" ".join(card_names(hand))))

        times.append(stopwatch(bench, drawn))
        if not bench.air.seat_of(player).want:
            other.board.tap("B")
    targets.note(f"Twist to the card drawn, median of {len(times)}", median(times), "ms")
    targets.at_most("Twist to the card drawn, slowest", max(times), "ms", 80)


def reset(samples):
    bench = Bench(players=1, bots=7)
    bench.start(frames.BULLS)
    (player,) = bench.players
    times = []
    for _ in range(max(1, samples // 20)):
        bench.run(random.uniform(0, 500))
        token = player.node.link.state[frames.TOKEN_AT : frames.WANT_AT]
        player.reset()
        times.append(stopwatch(bench, lambda token=token: token not in player.node.link.state))
    targets.at_most(f"Reset to back in the seat, slowest of {len(times)}", max(times), "ms", 2500)


def airtime(samples):
    for name, game in (("Blackjack", frames.BLACKJACK), ("Bulls and Cows", frames.BULLS)):
        bench = Bench(players=0, bots=frames.BOARD_SEATS, key=LOCK)
        bench.start(game)
        bench.ether.log.clear()
        bench.run(60_000)
        used_ms = sum(packet.end - packet.start for packet in bench.ether.log) / MS
        targets.at_most(f"Airtime, 32 seats of {name}, locked", used_ms / 600, "%", 2.5)
        room = Room(seed=1)
        dealer = room.add_dealer(oled=False, key=LOCK, program=dealer_with())
        for _ in range(frames.SEATS):
            Bot(room, room.add_player(key=LOCK))
        start_game(room, dealer, game_numbered(game).name, frames.SEATS)
        room.ether.log.clear()
        room.run(60_000)
        used_ms = sum(packet.end - packet.start for packet in room.ether.log) / MS
        targets.at_most(f"Airtime, 48 simulated seats of {name}, locked", used_ms / 600, "%", 4)


CASES = {
    case.__name__: case for case in (floor, clean, locked, lossy, awake, twist, reset, airtime)
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("cases", nargs="*", help=", ".join(CASES))
parser.add_argument("--samples", type=int, default=240, help="guesses timed; at most 254")
options = parser.parse_args()
for case in options.cases or CASES:
    random.seed(1)
    CASES[case](options.samples)
sys.exit(targets.missed)

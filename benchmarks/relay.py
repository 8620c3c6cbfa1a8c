"""How quickly the laptop's dealer answers real boards through a bridge, in emulated time.

The bridge is the built hex on the firmware, at two cycles an instruction, and USB is polled every
millisecond. One firmware player of the bridge's version is timed from its key going down until
its radio has the answer.
"""

import sys
from functools import partial
from random import Random
from statistics import median

from benchmarks.latency.bench import CYCLES_PER_INSTRUCTION, KEY_MS, LOCK, stopwatch
from benchmarks.targets import Targets
from bittable.build.settings import BuildSettings
from bittable.simulator.headless import table_of
from dealer_node.choosing import games_named
from dealer_node.hosted import HostedDealer
from protocol import frames
from tests.emulator.laptop import Laptop
from tests.emulator.tables import FirmwareRoom

PRESSES = 11


class _Host:
    """It keeps nothing, so no time goes on storing."""

    def take_report(self, report):
        pass

    def has_stored_reports(self):
        return True

    def keeps_out(self, board):
        return False


def start(version, key, add_players, game="blackjack", seed=1):
    real = FirmwareRoom(seed, cycles_per_instruction=CYCLES_PER_INSTRUCTION)
    laptop = Laptop(real, real.flash("bridge", version=version), key)
    dealer = laptop.room.add_dealer(oled=False, key=key, program=partial(HostedDealer, _Host()))
    players = add_players(real)
    real.run_until(
        lambda: dealer.node and len(table_of(dealer).present_seats()) == len(players), 20_000
    )
    link = table_of(dealer).link  # a JOIN that says what its board knows may have been lost
    real.run_until(lambda: all(link.knows(seat, frames.WANT_PICK) for seat in link.seats), 40_000)
    dealer.node.set_pace(turn_seconds=30, rounds=0, waits=True)
    dealer.node.choose(*games_named((game,)))
    dealer.node.start()
    return laptop, players


def prompt(player):
    return player.node.link.state[frames.WANT_AT : frames.SEAT_AT]


def press_together(real, players, key):
    """Milliseconds until each has a new prompt."""
    real.run_until(lambda: all(prompt(player)[:1] == b"\1" for player in players), 30_000)
    real.run(400 + Random(real.now).uniform(0, 200))  # a quicker press is taken for a double tap
    before = [prompt(player) for player in players]
    for player in players:
        player.tap(key, KEY_MS)
    return stopwatch(
        real, lambda: all(prompt(p) != b for p, b in zip(players, before, strict=True))
    )


def skip_waits(laptop):
    """Cuts short the dealer's pause for reading results, which would only cost emulator time."""
    dealer = laptop.room.boards[0].node
    if dealer.allowed()["next_round"]:
        dealer.next_round()
    laptop.real.after(300, lambda: skip_waits(laptop))


def measure(targets, version, key):
    case = f"V{version} bridge{', locked' if key else ''}"
    settings = BuildSettings(key=key)
    laptop, one = start(version, key, lambda real: [real.flash("player", settings, version)])
    skip_waits(laptop)
    times = [press_together(laptop.real, one, "B") for _ in range(PRESSES)]
    targets.at_most(f"{case}: key to answer, median of {PRESSES}", median(times), "ms", 70)

    if version == 1:
        targets.at_least(f"{case}: free heap", laptop.bridge.heap(), "B", 1024)


def main():
    targets = Targets()
    for version in (1, 2):
        for key in (b"", LOCK):
            measure(targets, version, key)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())

"""Does the bridge forward every frame of a 32-seat table, even when all press at once?

The bridge is the built hex on the firmware, at two cycles an instruction; the rest are simulated.
"Dropped" frames reached the bridge's radio and not its serial line. "Unheard" frames were clear on
the air while that radio was busy: copying the frame before, or moving a long queue up.
"""

import sys

from benchmarks.targets import Targets
from bittable.simulator.bots import Bot
from bittable.simulator.units import US
from gateway.bridge.lines import FrameLine, LineReader
from protocol import frames
from tests.emulator.tables import FirmwareRoom

COPYING_US = 150  # after a frame, for which a V1's firmware has not yet restarted its receiver


class Tally:
    """What the bridge's radio took from the air, against what came out on serial."""

    def __init__(self, room, bridge):
        self.heard, self.written = [], []
        self.deepest = self.unheard = self.too_close = self._heard_at = 0
        self._room, self._bridge, self._reader = room, bridge, LineReader()
        room.ether.taps.append(self._overhear)

    def _overhear(self, packet):
        if self._bridge.name in packet.heard_by:
            self._heard_at = packet.end
            self._read()
            self.heard.append(packet.data)
            self.deepest = max(self.deepest, len(self.heard) - len(self.written))
        elif not packet.collided and not self._room.ether.loss:
            self.unheard += 1
            self.too_close += packet.start < self._heard_at + COPYING_US * US

    def _read(self):
        lines = self._reader.feed(self._bridge.read())
        self.written += [line.frame for line in lines if isinstance(line, FrameLine)]

    def finish(self):
        """Returns how many frames were dropped."""
        self._room.ether.loss = 1
        self._room.run(4000)
        self._read()
        assert not self._reader.damaged and set(self.written) <= set(self.heard)
        return len(self.heard) - len(self.written)


def full_table(version, game, seed=1):
    """All 32 power on together, play a round, and then make two moves each in step."""
    room = FirmwareRoom(seed, cycles_per_instruction=2)
    bridge = room.flash("bridge", version=version)
    room.run_until(lambda: "bittable-bridge" in bridge.serial)
    tally = Tally(room, bridge)
    dealer = room.add_dealer(oled=False)
    players = [room.add_player() for _ in range(frames.BOARD_SEATS)]
    bots = [Bot(room, player, pace=0.5) for player in players]
    room.start_game(dealer, game, frames.BOARD_SEATS)
    room.wait_for_phase(frames.PHASE_RESULTS)  # now every SEAT frame carries a result too
    for bot in bots:
        bot.stop()
    room.wait_for_phase(frames.PHASE_PLAYING)
    for keys in ("A", "B") if game == frames.BLACKJACK else ("1234D", "5678D"):
        room.run(4000)
        for key in keys:
            for player in players:
                player.tap(key)
            room.run(170)
    room.run(4000)
    return tally, bridge


def main():
    targets = Targets()
    for version in (2, 1):
        for name, game in (("Blackjack", frames.BLACKJACK), ("Bulls and Cows", frames.BULLS)):
            tally, bridge = full_table(version, game)
            dropped, case = tally.finish(), f"V{version}, {name}"
            targets.note(f"{case}: frames heard", len(tally.heard), "")
            targets.at_most(f"{case}: dropped", dropped, "", 0)
            targets.at_most(f"{case}: unheard", tally.unheard, "", 0)
            targets.note(f"{case}: of those, right behind another", tally.too_close, "")
            targets.note(f"{case}: longest backlog", tally.deepest, "")
            targets.note(f"{case}: free heap", bridge.heap(), "B")
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())

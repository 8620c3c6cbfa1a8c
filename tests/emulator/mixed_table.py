"""A table of V1 and V2 boards, played by bots."""

from bittable.simulator.bots import Bot
from bittable.strategy.skills import Skill
from protocol import frames
from tests.emulator.tables import DEFAULTS, FirmwareRoom


class MixedTable:
    """A V2 dealer, a V1 player, a V2 player and a V1 bridge, at 20% loss.

    `quick` simulates the two V2 boards, which are by far the slower to emulate.
    """

    def __init__(self, seed, settings=DEFAULTS, quick=False):
        self.room = room = FirmwareRoom(seed, loss=0.2)
        if quick:
            self.dealer = room.add_dealer(oled=False, key=settings.key)
            self.v2 = room.add_player(key=settings.key)
        else:
            self.dealer = room.flash("dealer", settings, oled=False)
            self.v2 = room.flash("player", settings)
        self.bridge = room.flash("bridge", settings, version=1)
        self.v1 = room.flash("player", settings, version=1)
        for player in (self.v1, self.v2):
            Bot(room, player, Skill.best, pace=0.02)

    def start(self, game):
        if self.room.air.phase not in (frames.PHASE_STARTING, frames.PHASE_LOBBY):
            self.room.back_to_lobby(self.dealer)
        self.room.start_game(self.dealer, game, players=2)

    def finish_round(self):
        """The V1's result and the V2's, once both have one for the round now in play."""
        air = self.room.air
        self.room.wait_for_phase(frames.PHASE_PLAYING)
        keys = [(air.table.round, air.seat_of(player).seat) for player in (self.v1, self.v2)]
        self.room.run_until(lambda: all(key in air.results for key in keys), 120_000)
        self.room.wait_for_phase(frames.PHASE_RESULTS)
        return [air.results[key] for key in keys]

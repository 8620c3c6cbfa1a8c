"""A firmware dealer with its OLED and card, and a stopwatch."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bittable.build.settings import BuildSettings
from bittable.kit.card.files import prepared_files
from bittable.simulator.bots import Bot
from bittable.simulator.parts.sdcard import SdCard
from bittable.simulator.units import MS
from tests.card.images import CardImage
from tests.emulator.tables import FirmwareRoom

CYCLES_PER_INSTRUCTION = 2
LOCK = bytes(range(16))
POLL_MS = 0.5
GIVE_UP_MS = 4000
SETTLE_MS = 500  # while it answers a crowd of JOINs, the dealer can miss a quick tap
KEY_MS = 45  # down, and then up, when typing quickly


class Bench(FirmwareRoom):
    def __init__(self, players, bots=0, key=b"", seed=1, version=2):
        super().__init__(seed, cycles_per_instruction=CYCLES_PER_INSTRUCTION)
        settings = BuildSettings(key=key)
        self._scratch = TemporaryDirectory()
        image = CardImage(Path(self._scratch.name, "card.img"), prepared_files())
        self.dealer = self.flash("dealer", settings)
        self.dealer.attach_spi(SdCard(image.path, clock=lambda: self.ms, busy_ms=5), select="P16")
        self.players = [self.flash("player", settings, version) for _ in range(players)]
        self.bots = [Bot(self, self.add_player(key=key)) for _ in range(bots)]

    def start(self, game, loss=0.0):
        seats = len(self.players) + len(self.bots)
        self.run_until(lambda: len(self.air.present()) == seats, 20_000)
        self.run(SETTLE_MS)
        self.start_game(self.dealer, game, seats)
        self.run(500)
        self.ether.loss = loss

    def type(self, boards, keys):
        for key in keys:
            for board in boards:
                board.tap(key, KEY_MS)
            self.run(2 * KEY_MS)


def stopwatch(room, done):
    """Milliseconds until `done()`; GIVE_UP_MS if it never is."""
    start = room.ms
    while not done() and room.ms - start < GIVE_UP_MS:
        room.run(POLL_MS)
    return room.ms - start


def awake_share(room, board, ms):
    """The percentage of the next `ms` for which the board's processor is not asleep."""
    slept = board.chip.cpu.slept
    room.run(ms)
    return 100 - 100 * (board.chip.cpu.slept - slept) / (ms * MS)


def percentile(values, share):
    """By nearest rank."""
    return sorted(values)[-(-len(values) * share // 100) - 1]

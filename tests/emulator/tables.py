"""A room in which built hex files, on the real firmware, share the air with simulated boards.

It is a simulator room, so `add_player`, bots and timers work as they do there; `flash` adds a
board that runs the firmware.
"""

from functools import cache, partial
from types import SimpleNamespace

from bittable.build.hex_files import build_hex
from bittable.build.settings import BuildSettings
from bittable.simulator import headless
from bittable.simulator.board import OLED_ADDRESS
from bittable.simulator.room import Room
from bittable.simulator.timeline import Timeline
from bittable.simulator.units import MS, NEVER
from dealer_node.buttons import BOTH_HOLD_MS
from dealer_node.games.quiz import QUIZ
from dealer_node.games.quiz.scene import NEW_STEP_MS
from protocol import frames
from tests import boardrig
from tests.onlooker import Onlooker

_PINS = {"button_a": "A", "button_b": "B", "logo": "LOGO"}
DEFAULTS = BuildSettings()


@cache
def built(role, settings=DEFAULTS, version=2):
    return build_hex(role, settings) if version == 2 else build_hex(role, settings, board=1)


class FirmwareBoard:
    """An emulated board with the keys of a simulated one. The rest is `boardrig.Board`'s."""

    def __init__(self, room, board, names):
        self._room, self._board, self._names = room, board, names
        self.keypad = self.oled = None
        # For a bot: the newest SEAT frame that this board has heard for itself.
        self.node = SimpleNamespace(link=SimpleNamespace(state=b"", move=b""))
        self._token = None
        room.ether.taps.append(self._overhear)

    def __getattr__(self, name):
        return getattr(self._board, name)

    def hold(self, key):
        self._board.set_pin(_PINS[key], False) if key in _PINS else self.keypad.hold(key)

    def release(self, key):
        self._board.set_pin(_PINS[key], None) if key in _PINS else self.keypad.release(key)

    def tap(self, key, ms=80):
        self.hold(key)
        self._room.after(ms, partial(self.release, key))

    def check_for_crash(self):
        assert "Traceback" not in self.serial, self._names.explain(self.serial)

    def _overhear(self, packet):
        token = packet.data[frames.TOKEN_AT : frames.WANT_AT]
        if packet.sender == self.name:
            self._token = token
        elif self.name in packet.heard_by and token == self._token:
            self.node.link.state = packet.data


class FirmwareRoom(Room):
    def __init__(self, seed=0, loss=0.0, cycles_per_instruction=1):
        super().__init__(seed)
        self._rig = boardrig.Room(seed, loss, cycles_per_instruction)
        self.ether = self._rig.ether
        self.air = Onlooker(self)
        self.flashed = []

    def flash(self, role, settings=DEFAULTS, version=2, oled=True, program=None):
        """A dealer gets an OLED and a player a keypad. `program` replaces the role's own build."""
        self.run(1.7)  # boards that start together stay in step, and collide more than real ones
        program = program or built(role, settings, version)
        name = f"{role}-v{version}-{len(self.flashed)}"
        board = FirmwareBoard(
            self, self._rig.add_hex(program.hex_text, name, version), program.names
        )
        if role == "player":
            board.keypad = board.attach_pins(boardrig.Keypad())
        elif role == "dealer" and oled:
            board.oled = board.attach_i2c(OLED_ADDRESS, boardrig.Ssd1306())
        self.flashed.append(board)
        return board

    def run(self, ms):
        end, boards = self.now + round(ms * MS), self._rig.boards
        while self.now < end:
            booked = self._agenda[0][0] if self._agenda else NEVER
            first = min([booked] + [board.next_activity for board in boards])
            stop = min(end, self.ether.horizon(max(first, self.now)))
            for board in boards:
                board.run_until(stop)
            self._rig.now = stop
            Timeline.run(self, (stop - self.now) / MS)
            self.ether.deliver(stop)

    def run_until(self, done, timeout_ms=10_000):
        try:
            super().run_until(done, timeout_ms)
        finally:
            self.check_for_crashes()

    def check_for_crashes(self):
        for board in self.flashed:
            board.check_for_crash()

    def _deliver(self):
        """`run` does it, once every board has caught up."""

    # The teacher's part

    def wait_for_phase(self, phase, timeout_ms=60_000):
        self.run_until(lambda: self.air.phase == phase, timeout_ms)

    def press(self, board, *keys):
        for key in keys:
            board.tap(key)
            self.run(170)

    def hold_both(self, board, ms=BOTH_HOLD_MS):
        headless.hold_both(self, board, ms)

    def start_game(self, dealer, game, players):
        """From the lobby, once that many players are seated."""
        self.wait_for_phase(frames.PHASE_LOBBY)
        self.run_until(lambda: len(self.air.present()) >= players, 20_000)
        for _ in range(frames.LAST_GAME):
            if (shown := self.air.table.game) != game:
                self.press(dealer, "button_a")
                self.run_until(lambda shown=shown: self.air.table.game != shown)
        self.press(dealer, "button_b")
        self.run_until(lambda: self.air.phase != frames.PHASE_LOBBY)
        if game == QUIZ:
            self.ask(dealer)
        self.wait_for_phase(frames.PHASE_PLAYING)

    def ask(self, dealer, steps=0):
        """Steps the number of answers, and opens a question."""
        self.run(NEW_STEP_MS)
        self.press(dealer, *["button_a"] * steps, "button_b")
        self.wait_for_phase(frames.PHASE_PLAYING)

    def mark(self, dealer, right):
        self.wait_for_phase(frames.PHASE_DEALER)
        self.run(NEW_STEP_MS)
        self.press(dealer, *["button_a"] * right, "button_b")
        self.wait_for_phase(frames.PHASE_RESULTS)

    def restart(self, dealer):
        """And forget its seats, once its last frame has ended."""
        dealer.reset()
        self.run(20)
        self.air.seats.clear()

    def back_to_lobby(self, dealer):
        self.hold_both(dealer)
        self.wait_for_phase(frames.PHASE_PODIUM)
        self.press(dealer, "button_a")
        self.wait_for_phase(frames.PHASE_LOBBY)

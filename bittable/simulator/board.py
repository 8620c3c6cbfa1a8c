"""A virtual micro:bit as someone at the table sees it, running a real node program."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Generic, TypeVar

from bittable.simulator.ether import Packet
from bittable.simulator.microbit import Files, Switch, VirtualMicrobit
from bittable.simulator.parts.keypad import Keypad
from bittable.simulator.parts.sdcard import SdCard
from bittable.simulator.parts.ssd1306 import Ssd1306
from bittable.simulator.radio import VirtualRadio
from bittable.simulator.timeline import Timeline
from bittable.simulator.units import MS, NEVER, US
from boardkit.hardware import Board, Node
from boardkit.power_on import at_table
from boardkit.runner import REST_MS, TICKS_MASK, steps
from protocol.chaskey import chaskey_tagger
from protocol.lock import LockedRadio
from protocol.player_link import RESEND_MS, WIDEST_WINDOW_MS

if TYPE_CHECKING:
    from protocol.tuning import Radio

BOOT_MS = 600
OLED_ADDRESS = 0x3C
_DARK = ":".join(["00000"] * 5)
_STEP = 600 * US
# A board with nothing going on is stepped this seldom, and at once when something happens.
# Nodes cannot tell that from a slow loop, and it makes the room many times faster.
_IDLE = 100 * MS
_LIVELY = (RESEND_MS + WIDEST_WINDOW_MS + 10) * MS  # after a key or a send

NodeT = TypeVar("NodeT", bound=Node)
Program = Callable[[Board, "Radio", int, bytes, Callable[[int], int]], NodeT]


class VirtualBoard(Generic[NodeT]):
    """Keys are the keypad's characters, and 'button_a', 'button_b' and 'logo'."""

    def __init__(
        self,
        name: str,
        program: Program[NodeT],
        timeline: Timeline,
        transmit: Callable[[Packet], None],
        random: Random,
        key: bytes,
    ) -> None:
        self.name = name
        self.unique_id = random.randbytes(8)
        self.radio = VirtualRadio(name, transmit, self._spend, self._wake)
        self.may_doze = False
        """Whether, while idle, it misses others' frames. A player would only drop them."""
        self.files = Files()
        self.keypad = Keypad()
        self.i2c_devices: dict[int, Ssd1306] = {}
        self.card: SdCard | None = None
        self.clock_rate = 1.0  # these two take effect at the next start
        self.first_tick = 0
        self.jitter_ms = 0.0  # each step takes up to this much longer
        self.node: NodeT | None = None  # while it is running
        self.microbit: VirtualMicrobit | None = None
        self._program, self._timeline, self._random, self._key = program, timeline, random, key
        self._switches = {name: Switch() for name in ("button_a", "button_b", "logo")}
        self._steps: Iterator[object] | None = None
        self._busy_until = self._touched_at = 0
        self._step_at = NEVER

    @property
    def oled(self) -> Ssd1306 | None:
        return next(iter(self.i2c_devices.values()), None)

    @property
    def powered(self) -> bool:
        return self._step_at != NEVER

    @property
    def running_ms(self) -> int:
        """The time as its node was last told it."""
        return self.microbit.running_time() - self.first_tick & TICKS_MASK if self.microbit else 0

    def leds(self) -> str:
        """The picture, spelled as for `Image`: '09090:99999:99999:09990:00900'."""
        return self.microbit.display.spelled() if self.microbit else _DARK

    def hold(self, key: str) -> None:
        self._set(key, True)

    def release(self, key: str) -> None:
        self._set(key, False)

    def tap(self, key: str, ms: float = 60) -> None:
        """Hold now, and let go when the room has run for `ms`."""
        self.hold(key)
        self._timeline.after(ms, partial(self.release, key))

    def power_on(self) -> None:
        if not self.powered:
            self._book(self._timeline.now + round((BOOT_MS + self._random.random()) * MS))

    def power_off(self) -> None:
        self.node = self.microbit = self._steps = self.radio.tuning = None
        self._step_at = NEVER

    def reset(self) -> None:
        self.power_off()
        self.power_on()

    def _set(self, key: str, down: bool) -> None:
        if key in self._switches:
            self._switches[key].set(down)
        else:
            (self.keypad.hold if down else self.keypad.release)(key)
        self._touched_at, self.radio.is_dozing = self._timeline.now, False
        self._wake()

    def _spend(self, cycles: int) -> int:
        self._busy_until += cycles
        return self._busy_until

    def _wake(self) -> None:
        soon = max(self._timeline.now, self._busy_until) + REST_MS * MS
        if self._steps and self._step_at > soon:
            self._book(soon - int(self._random.random() * REST_MS * MS))

    def _book(self, when: int) -> None:
        self._step_at = when
        self._timeline.at(when, self._step)

    def _step(self) -> None:
        now = self._timeline.now
        if now != self._step_at:
            return  # an earlier booking took its place
        jitter = round(self._random.random() * self.jitter_ms * MS) if self.jitter_ms else 0
        self._busy_until = now + _STEP + jitter
        self._steps = self._steps or self._start()
        if next(self._steps):
            rest = 0
        elif self.radio.has_frames or now < self._lively_since() + _LIVELY:
            rest = REST_MS * MS
        else:
            rest = _IDLE
        self.radio.is_dozing = self.may_doze and rest == _IDLE
        self._book(self._busy_until + rest)

    def _lively_since(self) -> int:
        if self.may_doze and self.radio.is_answered:
            return self._touched_at
        return max(self._touched_at, self.radio.sent_at)

    def _start(self) -> Iterator[object]:
        started, rate, first = self._timeline.now, self.clock_rate, self.first_tick

        def running_time() -> int:
            return first + int((self._busy_until - started) * rate) // MS & TICKS_MASK

        def make_node(table: int) -> NodeT:
            radio = LockedRadio(self.radio, chaskey_tagger(self._key)) if self._key else self.radio
            self.node = self._program(board, radio, table, self.unique_id, self._random.randrange)
            return self.node

        board = self.microbit = VirtualMicrobit(
            self._switches, self.keypad, self.i2c_devices, self.card, self._spend, running_time
        )
        return steps(board, lambda: at_table(board, self.files.open, make_node))

"""Notices that something else is taking a share of the bridge's bytes.

An editor's tab holds a micro:bit by WebUSB, which leaves its serial port free to open. The board
feeds both from one buffer, so the only sign is that lines keep arriving damaged.
"""

from collections import deque

from gateway.bridge.lines import LineReader

FAULTS = 5  # one comes with any opening of the port
WITHIN_MS = 15_000  # an idle bridge writes a line a second
WARNING = (
    "The bridge's lines are arriving damaged, so frames are lost. Close any MakeCode or "
    "Python editor tab that is connected to the micro:bit. If there is none, change the cable."
)


class Damage:
    def __init__(self) -> None:
        self._count = 0
        self._faults_at: deque[float] = deque(maxlen=FAULTS)

    def note(self, reader: LineReader, now: float) -> None:
        """After each `feed`. However many lines one stall has cost, it is one fault."""
        before, self._count = self._count, reader.damaged + reader.lost
        if self._count > before:
            self._faults_at.append(now)

    def is_going_on(self, now: float) -> bool:
        return len(self._faults_at) == FAULTS and now < self._faults_at[0] + WITHIN_MS

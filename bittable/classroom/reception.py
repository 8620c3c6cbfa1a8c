"""What the air says of each board: how well it is heard, and whether it shows F for a full table.

It goes by the air alone, so it serves for a dealer board too.
"""

from typing import NamedTuple

from dealer_node.reports import SeatReport
from gateway.recent import Recent
from gateway.view.table import TableView
from protocol import frames
from protocol.dealer_link import PROBE_MS, SILENT_MS
from protocol.player_link import LOST_AFTER_MS

WEAK_RSSI = -85  # dBm; a micro:bit stops hearing at about -95
LATE_MS = PROBE_MS + 2000  # a keep-alive has been missed, and asked for again
BOARDS_KEPT = 8 * frames.SEATS


class _Signal(NamedTuple):
    heard_at: float
    rssi: float


class Reception:
    def __init__(self) -> None:
        self._signals = Recent[str | None, _Signal](BOARDS_KEPT)
        self._refused_at = Recent[str, float](BOARDS_KEPT)

    def hear(self, frame: bytes, rssi: int, view: TableView, ms: float) -> str | None:
        """One that the view has just taken. Returns the board that sent it, if a player did."""
        boot = view.follower.boot
        if not boot or len(frame) < frames.MOVE_SIZE or not frame.startswith(frames.FRAME_START):
            return None
        kind = frame[frames.KIND_AT] & ~frames.LOCKED
        is_seats = kind == frames.SEAT_FRAME and len(frame) >= frames.SEAT_SIZE
        is_refusal = is_seats and frame[frames.SIGN_AT] == frames.SIGN_FULL
        if kind < frames.JOIN and not is_refusal:
            return None
        board = view.joins.board(boot, int.from_bytes(frame[frames.TOKEN_AT : frames.WANT_AT]))
        if board and is_refusal:
            self._refused_at.keep(board, ms)
        elif board:
            before = self._signals.get(board)
            self._signals.keep(board, _Signal(ms, (before.rssi + rssi) / 2 if before else rssi))
        return None if is_refusal else board

    def turned_away(self, ms: float) -> set[str]:
        """Each goes on asking while it is on, and is refused again."""
        return {board for board, at in self._refused_at.items() if ms < at + LOST_AFTER_MS}

    def signal_of(self, seat: SeatReport, ms: float) -> str:
        """One of "good", "weak" and "gone"."""
        signal = self._signals.get(seat.board)
        if not seat.is_present or signal and ms - signal.heard_at >= SILENT_MS:
            return "gone"
        if not signal:  # the dealer hears it, and its next keep-alive will tell us more
            return "good" if ms < SILENT_MS else "weak"
        return "weak" if signal.rssi < WEAK_RSSI or ms - signal.heard_at > LATE_MS else "good"

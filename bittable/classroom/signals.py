"""How well each board is heard."""

from dataclasses import dataclass

from dealer_node.reports import SeatReport
from gateway.view.table import TableView
from protocol import frames
from protocol.dealer_link import PROBE_MS, SILENT_MS

WEAK_RSSI = -85  # dBm; a micro:bit stops hearing at about -95
LATE_MS = PROBE_MS + 2000  # a keep-alive has been missed, and asked for again
BOARDS_KEPT = 8 * frames.SEATS


def sender(frame: bytes, view: TableView) -> str | None:
    """The board of a player's frame, which the view has just taken."""
    boot = view.follower.boot
    if not boot or len(frame) < frames.MOVE_SIZE or not frame.startswith(frames.FRAME_START):
        return None
    is_players = frame[frames.KIND_AT] & ~frames.LOCKED >= frames.JOIN
    token = int.from_bytes(frame[frames.TOKEN_AT : frames.WANT_AT])
    return view.joins.board(boot, token) if is_players else None


@dataclass
class _Signal:
    heard_at: float
    rssi: float


class Signals:
    def __init__(self) -> None:
        self._by_board: dict[str | None, _Signal] = {}  # the last to be heard comes last

    def add(self, board: str, rssi: int, ms: float) -> None:
        before = self._by_board.pop(board, None)
        self._by_board[board] = _Signal(ms, (before.rssi + rssi) / 2 if before else rssi)
        if len(self._by_board) > BOARDS_KEPT:
            del self._by_board[next(iter(self._by_board))]

    def of(self, seat: SeatReport, ms: float) -> str:
        """One of "good", "weak" and "gone"."""
        signal = self._by_board.get(seat.board)
        if not seat.is_present or signal and ms - signal.heard_at >= SILENT_MS:
            return "gone"
        if not signal:  # the dealer hears it, and its next keep-alive will tell us more
            return "good" if ms < SILENT_MS else "weak"
        return "weak" if signal.rssi < WEAK_RSSI or ms - signal.heard_at > LATE_MS else "good"

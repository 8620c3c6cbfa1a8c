"""The boards that show F, because the dealer has told them that the table is full."""

from gateway.view.table import TableView
from protocol import frames
from protocol.player_link import LOST_AFTER_MS

BOARDS_KEPT = 8 * frames.SEATS


class TurnedAway:
    """It goes by the air alone, so it serves for a dealer board too."""

    def __init__(self) -> None:
        self._told_at: dict[str, float] = {}  # the last to be told comes last

    def receive_frame(self, frame: bytes, view: TableView, ms: float) -> None:
        """One that the view has just taken."""
        boot = view.follower.boot
        if not boot or not _is_refusal(frame):
            return
        if board := view.joins.board(boot, int.from_bytes(frame[frames.TOKEN_AT : frames.WANT_AT])):
            self._told_at.pop(board, None)
            self._told_at[board] = ms
            if len(self._told_at) > BOARDS_KEPT:
                del self._told_at[next(iter(self._told_at))]

    def boards(self, ms: float) -> set[str]:
        """Each goes on asking while it is on, and is refused again."""
        return {board for board, at in self._told_at.items() if ms < at + LOST_AFTER_MS}


def _is_refusal(frame: bytes) -> bool:
    return (
        len(frame) >= frames.SEAT_SIZE
        and frame[frames.SIGN_AT] == frames.SIGN_FULL
        and frame[frames.KIND_AT] & ~frames.LOCKED == frames.SEAT_FRAME
        and frame.startswith(frames.FRAME_START)
    )

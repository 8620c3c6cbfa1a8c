"""What a phone shows of its own part in the round that is on show."""

from bittable.games import GAME_OF_BLOCK
from gateway.words import Json
from protocol import frames
from protocol.messages import Play, Result, SeatMessage, TableMessage


class OwnRound:
    def __init__(self) -> None:
        self._shown: Json = {}
        self._round: object = None

    def describe(self, seat: SeatMessage, table: TableMessage | None, seats: list[Json]) -> Json:
        """`seats` are as the `state` topic has them."""
        block: Play | Result | None = seat.play
        if not block and table and frames.PHASE_PLAYING <= table.phase <= frames.PHASE_RESULTS:
            block = seat.result if seat.result and seat.result.round == table.round else None
        if not block:
            return {}
        if self._round != (seat.header.boot, block.round):
            # After a reload, the table view has what earlier frames said.
            self._round = seat.header.boot, block.round
            same = table and (table.header.boot, table.round) == self._round
            self._shown = next((each for each in seats if same and each["seat"] == seat.seat), {})
        self._shown = GAME_OF_BLOCK[type(block)].own_round(block, self._shown)
        return self._shown

"""Follows a table from the air alone, missing nothing, so that tests need not look inside."""

from protocol import frames
from protocol.decode import FrameError, as_listened_to, decode
from protocol.messages import JoinMessage, SeatMessage, TableMessage


class Onlooker:
    def __init__(self, room):
        self.table = None
        self.seats = {}  # by number: the latest SEAT message
        self.results = {}  # by (round, seat)
        self._tokens = {}  # by board name
        room.ether.taps.append(self._hear)

    @property
    def phase(self):
        return self.table.phase if self.table else frames.PHASE_STARTING

    def present(self):
        return [seat for seat in self.seats.values() if seat.visit & 1]

    def seat_of(self, board):
        """The latest SEAT message for that board, or None."""
        token = self._tokens.get(board.name)
        return next((seat for seat in self.seats.values() if seat.token == token), None)

    def _hear(self, packet):
        try:
            message = decode(as_listened_to(packet.data) or b"")
        except FrameError:
            return
        if isinstance(message, JoinMessage):
            self._tokens[packet.sender] = message.token
        elif isinstance(message, TableMessage) and not message.flags & frames.YIELDING:
            self.table = message
        elif isinstance(message, SeatMessage) and message.seat:
            self.seats[message.seat] = message
            if message.result:
                self.results[message.result.round, message.seat] = message.result

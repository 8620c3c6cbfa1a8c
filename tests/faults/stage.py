"""A small table under the observer's eye, for tests that script one fault."""

from bittable.simulator.headless import start_game
from bittable.simulator.room import Room
from protocol import frames
from protocol.decode import decode
from tests.faults.observer import Observer

KEY = bytes(range(16))


class Stage:
    def __init__(self, players=1, key=b"", seed=0):
        self.room = Room(seed)
        self.observer = Observer(self.room, key)
        self.dealer = self.observer.watch_dealer(self.room.add_dealer(oled=False, key=key))
        self.players = [
            self.observer.watch_player(self.room.add_player(key=key)) for _ in range(players)
        ]
        self.player = self.players[0]

    @property
    def ledger(self):
        return self.observer.latest[self.dealer.name]

    def start(self, game):
        start_game(self.room, self.dealer, game, min(len(self.players), frames.BOARD_SEATS))
        self.room.run(500)
        return self

    def seat(self, board=None):
        """What the dealer last said of the board's seat."""
        name = (board or self.player).name
        return next(seat.last for seat in self.ledger.seats.values() if seat.owner == name)

    def type(self, keys, board=None):
        for key in keys:
            (board or self.player).tap(key)
            self.room.run(120)

    def cut(self, *links):
        """Only these links, each a sender and a receiver, are out from now on."""
        names = {(sender.name, receiver.name) for sender, receiver in links}
        self.room.ether.blocks = lambda packet, receiver: (packet.sender, receiver) in names

    def sent(self, board, *kinds):
        frames_sent = [packet.data for packet in self.room.ether.log if packet.sender == board.name]
        return [frame for frame in frames_sent if not kinds or decode(frame).header.kind in kinds]

    def play(self, recording, gap_ms=20, table=1):
        for frame in recording:
            self.room.inject(frame, table)
            self.room.run(gap_ms)

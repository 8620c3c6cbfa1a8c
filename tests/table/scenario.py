"""A simulated dealer and players, with short ways to work and watch them."""

from bittable.simulator import headless
from bittable.simulator.room import Room
from dealer_node.node import DealerNode
from games.cards import PACK, card_name
from protocol import frames
from tests.leds import wait_for_picture
from tests.oled import shows
from tests.onlooker import Onlooker

CARDS = {card_name(card): card for card in range(PACK)}
READY_MS = 450  # a prompt has reached everyone, and its double-tap guard has passed


def cards(names):
    return tuple(CARDS[name] for name in names.split())


class Scenario:
    def __init__(self, players, seed=1, dealer=DealerNode, **options):
        self.room = Room(seed, **options)
        self.air = Onlooker(self.room)
        self.dealer = self.room.add_dealer(program=dealer)
        self.players = []
        self.room.run(2000)
        for _ in range(players):
            self.join()

    def join(self):
        """One at a time, so that seats follow the order of `players`."""
        player = self.room.add_player()
        self.players.append(player)
        self.room.run_until(lambda: self.seat(player) and player.node.link.state)
        return player

    def start(self, game):
        headless.start_game(self.room, self.dealer, game, len(self.players))
        self.room.run(READY_MS)
        return self

    def seat(self, player):
        return self.air.seat_of(player)

    def press(self, board, *keys):
        for key in keys:
            board.tap(key)
            self.room.run(READY_MS)

    def hold_both(self, board):
        headless.hold_both(self.room, board)

    def wait_for_phase(self, phase, timeout_ms=40_000):
        self.room.run_until(lambda: self.air.phase == phase, timeout_ms)
        self.room.run(READY_MS)

    def next_hand(self):
        self.wait_for_phase(frames.PHASE_RESULTS)
        self.wait_for_phase(frames.PHASE_PLAYING)

    def expect(self, board, *pictures):
        """The LEDs show these, in this order."""
        for picture in pictures:
            wait_for_picture(self.room, board, picture)

    def expect_text(self, *texts, timeout_ms=6000):
        for text in texts:
            deadline = self.room.ms + timeout_ms
            while not shows(self.dealer.oled, text):
                assert self.room.ms < deadline, "\n".join([text, *self.dealer.oled.picture()])
                self.room.run(250)

    def cut_off(self, board):
        self.room.ether.blocks = lambda packet, receiver: board.name in (packet.sender, receiver)

    def reconnect(self):
        self.room.ether.blocks = lambda packet, receiver: False

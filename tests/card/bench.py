"""The card's code with nothing else of the dealer: a bus, a clock, and a table to fill in."""

from types import SimpleNamespace

from bittable.simulator.parts.sdcard import SdCard
from dealer_node.display.card_art import BUILT_IN_PICTURES
from dealer_node.games.blackjack import DEFAULT_RULES
from dealer_node.storage.startup import start_card
from games.blackjack import outcome, total
from protocol.blocks import hand_result_block, open_rules
from protocol.dealer_link import DealerLink
from protocol.frames import BLACKJACK, BULLS, STATE_STUCK
from protocol.seat import HAND_WON

PASS_MS = 2
BYTE_MS = 0.008


class Bench:
    def __init__(self, image, empty_socket=b"\xff", **card_options):
        self.ms = 0.0
        self.card = image and SdCard(image.path, clock=lambda: self.ms, **card_options)
        self.longest_step_ms = 0.0
        self.on_transfer = lambda: None
        self._empty_socket = empty_socket
        self._selected = False
        self.boots = 0

    def _exchange(self, data):
        self.on_transfer()
        self.ms += BYTE_MS * len(data)
        if self.card and self.card.present:
            return self.card.exchange(data, self._selected)
        return self._empty_socket * len(data)

    def _select(self, level):
        self._selected = not level

    def start(self):
        self.boots += 1
        self.table = table = SimpleNamespace(
            now=int(self.ms),
            boot=1000 + self.boots,
            round=0,
            rules=b"",
            pictures=None,
            link=DealerLink(bytes(5), bytes),
            notices=[],
            resumed=False,
            card=None,
        )
        spi = SimpleNamespace(
            write=self._exchange, read=lambda count, out: self._exchange(bytes([out]) * count)
        )
        board = SimpleNamespace(spi=spi, pin16=SimpleNamespace(write_digital=self._select))
        for _ in start_card(board, table):
            self._end_pass()
            assert self.ms < 60_000 * self.boots, "start-up never ends"
        table.link.rules = table.rules or DEFAULT_RULES
        table.bets, table.stick_total = open_rules(table.link.rules)
        table.pictures = table.pictures or BUILT_IN_PICTURES
        assert len(table.card_status) <= 21 and all(len(line) <= 42 for line in table.notices)
        table.notices = [" ".join(f"{line[:21]} {line[21:]}".split()) for line in table.notices]
        return table

    def _end_pass(self):
        self.longest_step_ms = max(self.longest_step_ms, self.ms - self.table.now)
        self.ms += PASS_MS
        self.table.now = int(self.ms)

    def run(self, ms):
        end = self.ms + ms
        while self.ms < end:
            self.table.card.step(self.table.now)
            self._end_pass()
        assert len(self.table.card.notice) <= 21

    def end_round(self, players, hand=b"\x00\x30", dealer=b"\x0e\x1c\x0c"):
        """Everyone held `hand`, by default AH 10S against 2C 3D KH, and bet 10 times their seat."""
        table = self.table
        table.round += 1
        while len(table.link.seats) < players:
            seat = table.link.add_seat()
            seat.player = (1 << 30) - seat.number
        won, _ = result = outcome(hand, dealer)
        for seat in table.link.seats[:players]:
            bet = 10 * seat.number
            seat.add_points(BLACKJACK, bet if won else -bet)
            seat.hands += HAND_WON if won else 1
            seat.finish(
                hand_result_block(
                    STATE_STUCK, table.round, result, bet, hand, total(hand), dealer, total(dealer)
                )
            )
        table.card.save_round(table)
        table.card.save_standings(table)

    def play(self, players, **hands):
        self.end_round(players, **hands)
        self.run(800)

    def standings(self):
        return [
            (
                s.player,
                s.scores.get(BLACKJACK, 0),
                *divmod(s.hands, HAND_WON),
                s.scores.get(BULLS, 0),
            )
            for s in self.table.link.seats
        ]

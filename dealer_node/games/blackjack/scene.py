"""Runs Blackjack at the table: deals, takes moves, plays the dealer's hand and pays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dealer_node.game import Game
from dealer_node.games.blackjack.screens import blackjack_leds, draw_blackjack
from games.blackjack import WIN, BlackjackRound, is_bust, outcome, payout, total, winnings
from games.shoe import Shoe
from protocol.blocks import block_state, hand_result_block, open_rules, seat_block, shoe_block
from protocol.frames import (
    BLACKJACK,
    ENDED_FINISHED,
    ENDED_TIMEOUT,
    KIND_AT,
    NO_BLOCK,
    PHASE_DEALER,
    PHASE_RESULTS,
    SIGN_LOST,
    SIGN_PUSH,
    SIGN_SITTING_OUT,
    SIGN_TOTAL,
    SIGN_WAIT,
    SIGN_WON,
    STATE_BUST,
    STATE_FIVE_CARDS,
    STATE_PLAYING,
    STATE_STUCK,
    STATE_TIMED_OUT,
    TWIST,
    WANT_CHOICE,
    WANT_NOTHING,
)
from protocol.seat import HAND_WON

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table
    from protocol.seat import Seat

DEALER_CARD_MS = 1000
HAND_RESULTS_MS = 4000


class BlackjackGame(Game):
    """A seat that has a choice open but is not deciding a hand is sitting out."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._shoe = Shoe(table.randrange)
        self._shoe.shuffles = table.shuffles
        self._reason = ENDED_FINISHED
        self.deal = BlackjackRound(self._shoe.deal, (), *open_rules(table.link.rules))
        self.last_mover = 0
        self.start_round(table.heard_seats())

    def play_dealer(self) -> None:
        table = self.table
        if self.deal.draw_for_dealer():
            self._tell_shoe()
            table.enter(PHASE_DEALER, DEALER_CARD_MS)
        else:
            for number in self.deal.hands:
                seat = table.link.seats[number - 1]
                if seat.play != NO_BLOCK:
                    self._settle(seat, block_state(seat.play))
            table.end_round(self._reason)
            table.enter(PHASE_RESULTS, HAND_RESULTS_MS)

    def move(self, seat: Seat, frame: bytes) -> None:
        self.choose(seat, frame[KIND_AT] == TWIST)

    def choose(self, seat: Seat, twist: bool) -> None:
        deal, number = self.deal, seat.number
        if number not in deal.deciding:  # back from sitting out
            self.table.ask(seat, WANT_NOTHING, SIGN_WAIT, 0)
            return
        self.last_mover = number
        if not twist:
            deal.stick(number)
            self._show_hand(seat, STATE_STUCK, WANT_NOTHING)
        else:
            deal.twist(number)
            self._tell_shoe()
            if number in deal.deciding:
                self._show_hand(seat, STATE_PLAYING, WANT_CHOICE)
            elif is_bust(deal.hands[number]):
                self.table.ask(seat, WANT_NOTHING, SIGN_WAIT, 0)
                self._settle(seat, STATE_BUST)
            else:
                self._show_hand(seat, STATE_FIVE_CARDS, WANT_NOTHING)
        if not deal.deciding:
            self.table.enter(PHASE_DEALER, DEALER_CARD_MS)

    def start_round(self, seats: list[Seat]) -> None:
        table = self.table
        players = []
        for seat in table.link.seats:
            sign = SIGN_SITTING_OUT if seat.want() else SIGN_WAIT
            if seat in seats and not seat.want():
                players.append(seat.number)
            elif seat.sign() != sign:
                table.ask(seat, seat.want(), sign, 0)
        if not players:
            self.wait_for_players()
            return
        self._shoe.start_hand(len(players))
        self.deal = BlackjackRound(self._shoe.deal, players, *open_rules(table.link.rules))
        self.last_mover = players[0]
        self._reason = ENDED_FINISHED
        self._tell_shoe()
        table.begin_round(table.turn_ms)
        for number in players:
            self._show_hand(table.link.seats[number - 1], STATE_PLAYING, WANT_CHOICE)

    def time_out(self) -> None:
        self._reason = ENDED_TIMEOUT
        for number in self.deal.deciding[:]:
            self.deal.stick(number)
            pressed_nothing = len(self.deal.hands[number]) == 2
            want = WANT_CHOICE if pressed_nothing else WANT_NOTHING
            self._show_hand(self.table.link.seats[number - 1], STATE_TIMED_OUT, want)
        self.table.enter(PHASE_DEALER, DEALER_CARD_MS)

    def _tell_shoe(self) -> None:
        self.table.shuffles = self._shoe.shuffles
        self.table.block = shoe_block(self._shoe.packs, self._shoe.shuffles, self.deal.dealer)

    def _show_hand(self, seat: Seat, state: int, want: int) -> None:
        hand = self.deal.hands[seat.number]
        seat.play = seat_block(BLACKJACK, state, self.table.round, hand)
        value = total(hand) if state in (STATE_PLAYING, STATE_FIVE_CARDS) else 0
        self.table.ask(seat, want, SIGN_TOTAL if state == STATE_PLAYING else SIGN_WAIT, value)

    def _settle(self, seat: Seat, state: int) -> None:
        hand, dealer = self.deal.hands[seat.number], self.deal.dealer
        bet, points = self.deal.bet(seat.number), total(hand)
        halves = payout(hand, dealer, self.table.house)
        seat.add_points(BLACKJACK, winnings(bet, halves))
        seat.hands += HAND_WON if halves > 0 else 1
        seat.finish(
            hand_result_block(
                state, self.table.round, outcome(hand, dealer), bet, hand, points,
                dealer, total(dealer), abs(halves) != WIN,
            )
        )  # fmt: skip
        sign = SIGN_WON if halves > 0 else SIGN_LOST if halves else SIGN_PUSH
        self.table.ask(seat, seat.want(), sign, points)

    def draw(self, canvas: Canvas, page: int) -> None:
        draw_blackjack(canvas, page, self.table, self.deal, self.last_mover)

    def led_pictures(self) -> list[int]:
        return blackjack_leds(self.table, self.deal, self.last_mover)

"""What the dealer's OLED and LEDs show during Blackjack."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.signs import (
    BLACKJACK_ICON,
    LOST_ICON,
    WAIT_ICON,
    WON_ICON,
    number_pictures,
    seat_pictures,
)
from dealer_node.display.card_art import PICTURE_PAGES, PICTURE_SIZE, PICTURE_WIDTH
from dealer_node.game import NAMED_DECIDERS, last_deciders
from dealer_node.scene import page_of
from games.blackjack import BY_BLACKJACK, BY_BUST, is_blackjack, is_bust, outcome, total
from games.cards import FACES
from protocol.frames import PHASE_PLAYING, PHASE_RESULTS, PHASE_WAITING

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table
    from games.blackjack import BlackjackRound

CARD_LEFTS = bytes((0, 26, 52, 78, 103))
FIRST_CARD_PAGE = 2
# A card's side on each of its six pages; the corners are rounded off.
CARD_SIDE = bytes((0xFE, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F))
RESULT_ROWS = 6
RESULT_COLUMNS = 3  # when there are too many seats for a row each
RESULT_WIDTH = 43
DECIDING_ROOM = 17  # characters beside the timer


def draw_blackjack(
    canvas: Canvas, page: int, table: Table, deal: BlackjackRound, mover: int
) -> None:
    if table.phase == PHASE_WAITING:
        if page in (1, 2):
            canvas.large("BLACKJACK", page - 1)
        elif page in (4, 5):
            canvas.centred("Press A or B on your" if page == 4 else "board to be dealt in")
    elif table.phase != PHASE_RESULTS:
        if page < FIRST_CARD_PAGE:
            _draw_heading(canvas, page, table, deal, mover)
        else:
            _draw_cards(canvas, page - FIRST_CARD_PAGE, table, deal.dealer or deal.hands[mover])
    elif page == 7:
        canvas.centred("Next hand in %d" % table.seconds_left())
    elif len(deal.hands) == 1:
        _draw_lone_result(canvas, page, table, deal, mover)
    elif page == 0:
        canvas.centred("Dealer " + _score(deal.dealer) if deal.dealer else "All BUSTED!")
        canvas.underline()
    else:
        _draw_result_row(canvas, page - 1, table, deal)


def _score(hand: bytes) -> str:
    if is_blackjack(hand):
        return "BLACKJACK!"
    return ("%d BUSTED!" if is_bust(hand) else "%d") % total(hand)


def _draw_heading(
    canvas: Canvas, page: int, table: Table, deal: BlackjackRound, mover: int
) -> None:
    alone = len(deal.hands) == 1
    hand = deal.hands[mover]
    if page == 0:
        if alone:
            canvas.ends("Total:%d" % total(hand), "Bet:%d" % deal.bet(mover))
        elif deal.dealer:
            canvas.text("The dealer's hand")
        else:
            canvas.ends("Seat %d: %d" % (mover, total(hand)), "Bet:%d" % deal.bet(mover))
    elif deal.dealer:
        canvas.text("Dealer:" + _score(deal.dealer))
    elif table.phase != PHASE_PLAYING:
        canvas.text("BUSTED!" if is_bust(hand) else "Dealer to play")
    else:
        seconds = table.seconds_left()
        prompt = "A:twist B:stick" if alone else _deciding(deal.deciding)
        canvas.ends(prompt, "%ds" % seconds if seconds else "")


def _deciding(seats: list[int]) -> str:
    """As many of their numbers as fit, and a count of the rest."""
    text = "To go:"
    for index, number in enumerate(seats):
        longer = text + "%d " % number
        if len(longer) + (3 if index + 1 < len(seats) else -1) > DECIDING_ROOM:
            return text + "+%d" % (len(seats) - index)
        text = longer
    return text


def _draw_cards(canvas: Canvas, row: int, table: Table, hand: bytes) -> None:
    for left, card in zip(CARD_LEFTS, hand):
        picture = FACES + card // FACES if row < PICTURE_PAGES else card % FACES
        start = picture * PICTURE_SIZE + row % PICTURE_PAGES * PICTURE_WIDTH
        canvas.card_row(left, CARD_SIDE[row], table.pictures[start : start + PICTURE_WIDTH])


def _draw_lone_result(
    canvas: Canvas, page: int, table: Table, deal: BlackjackRound, number: int
) -> None:
    seat, hand = table.link.seats[number - 1], deal.hands[number]
    won, by = outcome(hand, deal.dealer)
    if page in (1, 2):
        canvas.large("YOU WIN" if won else "YOU LOSE", page - 1)
    elif page == 3:
        if by == BY_BUST:
            canvas.centred("Dealer BUSTED!" if won else "BUSTED!")
        elif by == BY_BLACKJACK:
            canvas.centred("BLACKJACK!" if won else "Dealer BLACKJACK!")
        else:
            canvas.centred("You %d, dealer %d" % (total(hand), total(deal.dealer)))
    elif page == 5:
        canvas.ends("Won:%d" % seat.won, "Lost:%d" % seat.lost)
    elif page == 6:
        canvas.ends("Balance:", "%+d" % seat.balance)


def _draw_result_row(canvas: Canvas, row: int, table: Table, deal: BlackjackRound) -> None:
    columns = 1 if len(deal.hands) <= RESULT_ROWS else RESULT_COLUMNS
    beat = (4 - table.seconds_left()) // 2  # two pages hold a full table
    numbers = page_of(sorted(deal.hands), RESULT_ROWS * columns, beat)
    for column, number in enumerate(numbers[row * columns : (row + 1) * columns]):
        hand, seat = deal.hands[number], table.link.seats[number - 1]
        won, by = outcome(hand, deal.dealer)
        if columns == 1:
            if won:
                verdict = "BJ!" if by == BY_BLACKJACK else "WIN"
            else:
                verdict = "bust" if by == BY_BUST else "lost"
            tally = "%d-%d%+6d" % (seat.won, seat.lost, seat.balance)
            canvas.ends(("%d %-4s %d" % (number, verdict, total(hand)))[: 20 - len(tally)], tally)
        else:
            left = RESULT_WIDTH * column
            canvas.text("%2d" % number, left + 1)
            canvas.text("%s%d" % ("+" if won else "-", deal.bet(number)), left + 15)
            if won:
                canvas.invert(left, RESULT_WIDTH - 3)


def blackjack_leds(table: Table, deal: BlackjackRound, mover: int) -> list[int]:
    """A lone player's total, or who is deciding, or how many; then the dealer's total."""
    if table.phase == PHASE_WAITING:
        return [WAIT_ICON]
    alone, hand = len(deal.hands) == 1, deal.hands[mover]
    if alone and table.phase == PHASE_RESULTS:
        return [WON_ICON if outcome(hand, deal.dealer)[0] else LOST_ICON]
    if deal.dealer:
        return [BLACKJACK_ICON] + number_pictures(total(deal.dealer))
    if alone:
        return number_pictures(total(hand))
    few = len(deal.deciding) <= NAMED_DECIDERS  # or else a full table is searched at every move
    awaited = seat_pictures(last_deciders(table, len(deal.hands))) if few else []
    return [WAIT_ICON] + (awaited or number_pictures(len(deal.deciding)))

"""What the dealer's OLED and LEDs show during Blackjack."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.signs import (
    ACE_ICON,
    BLACKJACK_ICON,
    LOST_ICON,
    PUSH_ICON,
    WAIT_ICON,
    WON_ICON,
    number_pictures,
    seat_pictures,
)
from dealer_node.display.card_art import (
    BUILT_IN_PICTURES,
    PICTURE_PAGES,
    PICTURE_SIZE,
    PICTURE_WIDTH,
)
from dealer_node.display.font import FACE_GLYPHS, SUIT_GLYPHS
from dealer_node.game import NAMED_DECIDERS, last_deciders
from dealer_node.scene import page_of
from games.blackjack import (
    BEST_TOTAL,
    BY_BLACKJACK,
    BY_BUST,
    is_blackjack,
    is_bust,
    is_soft,
    is_tie,
    outcome,
    payout,
    total,
    winnings,
)
from games.cards import FACES
from protocol.frames import PHASE_PLAYING, PHASE_RESULTS, PHASE_WAITING
from protocol.seat import HAND_WON

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table
    from games.blackjack import BlackjackRound

CARD_LEFTS = bytes((0, 26, 52, 78, 103))
FIRST_CARD_PAGE = 2
# A card's side on each of its six pages; the corners are rounded off.
CARD_SIDE = bytes((0xFE, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F))
SEAT_ROWS = 6
SPACED_CARDS = 3  # more leave no room for spaces in a row
HANDS_PAGE_MS = 2000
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
    elif table.phase == PHASE_RESULTS:
        if len(deal.hands) == 1:
            _draw_lone_result(canvas, page, table, deal, mover)
        elif page:
            _draw_results(canvas, page, table, deal)
        else:
            dealer = "Dealer " + _score(deal.dealer) if deal.dealer else "All BUST!"
            canvas.ends(dealer, "%ds" % table.seconds_left())
            canvas.underline()
    elif len(deal.hands) > 1 and not deal.dealer:
        _draw_hands(canvas, page, table, deal, mover)
    elif page >= FIRST_CARD_PAGE:
        _draw_cards(canvas, page - FIRST_CARD_PAGE, table, deal.dealer or deal.hands[mover])
    elif page:
        _draw_next_step(canvas, table, deal)
    elif len(deal.hands) > 1:
        canvas.text("The dealer's hand")
    else:
        canvas.ends("Total:" + _standing(deal, mover), "Bet:%d" % deal.bet(mover))


def _score(hand: bytes) -> str:
    if is_blackjack(hand):
        return "BLACKJACK!"
    return ("%d BUST!" if is_bust(hand) else "%d") % total(hand)


def _standing(deal: BlackjackRound, number: int) -> str:
    """A soft hand has both its totals for as long as it may twist."""
    hand = deal.hands[number]
    points = total(hand)
    if points < BEST_TOTAL and number in deal.deciding and is_soft(hand):
        return "%d/%d" % (points - 10, points)
    return "BUST" if points > BEST_TOTAL else "%d" % points


def _draw_hands(canvas: Canvas, page: int, table: Table, deal: BlackjackRound, mover: int) -> None:
    """A row for each. Pages take turns at a larger table, from the last mover's."""
    if page > SEAT_ROWS:
        _draw_next_step(canvas, table, deal)
    elif page:
        beat = deal.players.index(mover) // SEAT_ROWS
        beat += (table.clock - table.moved_at) // HANDS_PAGE_MS
        for number in page_of(deal.players, SEAT_ROWS, beat)[page - 1 : page]:
            row, hand = "%2d " % number, deal.hands[number]
            form = "%c%c " if len(hand) <= SPACED_CARDS else "%c%c"
            for card in hand:
                row += form % (FACE_GLYPHS[card % FACES], SUIT_GLYPHS[card // FACES])
            canvas.ends(row, "%s%4d" % (_standing(deal, number), deal.bet(number)))
    else:
        canvas.ends("Seat Cards", "Total Bet")
        canvas.underline()


def _draw_next_step(canvas: Canvas, table: Table, deal: BlackjackRound) -> None:
    if deal.dealer:
        canvas.text("Dealer:" + _score(deal.dealer))
    elif table.phase == PHASE_PLAYING:
        seconds = table.seconds_left()
        prompt = _deciding(deal.deciding) if len(deal.hands) > 1 else "A:twist B:stick"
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
    pictures = table.pictures or BUILT_IN_PICTURES
    for left, card in zip(CARD_LEFTS, hand):
        picture = FACES + card // FACES if row < PICTURE_PAGES else card % FACES
        start = picture * PICTURE_SIZE + row % PICTURE_PAGES * PICTURE_WIDTH
        canvas.card_row(left, CARD_SIDE[row], pictures[start : start + PICTURE_WIDTH])


def _draw_lone_result(
    canvas: Canvas, page: int, table: Table, deal: BlackjackRound, number: int
) -> None:
    seat, hand = table.link.seats[number - 1], deal.hands[number]
    won, by = outcome(hand, deal.dealer)
    if page in (1, 2):
        verdict = "YOU WIN" if won else "A TIE" if is_tie(hand, deal.dealer) else "YOU LOSE"
        canvas.large(verdict, page - 1)
    elif page == 3:
        if by == BY_BUST:
            canvas.centred("Dealer BUST!" if won else "BUST!")
        elif by == BY_BLACKJACK:
            canvas.centred("BLACKJACK!" if won else "Dealer BLACKJACK!")
        else:
            canvas.centred("You %d, dealer %d" % (total(hand), total(deal.dealer)))
    elif page == 5:
        wins, others = divmod(seat.hands, HAND_WON)
        canvas.ends(
            "Points:%+d" % _points(table, deal, number), "Won:%d/%d" % (wins, wins + others)
        )
    elif page == 6:
        canvas.ends("Score:", "%+d" % seat.scores.get(table.game, 0))
    elif page == 7:
        canvas.centred("Next hand in %d" % table.seconds_left())


def _points(table: Table, deal: BlackjackRound, number: int) -> int:
    return winnings(deal.bet(number), payout(deal.hands[number], deal.dealer, table.house))


def _draw_results(canvas: Canvas, page: int, table: Table, deal: BlackjackRound) -> None:
    if len(deal.hands) > SEAT_ROWS:
        beat = (4 - table.seconds_left()) // 2  # two pages hold a dealer board's full table
        numbers = page_of(deal.players, (SEAT_ROWS + 1) * RESULT_COLUMNS, beat)
        for column, number in enumerate(numbers[(page - 1) * RESULT_COLUMNS :][:RESULT_COLUMNS]):
            left, points = RESULT_WIDTH * column, _points(table, deal, number)
            canvas.text("%2d" % number, left + 1)
            canvas.text("%+d" % points, left + 15)
            if points > 0:
                canvas.invert(left, RESULT_WIDTH - 3)
    elif page == 1:
        canvas.ends("Seat", "Points Score")
    else:
        for number in deal.players[page - 2 : page - 1]:
            hand, score = deal.hands[number], table.link.seats[number - 1].scores.get(table.game, 0)
            won, by = outcome(hand, deal.dealer)
            if won:
                verdict = "BJ!" if by == BY_BLACKJACK else "WIN"
            else:
                verdict = (
                    "bust" if by == BY_BUST else "tie" if is_tie(hand, deal.dealer) else "lost"
                )
            points = _points(table, deal, number)
            canvas.text("%2d %-4s%3d%+5d%+6d" % (number, verdict, total(hand), points, score))


def blackjack_leds(table: Table, deal: BlackjackRound, mover: int) -> list[int]:
    """A lone player's total, or who is deciding, or how many; then the dealer's total."""
    if table.phase == PHASE_WAITING:
        return [WAIT_ICON]
    alone, hand = len(deal.hands) == 1, deal.hands[mover]
    if alone and table.phase == PHASE_RESULTS:
        halves = payout(hand, deal.dealer, table.house)
        return [WON_ICON if halves > 0 else LOST_ICON if halves else PUSH_ICON]
    if deal.dealer:
        return [BLACKJACK_ICON] + number_pictures(total(deal.dealer))
    if alone:
        return number_pictures(total(hand)) + [ACE_ICON] * is_soft(hand)
    few = len(deal.deciding) <= NAMED_DECIDERS  # or else a full table is searched at every move
    awaited = seat_pictures(last_deciders(table, len(deal.hands))) if few else []
    return [WAIT_ICON] + (awaited or number_pictures(len(deal.deciding)))

"""Turns a seat's result into a row of hands.csv, and rows into a sector."""

from struct import pack_into

from dealer_node.storage.formats import SECTOR
from games.blackjack import winnings
from games.cards import card_name
from protocol.blocks import open_block, open_bulls_result, open_generic_result, open_hand_result
from protocol.frames import BLACKJACK, BULLS, PRIVATE, STATE_SOLVED
from protocol.results import BLACKJACK_NAME, BULLS_NAME, WINNERS, WON_BY, winner_of

_SPACES = " " * 32


def log_row(session: int, stick_total: int, seat: int, balance: int, result: bytes) -> str:
    game, state, round_number, body = open_block(result)
    if game == BLACKJACK:
        name, cells = BLACKJACK_NAME, _hand_cells(body, stick_total, balance)
    elif game == BULLS:
        secret, turns, _ = open_bulls_result(body)
        name, cells = BULLS_NAME, ",,,,,,,,,,%d,%d,%d" % (secret, state == STATE_SOLVED, turns)
    else:
        choice, outcome, points, score, spelling = open_generic_result(body)
        name = str(spelling, "ascii")
        cells = ",%s,,,,,%s,,%d,%d,,," % (choice or "", WINNERS[outcome & ~PRIVATE], points, score)
    return "%d,%d,%s,%d,%s\r\n" % (session, round_number, name, seat, cells)


def _hand_cells(body: bytes, stick_total: int, balance: int) -> str:
    halves, by, bet, total, dealer_total, held, dealt = open_hand_result(body)
    cards = [card_name(card) for card in dealt]
    return "%d,%s,%s,%d,%s,%d,%s,%s,%d,%d,,," % (
        bet,
        " ".join(cards[:held]),
        " ".join(cards[held:]),
        total,
        dealer_total or "",
        stick_total,
        winner_of(halves),
        WON_BY[by],
        winnings(bet, halves),
        balance,
    )


def fill_log_sector(sector: bytearray, rows: list[str]) -> None:
    """Pad with spaces after the first row's session and round, which stay numbers.

    Blank lines would part the rows in a spreadsheet, and spaces anywhere else would be text.
    Two cells share them because spreadsheets give up looking for a number in a very long one.
    """
    for at in range(0, SECTOR, len(_SPACES)):
        _place(sector, at, _SPACES)
    spare = SECTOR - sum(map(len, rows))
    session, round_number, rest = rows[0].split(",", 2)
    at = _place(sector, 0, session) + spare - spare // 2
    at = _place(sector, at, "," + round_number) + spare // 2
    for text in ["," + rest] + rows[1:]:
        at = _place(sector, at, text)


def _place(sector: bytearray, at: int, text: str) -> int:
    pack_into("%ds" % len(text), sector, at, bytes(text, "ascii"))
    return at + len(text)

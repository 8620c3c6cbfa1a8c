"""Turns a seat's result into a row of hands.csv, and rows into a sector."""

from struct import pack_into, unpack_from

from dealer_node.storage.formats import SECTOR
from games.cards import card_name
from protocol.frames import (
    BLACKJACK,
    BLOCK_FORMAT,
    BLOCK_HEAD_SIZE,
    BULLS_RESULT_FORMAT,
    HAND_RESULT_FORMAT,
    PLAYER_WON,
    STATE_SOLVED,
)

_CARDS_AT = BLOCK_HEAD_SIZE + 5
_SPACES = " " * 32
_WAYS_TO_WIN = ("total", "bust", "blackjack")


def log_row(session: int, stick_total: int, seat: int, balance: int, result: bytes) -> str:
    _, kind, round_number = unpack_from(BLOCK_FORMAT, result)
    row = "%d,%d," % (session, round_number)
    if kind >> 4 != BLACKJACK:
        secret, turns = unpack_from(BULLS_RESULT_FORMAT, result, BLOCK_HEAD_SIZE)
        solved = kind & 15 == STATE_SOLVED
        return row + "bulls,%d,,,,,,,,,,,%d,%d,%d\r\n" % (seat, secret, solved, turns)
    outcome, bet, total, dealer_total = unpack_from(HAND_RESULT_FORMAT, result, BLOCK_HEAD_SIZE)
    cards = [card_name(card) for card in result[_CARDS_AT:]]
    held = outcome & 15
    won = outcome & PLAYER_WON
    return row + "blackjack,%d,%d,%s,%s,%d,%s,%d,%s,%s,%d,%d,,,\r\n" % (
        seat,
        bet,
        " ".join(cards[:held]),
        " ".join(cards[held:]),
        total,
        dealer_total or "",
        stick_total,
        "player" if won else "dealer",
        _WAYS_TO_WIN[outcome >> 4 & 3],
        bet if won else -bet,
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

"""Makes sense of the two files that the dealer writes, after whatever happened to them."""

from collections.abc import Callable, Generator
from struct import unpack_from

from dealer_node.storage.formats import (
    CRC_SIZE,
    FIRST_SLOT_MAGIC,
    LINE_END,
    LOG_HEADER,
    SCORE_BIAS,
    SCORES_VERSION,
    SECTOR,
    SLOT_HEAD_FORMAT,
    SLOT_HEAD_SIZE,
    SLOT_MAGIC,
    STANDING_FORMAT,
    STANDING_SIZE,
)
from dealer_node.storage.standings import unpack_standings
from protocol.frames import BLACKJACK, BOARD_SEATS, BULLS, FIRST_GENERIC_GAME, LAST_GAME

_ENDS_OF_ROWS = b",0123456789"


def first_free_sector(
    read: Callable[[int], Generator[None, None, bytes]], sectors: int
) -> Generator[None, None, int]:
    """Where the log's next rows go, which is `sectors` if it is full.

    A spreadsheet that saves the file takes the padding out. It is then the user's, not ours.
    """
    if not sectors or (yield from read(0)) != LOG_HEADER + b" " * (SECTOR - len(LOG_HEADER)):
        raise ValueError("edited; not saving")
    blank = LINE_END * (SECTOR // 2)
    low, high = 1, sectors
    while low < high:
        middle = (low + high) // 2
        if (yield from read(middle)) == blank:
            high = middle
        else:
            low = middle + 1
    if low > 1 and not holds_whole_rows((yield from read(low - 1))):
        low -= 1  # torn by a power cut
    return low


def holds_whole_rows(data: bytes) -> bool:
    return data[0] in _ENDS_OF_ROWS and data[-3] in _ENDS_OF_ROWS and data.endswith(LINE_END)


def newest_standings(slots: list[bytes]) -> tuple[int, list[tuple[int, ...]]]:
    """The save's number and its seats, from the slots whose CRC is right."""
    saves, standings = -1, []
    for slot in slots:
        magic, number, seats = unpack_from(SLOT_HEAD_FORMAT, slot)
        if magic in (SLOT_MAGIC, FIRST_SLOT_MAGIC) and number > saves and seats <= BOARD_SEATS:
            saves = number
            if magic == SLOT_MAGIC:
                standings = unpack_standings(slot, seats)
            else:
                standings = [_first_standing(slot, seats, index) for index in range(seats)]
    if saves < 0:
        raise ValueError("damaged; not saving")
    # Standings that were cleared, or never begun, are not worth resuming.
    return saves, standings if any(any(standing[1:]) for standing in standings) else []


def _first_standing(slot: bytes, seats: int, index: int) -> tuple[int, ...]:
    """From version 1."""
    at = SLOT_HEAD_SIZE + index * STANDING_SIZE
    player, balance, won, lost, wins = unpack_from(STANDING_FORMAT, slot, at)
    scores: tuple[int, ...] = (BLACKJACK, balance) if balance or won or lost else ()
    scores += (BULLS, wins) if wins else ()
    at, size = SLOT_HEAD_SIZE + seats * STANDING_SIZE + CRC_SIZE + 1, (3 * seats + 3) // 2
    for _ in range(slot[at] if slot[at - 1] == SCORES_VERSION else 0):
        if at + size < SECTOR and FIRST_GENERIC_GAME <= slot[at + 1] <= LAST_GAME:
            bits = unpack_from(">H", slot, at + 2 + 3 * index // 2)[0] >> 4 - index % 2 * 4 & 0xFFF
            scores += (slot[at + 1], bits - SCORE_BIAS) if bits else ()
        at += size
    return (player, won, lost) + scores

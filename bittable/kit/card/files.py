"""The contents of each file on a freshly prepared SD card."""

from binascii import crc_hqx
from collections.abc import Sequence
from struct import pack

from dealer_node.display.card_art import BUILT_IN_PICTURES
from dealer_node.storage.contents import CONFIG_NAME, FOLDER, LOG_NAME, STANDINGS_NAME
from dealer_node.storage.formats import (
    FIRST_SLOT_MAGIC,
    LINE_END,
    LOG_HEADER,
    SECTOR,
    SLOT_HEAD_FORMAT,
    SLOTS,
)
from dealer_node.storage.pictures import PICTURE_SIDE, PICTURE_SIZE, PICTURE_STEMS, picture_top
from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL

# A blank sector is 256 empty lines, and a spreadsheet holds 1,048,576.
LOG_SECTORS = 4096

PICTURE_NAMES = tuple(f"{stem}.txt" for stem in PICTURE_STEMS)


def config_file(bets: Sequence[int], stick_total: int) -> bytes:
    return "".join(f"{number:03}" for number in (*bets, stick_total)).encode()


def picture_file(digits: bytes) -> bytes:
    rows = (digits[at : at + PICTURE_SIDE] for at in range(0, len(digits), PICTURE_SIDE))
    return b"".join(row + b"\n" for row in rows)  # with CR LF it would spill into a second sector


def built_in_digits(number: int) -> bytes:
    pages = BUILT_IN_PICTURES[number * PICTURE_SIZE :]
    top = picture_top(number)
    return bytes(
        b"01"[pages[y // 8 * PICTURE_SIDE + x] >> y % 8 & 1]
        for y in range(top, top + PICTURE_SIDE)
        for x in range(PICTURE_SIDE)
    )


def empty_log(sectors: int = LOG_SECTORS) -> bytes:
    return LOG_HEADER.ljust(SECTOR) + LINE_END * (SECTOR // 2 * (sectors - 1))


def empty_standings() -> bytes:
    """In version 1, which a dealer of any release can read."""
    head = pack(SLOT_HEAD_FORMAT, FIRST_SLOT_MAGIC, 0, 0)
    return (head + crc_hqx(head, 0).to_bytes(2, "big")).ljust(SECTOR, b"\0") * SLOTS


def default_files() -> dict[str, bytes]:
    return {
        LOG_NAME: empty_log(),  # first, so that it gets the card's longest run of free space
        STANDINGS_NAME: empty_standings(),
        CONFIG_NAME: config_file(DEFAULT_BETS, DEFAULT_STICK_TOTAL),
    } | {name: picture_file(built_in_digits(n)) for n, name in enumerate(PICTURE_NAMES)}


def prepared_files() -> dict[str, bytes]:
    """A whole card, by path from its root."""
    return {f"{FOLDER}/{name}": data for name, data in default_files().items()}

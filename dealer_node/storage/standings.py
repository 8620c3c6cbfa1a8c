"""Packs the standings into a slot of scores.dat, and unpacks them."""

from collections.abc import Generator
from struct import pack, pack_into, unpack_from
from typing import Any

from dealer_node.storage.formats import (
    CRC_SIZE,
    GAMES_FORMAT,
    MORE_BITS,
    PLAYER_FORMAT,
    SECTOR,
    SLOT_HEAD_SIZE,
)
from protocol.frames import LAST_GAME
from protocol.seat import HAND_WON

SEAT_FIELDS = 3  # player, hands, scores by game
_SEATS_AT = SLOT_HEAD_SIZE + 2


def _games(bits: int) -> list[int]:
    return [game for game in range(LAST_GAME + 1) if bits >> game & 1]


def pack_standings(slot: bytearray, fields: list[Any], seats: int) -> Generator[None, None, int]:
    """Returns how much of the slot is used, or 0 if they do not fit. It rests after each seat."""
    bits, at = 0, _SEATS_AT
    for index in range(seats):
        for game in fields[SEAT_FIELDS * index + 2]:
            bits |= 1 << game
    pack_into(GAMES_FORMAT, slot, SLOT_HEAD_SIZE, bits)
    games = _games(bits)
    for index in range(seats):
        yield
        player, hands, scores = fields[SEAT_FIELDS * index : SEAT_FIELDS * (index + 1)]
        data = bytearray(pack(PLAYER_FORMAT, player))
        for number in list(divmod(hands, HAND_WON)) + [_folded(scores.get(game)) for game in games]:
            while number >= MORE_BITS:
                data.append(number % MORE_BITS + MORE_BITS)
                number >>= 7
            data.append(number)
        if at + len(data) > SECTOR - CRC_SIZE:
            return 0
        for byte in data:
            slot[at] = byte
            at += 1
    return at


def _folded(score: int | None) -> int:
    """None is 0, and 0, -1, 1, -2 ... are 1, 2, 3, 4 ..."""
    return 0 if score is None else -2 * score if score < 0 else 2 * score + 1


def unpack_standings(slot: bytes, seats: int) -> list[tuple[int, ...]]:
    """A seat is its player, its hands won and lost, and then each game's number and its score."""
    standings, at = [], _SEATS_AT
    games = [0, 0] + _games(unpack_from(GAMES_FORMAT, slot, SLOT_HEAD_SIZE)[0])
    for _ in range(seats):
        standing = unpack_from(PLAYER_FORMAT, slot, at)
        at += 4
        for game in games:
            number = shift = 0
            while not shift or slot[at - 1] & MORE_BITS:
                number |= slot[at] % MORE_BITS << shift
                shift += 7
                at += 1
            if not game:
                standing += (number,)
            elif number:
                standing += (game, number >> 1 if number & 1 else -(number >> 1))
        standings.append(standing)
    return standings

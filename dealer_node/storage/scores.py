"""Packs the scores of generic games into the room that a slot of scores.dat has left."""

from struct import pack_into
from typing import TYPE_CHECKING

from dealer_node.storage.formats import (
    CRC_SIZE,
    SCORE_BIAS,
    SCORES_HEAD_FORMAT,
    SCORES_HEAD_SIZE,
    SCORES_VERSION,
    SECTOR,
)
from protocol.frames import FIRST_GENERIC_GAME, LAST_GAME

if TYPE_CHECKING:
    from dealer_node.storage.bus import CardBus


def add_scores(bus: "CardBus", slot: bytearray, used: int, by_seat: list[dict[int, int]]) -> int:
    """As many games as fit, lowest number first. Returns how much of the slot is then used."""
    end, size, games = used + SCORES_HEAD_SIZE, (3 * len(by_seat) + 3) // 2, 0
    for game in range(FIRST_GENERIC_GAME, LAST_GAME + 1):
        if end + size + CRC_SIZE <= SECTOR and [1 for scores in by_seat if game in scores]:
            slot[end] = game
            for index, scores in enumerate(by_seat):
                if game in scores:
                    bits = max(1, min(scores[game] + SCORE_BIAS, 2 * SCORE_BIAS - 1))
                    bits <<= 4 - index % 2 * 4
                    at = end + 1 + 3 * index // 2
                    slot[at] |= bits >> 8
                    slot[at + 1] = bits & 255
            end += size
            games += 1
    pack_into(SCORES_HEAD_FORMAT, slot, used, bus.crc16(slot, used), SCORES_VERSION, games)
    return end

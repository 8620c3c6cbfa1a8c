"""Byte-pair packing: byte values that the source never uses come to stand for common pairs.

One table serves the whole program, so small chunks pack as well as large ones, and the board
unpacks any of them with two dozen instructions (`boardkit/loader_thumb.py`).
"""

from collections import Counter
from itertools import pairwise

_BETWEEN_CHUNKS = 0
_PAIRS_PER_COUNT = 6  # counting is the slow part; this many at once packs within 1% of one


def pack(texts: list[bytes]) -> tuple[bytes, list[bytes]]:
    """The table, two bytes for each value, and the packed texts. A plain byte pairs itself."""
    data = bytes([_BETWEEN_CHUNKS]).join(texts)
    table = [bytes([value, value]) for value in range(256)]
    free = sorted(set(range(1, 256)) - set(data))
    while free and (common := _commonest(data)):
        for pair in common[: len(free)]:
            code = free.pop()
            table[code] = pair
            data = data.replace(pair, bytes([code]))
    return b"".join(table), data.split(bytes([_BETWEEN_CHUNKS]))


def _commonest(data: bytes) -> list[bytes]:
    """Frequent pairs that share no byte, so that replacing one leaves the others' counts true."""
    chosen: list[bytes] = []
    used = {_BETWEEN_CHUNKS}
    counts = Counter(pairwise(data)).most_common()
    ranked = [pair for pair, times in counts if times > 1 and _BETWEEN_CHUNKS not in pair]
    for pair in ranked[:_PAIRS_PER_COUNT]:
        if used.isdisjoint(pair):
            chosen.append(bytes(pair))
        used.update(pair)
    return chosen

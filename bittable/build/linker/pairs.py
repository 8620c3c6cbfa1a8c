"""Packs bytecode: common pairs of symbols become symbols too, and each gets a Huffman code.

One table serves the whole program, so small chunks pack as well as large ones, and the board
unpacks any of them with a few dozen instructions (`boardkit/loader_thumb.py`).
"""

import heapq
import struct
from collections import Counter
from itertools import pairwise

LONGEST_CODE = 24  # bits. No program that fits the flash has enough symbols to need more.
_MOST_SYMBOLS = 0x800
PLAIN = 0xFFF  # as a symbol's second half, it says that the first is a byte

# While packing, the chunks are text, with a character for each symbol.
_BETWEEN_CHUNKS = chr(PLAIN)
_FEWEST_USES = 6  # for a pair to repay its place in the table
_PAIRS_PER_COUNT = 40  # counting is the slow part; this many at once packs within 1% of one


def pack(chunks: list[bytes]) -> tuple[bytes, list[bytes]]:
    """The table and the packed chunks.

    The table has how many codes there are of each length, in 16 bits. Then come the symbols in the
    order of their codes, and last those with no code: each is two halves of 12 bits.
    """
    text = _BETWEEN_CHUNKS.join(chunk.decode("latin-1") for chunk in chunks)
    symbols = sorted(set(text) - {_BETWEEN_CHUNKS})
    pairs: dict[str, str] = {}
    while 256 + len(pairs) + _PAIRS_PER_COUNT <= _MOST_SYMBOLS and (common := _commonest(text)):
        for pair in common:
            symbols.append(chr(256 + len(pairs)))
            pairs[symbols[-1]] = pair
            text = text.replace(pair, symbols[-1])

    lengths = _code_lengths(Counter(text.replace(_BETWEEN_CHUNKS, "")))
    symbols.sort(key=lambda symbol: lengths.get(symbol, LONGEST_CODE + 1))
    place = {symbol: number for number, symbol in enumerate(symbols)}
    counts = Counter(lengths.values())
    table = struct.pack(f"<{LONGEST_CODE}H", *(counts[n + 1] for n in range(LONGEST_CODE)))
    for symbol in symbols:
        first, second = (
            map(place.__getitem__, pairs[symbol]) if symbol in pairs else (ord(symbol), PLAIN)
        )
        table += (first | second << 12).to_bytes(3, "little")
    codes = _canonical_codes(symbols[: len(lengths)], lengths)
    return table, [_to_bytes(each.translate(codes)) for each in text.split(_BETWEEN_CHUNKS)]


def _commonest(text: str) -> list[str]:
    """Frequent pairs that cannot overlap, so that replacing one leaves the others' counts true."""
    chosen: list[str] = []
    counts = Counter(pairwise(text)).most_common()
    ranked = [pair for pair, uses in counts if uses >= _FEWEST_USES and _BETWEEN_CHUNKS not in pair]
    for first, second in ranked[:_PAIRS_PER_COUNT]:
        if not any(first == other[1] or second == other[0] for other in chosen):
            chosen.append(first + second)
    return chosen


def _code_lengths(uses: Counter[str]) -> dict[str, int]:
    """Huffman's: the two rarest groups are joined, until one is left."""
    lengths = dict.fromkeys(uses, int(len(uses) == 1))
    groups = sorted((times, symbol) for symbol, times in uses.items())
    while len(groups) > 1:
        (times, group), (more, other) = heapq.heappop(groups), heapq.heappop(groups)
        heapq.heappush(groups, (times + more, group + other))
        for symbol in group + other:
            lengths[symbol] += 1
    return lengths


def _canonical_codes(symbols: list[str], lengths: dict[str, int]) -> dict[int, str]:
    """They count upward, so that their lengths are enough to tell them."""
    codes, code, length = {}, 0, 0
    for symbol in symbols:
        code <<= lengths[symbol] - length
        length = lengths[symbol]
        codes[ord(symbol)] = f"{code:0{length}b}"
        code += 1
    return codes


def _to_bytes(bits: str) -> bytes:
    """The first bit is the lowest of the first byte."""
    return int(bits[::-1] or "0", 2).to_bytes((len(bits) + 7) // 8, "little")

"""Chaskey-12 for the host, in plain Python. Boards use chaskey_thumb."""

import struct
from collections.abc import Callable
from functools import lru_cache

from protocol.chaskey_mode import KEY_SIZE, make_tagger

_WORDS = struct.Struct("<4I")
_MASK = 0xFFFFFFFF


def _mix(state: bytearray, data: bytearray, rounds: int) -> None:
    s0, s1, s2, s3 = _WORDS.unpack(state)
    d0, d1, d2, d3 = _WORDS.unpack_from(data)
    v0, v1, v2, v3 = s0 ^ d0, s1 ^ d1, s2 ^ d2, s3 ^ d3
    for _ in range(rounds):
        v0 = (v0 + v1) & _MASK
        v1 = (v1 << 5 & _MASK | v1 >> 27) ^ v0
        v0 = v0 << 16 & _MASK | v0 >> 16
        v2 = (v2 + v3) & _MASK
        v3 = (v3 << 8 & _MASK | v3 >> 24) ^ v2
        v0 = (v0 + v3) & _MASK
        v3 = (v3 << 13 & _MASK | v3 >> 19) ^ v0
        v2 = (v2 + v1) & _MASK
        v1 = (v1 << 7 & _MASK | v1 >> 25) ^ v2
        v2 = v2 << 16 & _MASK | v2 >> 16
    _WORDS.pack_into(state, 0, v0, v1, v2, v3)


@lru_cache(maxsize=8)
def chaskey_tagger(key: bytes) -> Callable[[bytes], bytes]:
    """A function from a message to its whole 16-byte tag.

    Holders of one key share a short memory of tags, since in the simulator every board at the
    table checks the same frame.
    """
    if len(key) != KEY_SIZE:
        raise ValueError(f"a key is {KEY_SIZE} bytes, not {len(key)}")
    return lru_cache(maxsize=128)(make_tagger(key, _mix))

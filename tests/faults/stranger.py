"""A board that is not ours: it records and replays, talks over others, and forges."""

import struct
from collections import deque

from protocol import frames
from protocol.chaskey import chaskey_tagger

NAME = "stranger"
_WRONG_KEY = bytes(16)
_MAKECODE = b"\x01\x00\x01"


class Stranger:
    def __init__(self, room, random):
        self.tape = deque(maxlen=4000)
        self._room, self._random = room, random
        room.ether.taps.append(self._record)

    def _record(self, packet):
        if packet.sender != NAME:
            self.tape.append(packet.data)

    def send(self, frame):
        self._room.inject(frame, sender=NAME)

    def _recorded(self):
        """Half of the time from the last moments, when a copy can do most harm."""
        reach = self._random.choice((min(12, len(self.tape)), len(self.tape)))
        return self.tape[-1 - self._random.randrange(reach)]

    def replay(self):
        if self.tape:
            self.send(self._recorded())

    def replay_run(self):
        """A stretch of the past, in order."""
        start = self._random.randrange(len(self.tape) + 1)
        gap = self._random.choice((2, 20, 150))
        for index in range(min(30, len(self.tape) - start)):
            frame = self.tape[start + index]
            self._room.after(index * gap, lambda frame=frame: self.send(frame))

    def babble(self):
        random = self._random
        noise = random.randbytes(random.randrange(62))
        real = self._recorded() if self.tape else b""
        choices = (
            b"",
            _MAKECODE + noise[:29],
            noise.lstrip(bytes((frames.MAGIC,))),
            bytes((frames.MAGIC, frames.VERSION + 1)) + real[2:],
            real[:2] + b"\x6f" + real[3:],  # a kind from a later release
            real[: random.randrange(len(real) + 1)],
        )
        self.send(random.choice(choices))

    def forge(self):
        """Only for a locked table: at an open one, a well-made forgery is simply a move."""
        if not self.tape:
            return
        random = self._random
        frame = bytearray(self._recorded())
        frame, old_tag = frame[: -frames.TAG_SIZE], frame[-frames.TAG_SIZE :]
        kind = frame[frames.KIND_AT] & ~frames.LOCKED
        if kind == frames.SEAT_FRAME and random.random() < 0.6:
            frame = bytearray(move_for(frame, random.randint(frames.TWIST, frames.GIVE_UP)))
        elif kind < frames.JOIN:  # newer than anything that the dealer has said, and different
            serial = struct.unpack_from(">I", frame, frames.SERIAL_AT)[0]
            struct.pack_into(">I", frame, frames.SERIAL_AT, serial + 1000)
            frame[random.randrange(frames.SESSION_AT, len(frame))] ^= 1
        else:
            frame[random.randrange(frames.HEADER_SIZE, len(frame))] ^= 1
        frame[frames.KIND_AT] |= frames.LOCKED
        wrong_tag = chaskey_tagger(_WRONG_KEY)(bytes(frame))[: frames.TAG_SIZE]
        tag = random.choice((old_tag, wrong_tag, b""))
        if not tag:
            frame[frames.KIND_AT] ^= frames.LOCKED
        self.send(bytes(frame + tag))


def move_for(seat_frame, kind):
    """The untagged move that would answer this SEAT frame."""
    move = bytes((frames.MAGIC, frames.VERSION, kind))
    move += seat_frame[frames.SESSION_AT : frames.MOVE_SIZE]
    return move + b"1234" if kind == frames.GUESS else move

"""The dealer's side of the short form. tests/makecode runs the other side."""

from types import SimpleNamespace

from protocol import frames
from protocol.decode import as_listened_to
from protocol.short import TABLES_COPIED, TOKENS_KEPT, ShortRadio

CALL = bytes.fromhex("010001 b701")
TABLE = bytes.fromhex("b70101 dea10b007e 00000001 01 00000005 00 01 01 01 0000 0000 0000 00 00 00")


def frame(kind, token, size=34):
    return (TABLE[:2] + bytes((kind,)) + TABLE[3:12] + token.to_bytes(4)).ljust(size, b"\7")


def short(whole):
    return b"\1\0\1" + whole[:29]


class Port:
    def __init__(self):
        self._sent, self._heard = [], []
        air = SimpleNamespace(
            config=None, send_bytes=self._sent.append, receive_bytes=self._heard.pop
        )
        self._radio = ShortRadio(air)

    def hear(self, data):
        self._heard.append(data)
        return self._radio.receive_bytes()

    def send(self, data):
        self._sent.clear()
        self._radio.send_bytes(data)
        return list(self._sent)


def test_nothing_is_copied_for_other_players_a_neighbour_or_another_dealer():
    port = Port()
    for heard in (None, b"", frame(frames.JOIN, 5, 28), b"\1\0\1" + bytes(29), short(TABLE)):
        assert port.hear(heard) == heard
    for sent in (TABLE, frame(frames.SEAT_FRAME, 5), frame(frames.SEAT_FRAME, 0)):
        assert port.send(sent) == [sent]


def test_a_call_brings_short_tables_for_a_while_and_no_unclaimed_seats():
    port, unclaimed = Port(), frame(frames.SEAT_FRAME, 0)
    port.hear(CALL)
    assert port.send(unclaimed) == [unclaimed]
    sent = [port.send(TABLE) for _ in range(TABLES_COPIED + 1)]
    assert sent == [[TABLE, short(TABLE)]] * TABLES_COPIED + [[TABLE]]


def test_only_its_own_seat_and_standing_are_copied_for_a_player():
    port, join = Port(), frame(frames.JOIN, 5, 28)
    assert port.hear(short(join)) == join
    for kind in range(frames.RULES_FRAME, frames.CROWD_FRAME + 1):
        own, others = frame(kind, 5), frame(kind, 6)
        is_copied = kind in (frames.SEAT_FRAME, frames.STANDING_FRAME)
        assert port.send(own) + port.send(others) == [own, *[short(own)] * is_copied, others]


def test_the_token_that_has_been_silent_longest_is_forgotten():
    port = Port()
    for token in (*range(1, TOKENS_KEPT + 1), 1, TOKENS_KEPT + 1):
        port.hear(short(frame(frames.JOIN, token, 28)))
    assert [len(port.send(frame(frames.SEAT_FRAME, token))) for token in (1, 2, 3)] == [2, 1, 2]


def test_a_listener_takes_a_players_frame_whole_and_no_copy_or_call():
    twist, neighbours = frame(frames.TWIST, 5, 21), b"\1\0\1" + bytes(29)
    heard = [short(twist), twist, neighbours, short(TABLE), CALL]
    assert list(map(as_listened_to, heard)) == [twist, twist, neighbours, None, None]

"""The relay's queue, its flow control and what it tells the host, with no firmware."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from bittable.simulator import relay, send_queue
from bittable.simulator.room import Room
from bittable.simulator.send_queue import SendQueue
from gateway.bridge.requests import MOST_TRIES, RESEND_MS, Requester
from protocol import frames
from protocol.bridge_requests import LONGEST_REQUEST
from tests.faults.relay import SplitRoom
from tests.faults.scenario import plan
from tests.gateway.cable import banner, frame_line

KEY, OTHER_KEY = bytes(range(16)), bytes(range(1, 17))


def frame(token, body=b"", kind=frames.SEAT_FRAME, serial=1):
    return bytes((frames.MAGIC, 1, kind)) + bytes(5) + serial.to_bytes(4) + token.to_bytes(4) + body


def drain(queue, now):
    return list(iter(lambda: queue.take(now), None))


def test_news_goes_first_and_only_the_newest_of_a_subject_waits():
    queue = SendQueue()
    queue.add(frame(1), 0)
    assert drain(queue, 0) == [frame(1)]
    queue.add(frame(1, serial=2), 1, asked=True)
    assert not queue
    repeat, unknown = frame(1, serial=3), frame(2, kind=0x7F)
    for each in (repeat, frame(2, b"old"), unknown, frame(2, b"new")):
        queue.add(each, 100)
    assert drain(queue, 100) == [frame(2, b"new"), unknown, repeat]


def test_the_queue_is_capped_in_size_and_age():
    queue = SendQueue()
    for token in range(1000):
        queue.add(frame(token), 0)
    assert len(queue) == send_queue.MOST_SUBJECTS
    assert drain(queue, send_queue.LONGEST_WAIT_MS) == []


def test_one_request_at_a_time_is_resent_and_then_given_up():
    waiting = [b"next", bytes(range(frames.MAX_FRAME))]
    requester = Requester(1, True, lambda: waiting.pop() if waiting else None)
    opening = requester.bytes_to_send(0)
    requester.acknowledge(1)
    written = [
        line for ms in range(MOST_TRIES * RESEND_MS) if (line := requester.bytes_to_send(ms))
    ]
    assert written == written[:1] * MOST_TRIES and len(written[0]) == LONGEST_REQUEST
    assert len(requester.bytes_to_send(MOST_TRIES * RESEND_MS)) == len(opening)
    assert not requester.is_open and waiting == [b"next"]


def test_after_a_resend_nothing_is_written_while_a_copy_may_be_unread():
    requester = Requester(1, True, lambda: b"frame")
    assert requester.bytes_to_send(0) == requester.bytes_to_send(RESEND_MS)
    requester.acknowledge(1)
    assert not requester.bytes_to_send(RESEND_MS + 1)
    requester.acknowledge(1)
    assert requester.bytes_to_send(RESEND_MS + 2)


def test_nothing_is_written_to_a_board_that_is_not_a_bridge_of_this_version():
    room = Room()
    joined = relay.Relay(room)
    assert joined.trouble == relay.UNPLUGGED
    joined.plug_in()
    joined.receive_bytes(b">>> \n")
    assert not joined.bytes_to_send() and not joined.trouble
    room.run(relay.ANSWER_WAIT_MS)
    assert joined.trouble == relay.SILENT
    joined.receive_bytes(banner(version=2))
    assert not joined.bytes_to_send() and joined.trouble == relay.OTHER_VERSION


def test_a_players_short_frame_is_passed_on_whole_and_a_dealers_short_copy_is_not():
    room, heard = Room(), []
    joined = relay.Relay(room)
    room.listen(lambda data, ms, rssi: heard.append(data))
    joined.plug_in()
    join = frame(1, bytes(8), frames.JOIN)
    for count, each in enumerate((frame(2), join), 1):
        joined.receive_bytes(frame_line(frames.SHORT_HEADER + each, count))
    room.run(10)
    assert heard == [join]


def test_lines_that_keep_arriving_damaged_are_blamed_on_an_editor_until_they_stop():
    room = Room()
    joined = relay.Relay(room)
    joined.plug_in()

    def hear(lines):
        for line in lines:
            joined.receive_bytes(line)
            room.run(1000)
        return joined.warning

    assert not hear([b"Hello\n"] * 8)  # no bridge at all
    assert not hear([banner()] * 15 + [b"stump\n" * 50, banner()])
    assert "MakeCode or Python editor" in hear([banner()[:9] + banner()[20:], banner()] * 5)
    assert not hear([banner()] * 15)


@pytest.mark.parametrize(
    ("laptop_deals", "laptop_key", "boards_key", "dealer_board", "words"),
    [
        (True, KEY, KEY, False, None),
        (False, KEY, KEY, True, None),
        (True, b"", b"", True, "A dealer board is already on table 1"),
        (True, KEY, OTHER_KEY, False, "built with this --key"),
        (True, b"", KEY, False, "give theirs with --key"),
        (False, b"", KEY, True, "is locked"),
        (False, KEY, b"", True, "is not locked"),
        (False, KEY, OTHER_KEY, True, "has another key"),
        (False, b"", b"", False, "No dealer board is heard"),
    ],
    ids=lambda value: value.hex()[:2] if isinstance(value, bytes) else None,
)
def test_the_host_is_told_what_keeps_the_two_airs_apart(
    laptop_deals, laptop_key, boards_key, dealer_board, words
):
    calm = replace(plan(0), key=laptop_key, loss=0, duplication=0)
    room = SplitRoom(calm, laptop_deals)
    room.cable.start(SimpleNamespace(raging=False), {"frames relayed": 0})
    if laptop_deals:
        room.add_dealer(oled=False, key=laptop_key)
    if dealer_board:
        room.add_dealer(oled=False, key=boards_key)
    real, phone = Room.add_player(room, key=boards_key), room.laptop.add_player(key=laptop_key)
    room.run(16_000)
    warning = room.cable.relay.warning
    if words:
        assert words in warning
    else:
        assert not warning
        assert {board.node.link.state[frames.SEAT_AT] for board in (real, phone)} == {1, 2}

"""Emulated V1 and V2 boards on one air."""

import pytest

from bittable.simulator.units import US
from tests.boardrig import Room

from .snippets import BOOT_MS, finish, flash

LISTENER = """
    import radio
    radio.config(%s)
    radio.on()
    while True:
        got = radio.receive_full()
        if got:
            print(got[0], got[1])
        sleep(2)
"""
SEND_ON_A = """
    import radio
    radio.config(%s)
    radio.on()
    while not button_a.is_pressed():
        sleep(1)
    for n in range(%d):
        radio.send_bytes(bytes([n]) * %d)
        sleep(8)
"""


def test_only_boards_tuned_alike_hear_a_packet():
    room = Room()
    sender = flash(room, SEND_ON_A % ("group=0", 2, 3))
    tuned = [flash(room, LISTENER % "group=0", version) for version in (1, 2)]
    settings = ["group=4", "channel=8", "address=5", "data_rate=radio.RATE_2MBIT"]
    others = [flash(room, LISTENER % setting, 1) for setting in settings]
    room.run(BOOT_MS)
    sender.press("A", 40)
    for board in tuned:
        assert board.serial == "b'\\x00\\x00\\x00' -50\nb'\\x01\\x01\\x01' -50\n"
    assert [board.serial for board in others] == [""] * 4
    assert [packet.end - packet.start for packet in room.ether.log] == [(9 + 3) * 8 * US] * 2


@pytest.mark.parametrize(("asking", "answering"), [(1, 2), (2, 1)])
def test_the_longest_packet_makes_a_round_trip(asking, answering):
    room = Room()
    setup = "import radio\nradio.config(length=251)\nradio.on()\n"
    wait = "got = None\nwhile not got: sleep(2); got = radio.receive_bytes()\n"
    flash(room, setup + wait + "radio.send_bytes(bytes(reversed(got)))", answering)
    ask = f"sleep({BOOT_MS})\nradio.send_bytes(bytes(range(251)))\n"
    asker = flash(room, setup + ask + wait + "print(len(got), got[0], got[-1])", asking)
    assert finish(room, asker) == ["251 250 0"]


def test_loss_drops_its_share_of_packets():
    room = Room(seed=5, loss=0.3)
    sender = flash(room, SEND_ON_A % ("group=1", 100, 1), 1)
    listener = flash(room, LISTENER % "group=1")
    room.run(BOOT_MS)
    sender.press("A", 700)
    heard = sum(len(packet.heard_by) for packet in room.ether.log)
    assert len(room.ether.log) == 100 and 55 <= heard <= 85
    assert len(listener.serial.splitlines()) == heard


def test_packets_that_overlap_are_both_lost():
    room = Room()
    source = "import radio\nradio.config(length=251)\nradio.on()\n"
    source += "while pin5.read_digital(): pass\nradio.send_bytes(bytes(251))"
    senders = [flash(room, source, version) for version in (1, 2)]
    listener = flash(room, LISTENER % "length=251", 1)
    room.run(BOOT_MS)
    for sender in senders:
        sender.set_pin("A", False)
    room.run(50)
    assert [packet.collided for packet in room.ether.log] == [True, True]
    assert listener.serial == ""

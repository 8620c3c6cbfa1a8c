"""Protocol version 1, pinned. Later code must pass these tests with their data unchanged."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from bittable.simulator.ether import Tuning
from bittable.simulator.headless import start_game
from bittable.simulator.room import Room
from boardkit import signs
from protocol.decode import decode
from tests.leds import number, wait_for_picture
from tests.onlooker import Onlooker

PINNED = (Path(__file__).parent / "frames-v1.jsonl").read_text(encoding="utf-8").splitlines()


def holds(new, old):
    """Later releases may add fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("pinned", [*map(json.loads, PINNED)], ids=lambda pinned: pinned["what"])
def test_frames_keep_their_meaning(pinned):
    assert holds(asdict(decode(bytes.fromhex(pinned["frame"]))), pinned["means"])


class ManualPlayer:
    """Written from docs/protocol.md alone. It sticks, or guesses 1234 and then gives up."""

    name = "manual"
    token = b"\x01\x02\x03\x04"

    def __init__(self, room):
        self._room = room
        self.signs = []
        room.ether.join(self)

    def hears(self, packet):
        return packet.tuning == Tuning(5, 0, 0x75626974, 177) and packet.data[:2] == b"\xb7\x01"

    def receive(self, packet, rssi):
        frame = packet.data
        if frame[2] == 1 and frame[12] & 1 and not self.signs:
            self._send(0x11, frame, self.token + b"uniqueid")
        elif frame[2] == 3 and frame[12:16] == self.token:
            self.signs.append(frame[22])
            if frame[16] == 1:
                self._send(0x13, frame, frame[12:21])
            elif frame[16] == 2 and frame[22] == 1:
                self._send(0x14, frame, frame[12:21] + b"1234")
            elif frame[16] == 2:
                self._send(0x15, frame, frame[12:21])

    def _send(self, kind, heard, body):
        frame = bytes((0xB7, 1, kind)) + heard[3:12] + body
        self._room.after(20, lambda: self._room.inject(frame, sender=self.name))


@pytest.mark.parametrize(("game", "state", "seen"), [("blackjack", 2, 8), ("bulls", 7, 9)])
def test_a_player_written_from_the_manual_can_play(game, state, seen):
    room = Room(1)
    air, dealer, player = Onlooker(room), room.add_dealer(), ManualPlayer(room)
    start_game(room, dealer, game, 1)
    room.run_until(lambda: air.results)
    room.run(100)
    assert air.results[1, 1].state == state and seen in player.signs and player.signs[-1] in (2, 3)


def test_a_dealer_written_from_the_manual_can_seat_a_player_and_take_its_twist():
    room = Room(1)
    player, heard = room.add_player(), []
    room.listen(lambda frame, ms, rssi: frame[2] > 16 and heard.append(frame))
    room.run(1000)
    room.inject(bytes.fromhex("b70101 dea10b007e 00000001 01 00000005 00 010101" + "00" * 9))
    room.run(10)
    token = heard[0][12:16].hex()
    assert heard[0].hex() == f"b70111dea10b007e00000001{token}{player.unique_id.hex()}"
    seat = f"{token} 01 000003 07 00 08 000f 01 00 00 00000000 00 00"
    room.after(1, lambda: room.inject(bytes.fromhex(f"b70103 dea10b007e 00000002 {seat}")))
    for picture in (signs.SEAT_ICON, number(7), number(15)):
        wait_for_picture(room, player, picture)
    player.tap("A")
    room.run(100)
    assert bytes.fromhex(f"b70112 dea10b007e 00000002 {token} 01 000003 07") in heard

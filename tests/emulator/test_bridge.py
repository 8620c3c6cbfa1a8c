"""The built bridge on the firmware, and the whole way from a key to a subscriber."""

import json
import time
from random import Random

import pytest

from bittable.simulator.units import US
from gateway.bridge.lines import Banner, FrameLine, LineReader, tune_command
from protocol import frames
from tests.emulator.snippets import both_versions
from tests.emulator.tables import FirmwareRoom
from tests.gateway.brokers import Mosquitto, Subscriber, wait_until
from tests.gateway.cable import Cable, GatewayCommand, banner, frame_line
from tests.gateway.recordings import bittable, of_type


def start_bridge(version):
    room = FirmwareRoom()
    bridge = room.flash("bridge", version=version)
    room.run_until(lambda: bridge.serial.endswith("\n"))
    assert bridge.read() == banner(table=1, count=0)
    return room, bridge


def send(room, *sent, table=1):
    for frame in sent:
        room.run(1)
        room.inject(frame, table)
    room.run(30)


def frames_from(bridge):
    return [line.frame for line in LineReader().feed(bridge.read()) if isinstance(line, FrameLine)]


@both_versions
def test_each_frame_is_a_line_and_the_bridge_never_transmits(version):
    room, bridge = start_bridge(version)
    sent = [
        b"\0",
        b"\xff" * 64,
        b"\x01\0\x01abc",
        *(bytes(range(n, n + 64)) for n in (0, 64, 128, 192)),
    ]
    room.ether.rssi = -87
    send(room, *sent)
    room.run(1100)
    output = bridge.read()
    *lines, last = LineReader().feed(output)
    assert last == Banner(1, 1)
    ends = [packet.end / US for packet in room.ether.log]
    offsets = [end - line.bridge_us for end, line in zip(ends, lines, strict=True)]
    assert max(offsets) - min(offsets) < 200
    assert output == b"".join(
        frame_line(frame, count, 1, line.bridge_us, -87)
        for count, (frame, line) in enumerate(zip(sent, lines, strict=True), 1)
    ) + banner(count=len(sent))
    assert all(packet.sender != bridge.name for packet in room.ether.log)


@both_versions
def test_it_takes_its_table_from_the_gateway_a_byte_at_a_time(version):
    room, bridge = start_bridge(version)
    for byte in b"junk" + tune_command(16):
        bridge.write(bytes((byte,)))
        room.run(10)
    room.run(30)
    assert bridge.read() == banner(table=16)
    send(room, b"at table 1")
    send(room, b"at table 16", table=16)
    assert [(line.table, line.frame) for line in LineReader().feed(bridge.read())] == [
        (16, b"at table 16")
    ]


@both_versions
def test_any_bytes_and_a_long_burst_leave_it_running(version):
    room, bridge = start_bridge(version)
    bridge.write(bytes(range(256)) + b"#table 00\n#table 17\n\x03\x04" + Random(1).randbytes(3000))
    send(room, b"during")
    room.run(400)
    send(room, b"after")
    assert "Traceback" not in bridge.serial and "count 0000" not in bridge.serial
    assert frames_from(bridge) == [b"during", b"after"]


@pytest.mark.parametrize(("version", "burst"), [(1, 80), (2, 120)], ids=["v1", "v2"])
def test_a_burst_of_the_largest_frames_waits_in_the_queue(version, burst):
    room, bridge = start_bridge(version)
    sent = [bytes((number,)) * frames.MAX_FRAME for number in range(burst)]
    send(room, *sent)
    heard = [packet.data for packet in room.ether.log if packet.heard_by]
    # The firmware is deaf while it moves a long queue up. A V1 hears 74 to 78, as the timing falls.
    assert len(heard) >= (0.9 if version == 1 else 0.95) * burst
    room.run_until(lambda: bridge.serial.endswith(f"count {len(heard):04x}\n"), 4000)
    assert frames_from(bridge) == heard
    assert bridge.heap() > 1024


def test_what_is_keyed_in_reaches_a_subscriber_and_replays_the_same(tmp_path):
    room = FirmwareRoom(seed=3)
    dealer = room.flash("dealer", oled=False)
    player, bridge = room.flash("player", version=1), room.flash("bridge")
    cable, log = Cable(tmp_path / "port"), tmp_path / "log.jsonl"

    def carry():
        cable.write(bridge.read())
        bridge.write(cable.read())
        room.after(20, carry)

    room.wait_for_phase(frames.PHASE_LOBBY)
    first_line = bridge.serial.splitlines(keepends=True)[0].encode()
    with (
        Mosquitto(tmp_path) as broker,
        Subscriber(broker.port, "bittable/v1/local/table/1/event") as subscriber,
        GatewayCommand(
            tmp_path, "--serial", cable.path, "--mqtt", broker.url, "--log", log
        ) as gateway,
    ):
        # The emulator may be far slower than life, so the gateway is not kept waiting for a banner.
        while not gateway.has_said("Topics:"):
            cable.write(first_line)
            time.sleep(0.2)
        carry()
        room.start_game(dealer, frames.BULLS, players=1)
        room.run(200)
        room.press(player, *"1234D")
        room.run_until(lambda: room.air.seats[1].play.turns == 1)
        room.hold_both(player, 1000)
        room.back_to_lobby(dealer)
        room.start_game(dealer, frames.BLACKJACK, players=1)
        room.run(500)
        room.press(player, "A")
        room.run(400)
        if room.air.seats[1].play:
            room.press(player, "B")
        room.wait_for_phase(frames.PHASE_RESULTS)
        room.run(200)
        wait_until(lambda: len(of_type(subscriber.events(), "round_ended")) == 2)
        assert gateway.stop() == 0
    cable.unplug()

    events, (race, hand) = subscriber.payloads("event"), room.air.results.values()
    [guess], moves, results = (of_type(events, kind) for kind in ("guess", "move", "result"))
    assert (guess["guess"], guess["turn"], guess["seat"]) == ("1234", 1, 1)
    assert (results[0]["secret"], results[0]["state"]) == (race.secret, "gave_up")
    stuck = hand.state == frames.STATE_STUCK
    assert [move["move"] for move in moves] == ["twist"] + ["stick"] * stuck
    assert (len(results[1]["player"]), results[1]["player_total"]) == (3, hand.player_total)
    replayed = bittable("replay", log, "--json").stdout
    assert [json.loads(line) for line in replayed.splitlines()] == events
    assert bittable("audit", log).returncode == 0

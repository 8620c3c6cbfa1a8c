"""The built bridge's answers to requests, and what either release makes of the other's bridge."""

import json
from pathlib import Path
from random import Random

from gateway.bridge.lines import tune_command
from gateway.bridge.requests import Requester, request_line
from protocol.bridge_requests import ACKNOWLEDGEMENTS, LAST_PIECE, OPEN, OPEN_MS, PIECE
from tests import boardrig, released
from tests.boardrig.firmware import build_hex
from tests.emulator.snippets import both_versions
from tests.emulator.test_bridge import frames_from, send, start_bridge

SAMPLE = json.loads((Path(__file__).parents[1] / "release/bridge-requests-1.json").read_text())
RELEASED_READER = """
import sys
from gateway.bridge.lines import LineReader

reader = LineReader()
print([getattr(line, "version", "frame") for line in reader.feed(sys.stdin.buffer.read())])
print(reader.damaged, reader.lost)
"""


def ask(room, bridge, line):
    """Returns the sequence numbers that it acknowledges."""
    bridge.write(line)
    room.run(40)
    lines = bridge.read().splitlines(keepends=True)
    return [ACKNOWLEDGEMENTS.index(line) for line in lines if line in ACKNOWLEDGEMENTS]


def sent_by(room, bridge):
    return [packet.data for packet in room.ether.log if packet.sender == bridge.name]


@both_versions
def test_it_obeys_the_pinned_requests_and_the_released_gateway_reads_all_that_it_writes(version):
    room, bridge = start_bridge(version)
    for step in SAMPLE["steps"]:
        bridge.write(bytes.fromhex(step["request"]))
        room.run(40)
        send(room, step["request"][:40].encode(), table=SAMPLE["table"])
    output = bridge.read()
    answers = [line.decode() for line in output.splitlines(keepends=True) if line.isspace()]
    assert answers == [step["answer"] for step in SAMPLE["steps"]]
    assert [frame.hex() for frame in sent_by(room, bridge)] == SAMPLE["on_air"]
    kinds, counts = released.python("-c", RELEASED_READER, stdin=output).splitlines()
    assert (kinds, counts) == (str([1] + ["frame"] * len(answers)), "0 0")


@both_versions
def test_it_sends_only_while_open_and_a_resend_is_not_sent_twice(version):
    room, bridge = start_bridge(version)
    assert ask(room, bridge, request_line(LAST_PIECE, 1, 0, b"not open")) == []
    assert ask(room, bridge, request_line(OPEN, 1, 17)) == []
    assert ask(room, bridge, request_line(OPEN, 7, 1)) == [7]
    for _ in range(2):
        assert ask(room, bridge, request_line(LAST_PIECE, 0, 0, b"once")) == [0]
    assert ask(room, bridge, request_line(LAST_PIECE, 2, 0, b"out of turn")) == []
    room.run(OPEN_MS)
    assert ask(room, bridge, request_line(LAST_PIECE, 1, 0, b"lapsed")) == []
    assert ask(room, bridge, request_line(OPEN, 1, 1) + tune_command(1)) == [1]
    assert ask(room, bridge, request_line(LAST_PIECE, 2, 0, b"a gateway has it")) == []
    assert ask(room, bridge, request_line(OPEN, 1, 1)) == [1]
    bridge.reset()
    room.run_until(lambda: "count" in bridge.serial)
    assert ask(room, bridge, request_line(LAST_PIECE, 2, 0, b"restarted")) == []
    assert sent_by(room, bridge) == [b"once"]


@both_versions
def test_a_damaged_request_is_ignored_and_the_next_whole_one_counts(version):
    room, bridge = start_bridge(version)
    line = request_line(LAST_PIECE, 2, 0, bytes(range(49)))
    assert ask(room, bridge, request_line(OPEN, 1, 1)) == [1]
    for at in range(0, len(line) - 1, 4):
        for spoilt in (b"", bytes((line[at] ^ 0x40,))):
            assert ask(room, bridge, line[:at] + spoilt + line[at + 1 :]) == []
    assert ask(room, bridge, b"#\n#\x80\n" + request_line(PIECE, 1, 0)) == [1]
    assert ask(room, bridge, line[:30]) == []
    assert ask(room, bridge, line) == [2]
    assert sent_by(room, bridge) == [bytes(range(49))]


@both_versions
def test_frames_of_every_size_go_out_whole_and_in_order(version):
    room, bridge = start_bridge(version)
    random = Random(1)
    wanted = [random.randbytes(size) for size in (*range(1, 9), *range(46, 65))]
    wanted += [wanted[-1], wanted[-1][:20], b"\3" * 64]
    waiting = list(wanted)
    requester = Requester(1, True, lambda: waiting.pop(0) if waiting else None)
    while (line := requester.bytes_to_send(room.ms)) and room.ms < 9000:
        requester.acknowledge(*ask(room, bridge, line))
    assert sent_by(room, bridge) == wanted
    assert bridge.heap() > 1024


@both_versions
def test_only_while_open_it_leaves_out_a_quick_resend(version):
    room, bridge = start_bridge(version)
    send(room, b"move", b"move")
    assert frames_from(bridge) == [b"move", b"move"]
    ask(room, bridge, request_line(OPEN, 1, 1))
    send(room, b"move", b"other", b"move")
    room.run(100)
    send(room, b"move")
    assert frames_from(bridge) == [b"move", b"other", b"move"]


@both_versions
def test_requests_and_their_stumps_do_nothing_at_the_python_prompt(version):
    room = boardrig.Room()
    board = room.add_hex(build_hex({"main.py": "pass"}, version), version=version)
    room.run_until(lambda: board.serial.endswith(">>> "))
    board.read()
    for line in (request_line(LAST_PIECE, 1, 0, bytes(range(n, n + 49))) for n in (0, 100, 207)):
        for typed in (line, line[9:]):
            board.write(typed + b"\r")
            room.run(50)
    assert set(board.serial.split()) == {">>>", "#"}

"""A bridge's packed lines, version 1. The sample must never be made again."""

import json
from pathlib import Path

from gateway.bridge.lines import LineReader
from gateway.bridge.requests import request_line
from protocol.bridge_requests import PACK

SAMPLE = json.loads(Path(__file__).with_name("packed-lines-1.json").read_text())
LINES = [bytes.fromhex(line) for line in SAMPLE["lines"]]


def test_the_request_and_the_lines_are_as_they_were():
    assert request_line(PACK, 2, 0).hex() == SAMPLE["request"]
    reader = LineReader()
    assert [line.frame.hex() for line in reader.feed(b"".join(LINES))] == SAMPLE["frames"]
    assert not reader.damaged and not reader.lost


def test_a_line_with_any_byte_changed_or_lost_never_gives_another_frame():
    for line in LINES:
        for at in range(len(line) - 1):
            for spoiled in (
                line[:at] + bytes((line[at] ^ 1,)) + line[at + 1 :],
                line[:at] + line[at + 1 :],
            ):
                assert LineReader().feed(spoiled) in ([], LineReader().feed(line))

"""Requests to a bridge, version 1. The emulator's tests hold the firmware to the same sample."""

import json
from pathlib import Path

from gateway.bridge.lines import LineReader
from gateway.bridge.requests import KEEP_OPEN_MS, Requester

SAMPLE = json.loads(Path(__file__).with_name("bridge-requests-1.json").read_text())


def test_the_same_frames_make_the_same_requests():
    waiting = [bytes.fromhex(frame) for frame in SAMPLE["frames"]]
    requester = Requester(SAMPLE["table"], True, lambda: waiting.pop(0) if waiting else None)
    reader = LineReader()
    for number, step in enumerate(SAMPLE["steps"]):
        requester.twice = step.get("twice", False)
        assert requester.bytes_to_send(number * KEEP_OPEN_MS).hex() == step["request"]
        assert reader.feed(step["answer"].encode()) == []
        requester.acknowledge(*reader.acknowledged)
    assert not waiting and not reader.damaged

"""What release 1.0's bridge and gateway wrote. These files must never be made again.

A later release may add fields, so payloads are held to what they had, not to all that they have.
"""

import json
import re
from pathlib import Path

import pytest

from gateway.bridge.lines import Banner, FrameLine, LineReader, tune_command
from gateway.live import Gateway
from gateway.log.format import frame_line
from gateway.log.reader import read_logs
from gateway.log.writer import LogWriter
from gateway.mqtt.connection import Broker
from gateway.mqtt.radio_topic import describe_frame
from gateway.view.table import watch
from tests.gateway.recordings import events_of, of_type

FILES = Path(__file__).with_name("gateway-1.0")
MANUAL = Path(__file__).parents[2] / "docs" / "mqtt.md"
LOG = list(read_logs([FILES / "radio-log.jsonl"], pytest.fail))


def pinned(name):
    return [json.loads(line) for line in (FILES / name).read_text().splitlines()]


def keeps(now, then):
    if isinstance(then, dict):
        return all(name in now and keeps(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(keeps, now, then))
    return type(now) is type(then) and now == then


def states():
    ended = (step for step in watch(LOG) if of_type(step[2], "round_ended"))
    return [view.state(heard.ms, "3fa9c1-1") for heard, view, _ in ended]


def test_the_serial_lines_still_read():
    lines = LineReader().feed((FILES / "serial.txt").read_bytes())
    assert lines == [Banner(1, 1), *(FrameLine(1, h.bridge_us, h.rssi, h.frame) for h in LOG)]
    assert tune_command(3) == b"#table 03\n"


def test_the_log_is_still_written_and_replayed_the_same():
    assert keeps([json.loads(frame_line(heard)) for heard in LOG], pinned("radio-log.jsonl")[1:])
    assert keeps(events_of(LOG), pinned("events.jsonl"))


def test_the_state_and_radio_payloads_keep_their_fields():
    assert keeps(states(), pinned("states.jsonl"))
    by_frame = {heard.frame.hex(): describe_frame(heard) for heard in reversed(LOG)}
    assert all(keeps(by_frame[then["frame"]], then) for then in pinned("radio.jsonl"))


def test_the_manual_shows_the_payloads_as_they_are(tmp_path):
    examples = re.findall(r"```json\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    event, state, radio, status = map(json.loads, examples)
    assert event.keys() == of_type(events_of(LOG), "result")[0].keys()
    assert state.keys() == states()[0].keys()
    assert state["seats"][0].keys() == states()[0]["seats"][0].keys()
    twist = LOG[0]._replace(frame=bytes.fromhex(radio["frame"]))
    assert describe_frame(twist) | {"time": 0, "bridge_us": 0} == radio | {
        "time": 0,
        "bridge_us": 0,
    }
    with LogWriter(tmp_path, 1, 0, "test") as log:
        real = Gateway(1, Broker("127.0.0.1", 1), "local", log, b"", lambda: 0, print).status()
    assert (status.keys(), status["counters"].keys()) == (real.keys(), real["counters"].keys())

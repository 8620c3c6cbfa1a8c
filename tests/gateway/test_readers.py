"""Whatever bytes the frame, serial-line and log readers are given, they do not fail or invent."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bittable.audit.run import audit_log
from gateway.bridge.lines import LONGEST_LINE, Banner, FrameLine, LineReader
from gateway.errors import UserError
from gateway.log.format import frame_line as log_line
from gateway.log.format import header_line, to_json
from gateway.log.record import LogRecord
from gateway.mqtt.radio_topic import describe_frame
from gateway.view.commentary import commentary
from gateway.view.table import watch
from tests.gateway.cable import banner, frame_line
from tests.gateway.recordings import read_piped, recorded

quick = settings(max_examples=80, derandomize=True, deadline=None, database=None)
FRAMES = [bytes(range(size)) for size in (0, 1, 30, 64)]
LINES = [frame_line(frame, count) for count, frame in enumerate(FRAMES, 1)]


def frames_in(lines):
    return [line.frame for line in lines if isinstance(line, FrameLine)]


@quick
@given(
    st.sampled_from(["blackjack", "bulls"]),
    st.lists(
        st.tuples(st.integers(0, 199), st.integers(0, 63), st.binary(max_size=4)), max_size=40
    ),
    st.binary(max_size=80),
)
def test_altered_frames_break_neither_view_nor_audit(game, edits, stray):
    log = recorded(game, 3, 2).log[:200]
    for at, offset, data in edits:
        heard = log[at % len(log)]
        frame = heard.frame[:offset] + data + heard.frame[offset + len(data) :]
        log[at % len(log)] = heard._replace(frame=frame if data else frame[:offset])
        to_json(describe_frame(log[at % len(log)]))
    log += [log[-1]._replace(frame=frame) for frame in (stray, log[0].frame[:12] + stray)]
    for heard, view, events in watch(log):
        assert all(commentary(event) for event in events)
        if events:
            to_json(view.state(heard.ms))
    assert list(audit_log(log).lines())


@quick
@given(st.lists(st.binary(max_size=400), max_size=8))
def test_arbitrary_serial_bytes_give_no_frame_and_do_not_spoil_the_next(chunks):
    reader = LineReader()
    assert not [frame for chunk in chunks for frame in frames_in(reader.feed(chunk))]
    assert frames_in(reader.feed(LINES[2])) == [FRAMES[2]]


def test_lines_may_be_split_at_any_byte():
    data = banner() + b"".join(LINES)
    for cut in range(len(data)):
        reader = LineReader()
        lines = reader.feed(data[:cut]) + reader.feed(data[cut:])
        assert lines == [Banner(1, 1), *(FrameLine(1, 1000, -50, frame) for frame in FRAMES)]
        assert reader.damaged == reader.lost == 0


@pytest.mark.parametrize(
    "spoil",
    [
        lambda line: line[30:],
        lambda line: line[:30] + b"\n",
        lambda line: line[:30],
        lambda line: line[:30] + b"\xff\xfe" + line[32:],
        lambda line: line[:30] + b"<DAPLink:Overflow>\n" + line[40:],
        lambda line: line[:30] + line[32:],
        lambda line: line[:20] + line[22:24] + line[20:22] + line[24:],
        lambda line: b"MicroPython v1.18 on 2023-10-30; micro:bit v2.1.2 with nRF52833\r\n>>> ",
    ],
    ids=["tail", "head", "stump", "not-utf8", "overflow", "byte-lost", "swapped", "boot-banner"],
)
def test_a_damaged_line_is_counted_and_never_decoded(spoil):
    reader = LineReader()
    lines = reader.feed(LINES[1] + spoil(LINES[2]) + LINES[3])
    assert frames_in(lines) == [FRAMES[1], FRAMES[3]]
    assert reader.damaged >= 1
    assert reader.lost == 1


def test_no_single_changed_character_passes_the_check():
    line = LINES[2]
    for at in range(len(line) - 1):
        for other in set(b"0123456789abcdef ") - {line[at]}:
            assert not LineReader().feed(line[:at] + bytes((other,)) + line[at + 1 :])


def test_the_counter_shows_loss_but_not_a_wrap_or_a_restart():
    reader = LineReader()
    reader.feed(frame_line(b"", 0xFFFF) + frame_line(b"", 0) + frame_line(b"", 1))
    reader.feed(frame_line(b"", 0xF000) + banner(count=0) + frame_line(b"", 1))
    assert reader.lost == 0
    reader.feed(banner(count=4))
    assert reader.lost == 3


def test_an_endless_serial_line_is_refused_at_the_limit():
    reader = LineReader()
    assert not reader.feed(b"F " + b"0" * LONGEST_LINE)
    assert reader.damaged == 1
    for _ in range(1000):
        assert not reader.feed(b"0" * 1000)
    assert len(reader._start) == LONGEST_LINE
    assert frames_in(reader.feed(b"\n" + LINES[2])) == [FRAMES[2]]
    assert reader.damaged == 1


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("09afT:-Z é", max_size=30),
    st.lists,
    max_leaves=3,
)
GOOD = LogRecord(1_700_000_000_123, 2, b"\xb7\x01", -61)


@quick
@given(st.binary(max_size=300), st.sampled_from([b"", b"\x1f\x8b", b"\xff\xfe", b"\0", b"{"]))
def test_arbitrary_bytes_are_refused_as_a_log(data, start):
    with pytest.raises(UserError, match="^standard input is"):
        read_piped(start + data, print)


@quick
@given(st.binary(max_size=300), st.sampled_from(["time", "table", "rssi", "frame"]), JSON_VALUES)
def test_arbitrary_bytes_in_a_log_spoil_only_their_own_lines(data, name, value):
    odd = {"time": "2023-11-14T22:13:20Z", "table": 1, "rssi": 0, "frame": "", name: value}
    text = header_line(0, "test") + to_json(odd) + "\n"
    whole = text.encode() + data + b"\n" + log_line(GOOD).encode()
    assert read_piped(whole, lambda message: None)[-1] == GOOD
    with suppress(UserError):
        read_piped(gzip.compress(whole)[:30] + data, lambda message: None)

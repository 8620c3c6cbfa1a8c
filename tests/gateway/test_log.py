"""The radio log and the key file, on disk."""

import codecs
import gzip
import json
import textwrap
import tracemalloc
from datetime import datetime, timedelta
from random import Random

import pytest

from bittable.simulator.report import START_MS
from gateway.errors import UserError
from gateway.keyfile import key_line, read_key
from gateway.log.blocks import parse_usual_block
from gateway.log.format import frame_line, parse_usual_line
from gateway.log.reader import read_logs
from gateway.log.record import Clock, LogRecord, iso_time
from gateway.log.writer import LogWriter
from tests.gateway.recordings import KEY, events_of, recorded, write_log

LOG = [
    LogRecord(1_700_000_000_000 + 7 * at, 3, bytes(range(at)), -40 - at, at or None, forged=at == 5)
    for at in range(65)
]

SAVED_AGAIN = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-bare": lambda text: text.encode("utf-16-le"),
    "no-last-newline": lambda text: text.rstrip().encode(),
    "blank-lines": lambda text: ("\n" + text.replace("\n", " \t\n\n")).encode(),
    "indented": lambda text: textwrap.indent(text, "  ").encode(),
    "ctrl-z": lambda text: text.encode() + b"\x1a",
    "upper-case": lambda text: text.replace("0a0b0c", "0A0B0C").encode(),
}
LOG_SAVED_AGAIN = SAVED_AGAIN | {
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
    "wrapped": lambda text: "\r\n".join(
        textwrap.fill(line, 72) for line in text.splitlines()
    ).encode(),
    "pretty": lambda text: "\n".join(
        json.dumps(json.loads(line), indent=2, sort_keys=True) for line in text.splitlines()
    ).encode(),
}


@pytest.fixture
def path(tmp_path):
    return write_log(tmp_path / "log.jsonl", LOG)


def read(*paths):
    reports = []
    return list(read_logs(paths, reports.append)), reports


def test_what_is_written_is_read_back(path):
    assert read(path) == (LOG, [])


@pytest.mark.parametrize("how", LOG_SAVED_AGAIN)
def test_a_log_that_was_saved_again_reads_the_same(path, how):
    path.write_bytes(LOG_SAVED_AGAIN[how](path.read_text()))
    assert read(path) == (LOG, [])


def test_an_older_log_is_never_overwritten(path):
    before = path.read_bytes()
    with LogWriter(path, 1, 0, "test") as writer:
        writer.write(LOG[0])
    assert path.read_bytes() == before
    assert [path.name for path in writer.paths] == ["log_002.jsonl"]


def test_dated_files_start_afresh_at_a_size_and_are_read_as_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with LogWriter(None, 3, LOG[0].ms, "test", largest=1000) as writer:
        start = writer.position
        for heard in LOG:
            writer.write(heard)
        assert [record for _, record in writer.records_from(start)] == LOG
    assert writer.paths[0].as_posix() == "radio-logs/2023-11-14T221320Z-table3.jsonl"
    assert len(writer.paths) > 10
    assert all(path.stat().st_size <= 1000 for path in writer.paths)
    assert read(tmp_path / "radio-logs") == (LOG, [])
    assert read(writer.paths[1])[0]


def test_a_log_that_cannot_be_started_names_the_cure(path):
    with pytest.raises(UserError, match="cannot start the radio log .*--log"):
        LogWriter(path / "inside-a-file.jsonl", 1, 0, "test")


def test_a_log_cut_at_any_byte_loses_only_its_last_line(path):
    whole = path.read_bytes()
    for size in range(len(whole) - 450, len(whole) - 1, 3):
        path.write_bytes(whole[:size])
        frames, reports = read(path)
        assert frames == LOG[: whole[:size].count(b"}") - 1]
        torn = f"{path}: line {len(frames) + 2} skipped: it is torn or damaged"
        assert reports == ([] if whole[:size].rstrip().endswith(b"}") else [torn])


def test_damaged_lines_are_reported_by_number_and_skipped(path):
    lines = path.read_text().splitlines()
    lines[3] = lines[3][:40]
    lines[4] = lines[4].replace('"table":3', '"table":17')
    lines[8] = lines[8].replace('"frame":"00', '"frame":"zz')
    lines[9] = lines[9].replace("2023-11", "2023-13")
    path.write_text("\n".join([*lines, '{"type":"from a later release"}']))
    frames, reports = read(path)
    assert frames == [heard for at, heard in enumerate(LOG, 1) if at not in (3, 4, 8, 9)]
    assert [report.split(": line ")[1].split()[0] for report in reports] == ["4", "5", "9", "10"]


def test_a_torn_gzip_file_gives_what_it_has(tmp_path):
    log = recorded().log
    path = write_log(tmp_path / "log.jsonl", log)
    path.write_bytes(gzip.compress(path.read_bytes())[:-300])
    frames, reports = read(path)
    assert len(log) > len(frames) > len(log) * 0.8
    assert frames == log[: len(frames)]
    assert "cut short" in reports[-1]


def test_an_endless_line_is_refused_at_a_stated_limit_in_little_memory(path):
    head, rest = path.read_text().split("\n", 1)
    path.write_text(f'{head}\n{{"frame":"{"0" * 10_000_000}\n{rest}')
    tracemalloc.start()
    result = read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result == (LOG, [f"{path}: line 2 skipped: it is longer than 4096 characters"])
    assert peak < 500_000


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "is not a radio log: it is empty"),
        (b"hello\n", "is not a radio log: it has no bittable-radio-log header"),
        (b"x" * 5000, "is not a radio log"),
        (b'{"format":"bittable-radio-log","version":2}\n', "is a version 2 radio log"),
        (b'{"format":"asciicast","version":1}\n', "its format is 'asciicast'"),
        (b'{"type":"joined"}\n', "a list of events"),
        (b"session,round,game\r\n", "a table of results"),
        (b"PK\x03\x04\x14\0", "a zip file"),
        (b"\x1f\x8b\x08junk", "is a damaged gzip file"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_name(path, content, complaint):
    path.write_bytes(content)
    with pytest.raises(UserError, match=f"log.jsonl .*{complaint}"):
        read(path)


def test_logs_that_overlap_in_time_are_not_mixed(tmp_path):
    """One seed gives one boot id, so these two look like a single dealer."""
    first, second = recorded().log, recorded("bulls", 3, 2).log
    frames, _ = read(write_log(tmp_path / "a", first), write_log(tmp_path / "b", second))
    assert events_of(frames) == events_of(first) + events_of(second)


def test_the_clock_follows_the_computer_forwards_but_not_backwards(monkeypatch):
    wall = [1000.0]
    monkeypatch.setattr("time.time", lambda: wall[0])
    monkeypatch.setattr("time.monotonic", lambda: 5.0)
    clock, readings = Clock(), []
    for wall[0] in (1000.0, 400.0, 3000.0):
        readings.append(clock())
    assert readings == [1_000_000, 1_000_000, 3_000_000]


@pytest.mark.parametrize("how", SAVED_AGAIN)
def test_a_key_file_that_was_saved_again_reads_the_same(tmp_path, how):
    (tmp_path / "key").write_bytes(SAVED_AGAIN[how](key_line(KEY)))
    assert read_key(tmp_path / "key") == KEY


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (KEY.hex(), "not a key file"),
        (key_line(KEY)[:-2], "damaged"),
        (key_line(KEY).replace("v1", "v2"), "version 2"),
        (key_line(KEY) + key_line(KEY[::-1]), "more than one"),
    ],
)
def test_a_bad_key_file_is_refused_without_quoting_it(tmp_path, text, complaint):
    (tmp_path / "key").write_text(text)
    with pytest.raises(UserError, match=complaint) as caught:
        read_key(tmp_path / "key")
    assert KEY.hex()[:8] not in str(caught.value)


def test_a_time_is_written_and_read_back_to_the_millisecond():
    random = Random(1)
    times = [START_MS + random.randrange(10**12) for _ in range(500)]
    records = [
        LogRecord(ms, 16, b"\xb7", -128) for ms in (*times, *range(START_MS, START_MS + 1001))
    ]
    for record in records:
        moment = datetime(1970, 1, 1) + timedelta(milliseconds=record.ms)
        assert iso_time(record.ms) == moment.isoformat(timespec="milliseconds") + "Z"
    lines = list(map(frame_line, records))
    assert list(map(parse_usual_line, lines)) == records
    assert parse_usual_block("".join(lines).rstrip()) == records

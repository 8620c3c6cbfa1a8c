"""The lines of a radio log, version 1. docs/formats.md explains them."""

import json
import re
from datetime import datetime
from functools import lru_cache

from gateway.log.record import LogRecord, iso_time, ms_of
from gateway.words import LOCAL_SITE, Json
from protocol.frames import TABLES

FORMAT = "bittable-radio-log"
VERSION = 1
LONGEST_LINE = 4096
LONGEST_FRAME = 251  # the most that a micro:bit's radio can carry
FRAME_LINE_START = b'{"time"'
_LAST_MS = 32_503_680_000_000  # the year 3000, the last that every system can print

# What `frame_line` usually writes. Matching it is three times as quick as parsing JSON.
USUAL_LINE = (
    r'\{"time":"(2[^"]{18})\.(\d{3})Z","table":([1-9]|1[0-6]),"rssi":(-?\d{1,3})'
    r',(?:"bridge_us":(\d{1,10}),|)"frame":"([^"]{0,128})"\}'
)
_USUAL_LINE = re.compile(USUAL_LINE + r"\n?", re.ASCII)


def to_json(value: object) -> str:
    return _ENCODER.encode(value)


_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def header_line(ms: int, source: str, more: Json | None = None) -> str:
    header = {"format": FORMAT, "version": VERSION, "started": iso_time(ms), "source": source}
    return to_json(header | (more or {})) + "\n"


def site_in(header: Json) -> str:
    """Only a journal's header gives one, as the first part of its name."""
    found = re.match(r"([\w-]{1,32})\.", str(header.get("journal")), re.ASCII)
    return found[1] if found else LOCAL_SITE


def frame_record(heard: LogRecord) -> Json:
    record: Json = {"time": iso_time(heard.ms), "table": heard.table, "rssi": heard.rssi}
    if heard.bridge_us is not None:
        record["bridge_us"] = heard.bridge_us
    record["frame"] = heard.frame.hex()
    if heard.forged:
        record["forged"] = True
    if heard.left_out:
        record["left_out"] = heard.left_out
    return record


def frame_line(heard: LogRecord) -> str:
    return to_json(frame_record(heard)) + "\n"


@lru_cache(maxsize=4)  # some forty frames share each
def parse_second(second: str) -> int:
    """A usual line's time, without its fraction and its Z, as ms since 1970."""
    return ms_of(f"{second}.000Z")


def parse_usual_line(line: str) -> LogRecord | None:
    """None if it is anything but a frame, spelt as we spell it."""
    match = _USUAL_LINE.fullmatch(line)
    if not match:
        return None
    second, fraction, table, rssi, micros, frame = match.groups()
    try:
        ms = parse_second(second) + int(fraction)
        return LogRecord(
            ms, int(table), bytes.fromhex(frame), int(rssi), int(micros) if micros else None
        )
    except ValueError:
        return None


def parse_record(text: str) -> LogRecord | Json:
    """A frame, or a record of another kind. Raises ValueError, saying what is wrong."""
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("it is torn or damaged") from None
    if not isinstance(record, dict):
        raise ValueError("it is not a record")
    if "frame" not in record and ("format" in record or "type" in record):
        return record
    try:
        moment = datetime.fromisoformat(record["time"])
        ms = round(moment.timestamp() * 1000) if moment.tzinfo else -1
        table, rssi, micros = record["table"], record["rssi"], record.get("bridge_us")
        frame = bytes.fromhex(record["frame"])
    except KeyError as error:
        raise ValueError(f"it has no {error}") from None
    except (TypeError, ValueError, OverflowError):
        raise ValueError("its time or its frame is damaged") from None
    numbers = type(table) is type(rssi) is int and (micros is None or type(micros) is int)
    if not (
        numbers and 0 <= ms < _LAST_MS and 1 <= table <= TABLES and len(frame) <= LONGEST_FRAME
    ):
        raise ValueError("a value in it is out of range")
    forged, left_out = record.get("forged") is True, record.get("left_out")
    left_out = max(left_out, 0) if type(left_out) is int else 0
    return LogRecord(ms, table, frame, rssi, micros, forged, left_out=left_out)

"""The payload of the `radio` topic: a frame as it was logged, and what it says."""

from dataclasses import fields, is_dataclass

from gateway.log.format import frame_record
from gateway.log.record import LogRecord
from gateway.words import KINDS, UNKNOWN, Json
from protocol.decode import FrameError, decode


def describe_frame(heard: LogRecord) -> Json:
    try:
        body = _fields(decode(heard.frame))
    except FrameError as error:
        return frame_record(heard) | {"decoded": None, "error": str(error)}
    header = body.pop("header")
    header["kind"] = KINDS.get(header["kind"], UNKNOWN)
    return frame_record(heard) | {"decoded": header | body}


def _fields(message: object) -> Json:
    assert is_dataclass(message)
    return {field.name: _plain(getattr(message, field.name)) for field in fields(message)}


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return _fields(value) if is_dataclass(value) else value

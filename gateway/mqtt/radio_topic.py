"""The payload of the `radio` topic: a frame as it was logged, and what it says."""

from dataclasses import asdict

from gateway.log.format import frame_record
from gateway.log.record import LogRecord
from gateway.words import KINDS, UNKNOWN, Json
from protocol.decode import FrameError, decode


def describe_frame(heard: LogRecord) -> Json:
    try:
        body = asdict(decode(heard.frame))
    except FrameError as error:
        return frame_record(heard) | {"decoded": None, "error": str(error)}
    header = body.pop("header")
    header["kind"] = KINDS.get(header["kind"], UNKNOWN)
    return frame_record(heard) | {"decoded": header | body}

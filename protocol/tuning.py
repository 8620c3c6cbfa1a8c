"""Where on the air each table is."""

from typing import TYPE_CHECKING, Protocol

from protocol.frames import MAX_FRAME

_CHANNEL_STEP = 5  # 2405 to 2480 MHz, which avoids the micro:bit's default channel, 7
_GROUP_BASE = 176

if TYPE_CHECKING:

    class Radio(Protocol):
        """The part of the firmware's `radio` module that the nodes use."""

        def config(self, *, length: int, queue: int, channel: int, group: int) -> None: ...

        def receive_bytes(self) -> bytes | None: ...

        def send_bytes(self, frame: bytes, /) -> None: ...


def tune(radio: "Radio", table: int, queue: int) -> None:
    """Listen and send at `table`, with room for `queue` frames of the largest size."""
    radio.config(
        length=MAX_FRAME, queue=queue, channel=_CHANNEL_STEP * table, group=_GROUP_BASE + table
    )

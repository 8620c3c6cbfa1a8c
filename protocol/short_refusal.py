"""All that a locked dealer board speaks of the short form. It has no heap to spare for more."""

from typing import TYPE_CHECKING

from protocol.frames import SHORT_REFUSAL, SHORT_START

if TYPE_CHECKING:
    from protocol.tuning import Radio


class RefusingRadio:
    """Answers each call, so that a MakeCode player can say why it has no seat."""

    def __init__(self, radio: "Radio") -> None:
        self.config = radio.config
        self.send_bytes = radio.send_bytes
        self._receive = radio.receive_bytes

    def receive_bytes(self) -> bytes | None:
        frame = self._receive()
        if frame == SHORT_START:
            self.send_bytes(SHORT_REFUSAL)
        return frame

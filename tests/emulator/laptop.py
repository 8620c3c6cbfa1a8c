"""A laptop whose virtual room is joined to a firmware room by a bridge, on the emulator's time."""

from bittable.simulator.relay import TICK_MS, Relay
from bittable.simulator.room import Room

USB_POLL_MS = 1


class Laptop:
    """It does what `bittable play --bridge` does with the port. `advance(ms)` runs its room."""

    def __init__(self, real, bridge, key=b"", relay=None, advance=None):
        self.real, self.bridge = real, bridge
        if not relay:
            self.room = Room(seed=99)
        self.relay = relay or Relay(self.room, key=key)
        self.written, self.read = [], b""
        self.spoil = lambda data: data  # in both directions
        self._advance = advance or self.room.run
        self._served_ms = real.ms
        self.relay.plug_in()
        self._poll()

    def unplug(self):
        self.bridge.power_off()
        self.bridge.read()
        self.relay.unplug()

    def plug_in(self):
        self.bridge.power_on()
        self.relay.plug_in()

    def _poll(self):
        self.real.after(USB_POLL_MS, self._poll)
        data, passed = self.bridge.read(), self.real.ms - self._served_ms
        if data or passed >= TICK_MS:
            self._served_ms = self.real.ms
            self._advance(passed)
            self.read += data
            self.relay.receive_bytes(self.spoil(data))
            if line := self.relay.bytes_to_send():
                self.written.append(line)
                self.bridge.write(self.spoil(line))

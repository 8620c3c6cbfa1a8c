"""A folder that behaves as a micro:bit's USB drive does."""

import shutil
import threading
from itertools import count

V1, V2 = "9901", "9904"
_serials = count(1)


class InterfaceChip:
    """When a whole hex file has arrived, the drive vanishes, and returns without it."""

    def __init__(self, path, board_id=V2, *, failure=None, returns_at=None, maintenance=False):
        self.path, self.failure, self.maintenance = path, failure, maintenance
        self.board_id = board_id  # None for the oldest firmware, which gives no id
        self.received = []  # (name, contents)
        self._serial = f"{next(_serials):040x}"
        self._returns_at = returns_at
        self._remounts = 0
        self._unplugged = threading.Event()
        self._thread = None

    def mount(self, fail_text=None):
        staging = self.path.with_name(f".{self._serial}")
        staging.mkdir()
        (staging / "DETAILS.TXT").write_bytes(self._details().replace("\n", "\r\n").encode())
        (staging / "MICROBIT.HTM").write_text("<!doctype html>")
        if fail_text:
            (staging / "FAIL.TXT").write_text(fail_text)
        staging.rename(self.path)
        return self

    def unmount(self):
        gone = self.path.rename(self.path.with_name(f".gone{self._serial}"))
        shutil.rmtree(gone)

    def remount(self):
        self._remounts += 1
        self.path = self._returns_at or self.path
        self.mount(self.failure and f"error: {self.failure}\r\ntype: transient, user\r\n")

    def plug_in(self):
        """Mount, and from now on vanish and return by itself."""
        self._remounts = 0
        self.mount()
        self._unplugged.clear()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        return self

    def unplug(self):
        self._unplugged.set()
        self._thread.join()
        if self.path.exists():
            self.unmount()

    def _serve(self):
        while not self._unplugged.wait(0.02):
            for file in self.path.glob("*.hex"):
                contents = file.read_bytes()
                if contents.rstrip().endswith(b":00000001FF"):
                    self.received.append((file.name, contents))
                    self.unmount()
                    if not self._unplugged.wait(0.5):
                        self.remount()

    def _details(self):
        if self.board_id is None:
            return "Version: 0234\nBuild:   Oct 12 2015 14:56:22\n"
        prefix = "00000000" if self.maintenance else f"{self.board_id}3602"
        return (
            "# DAPLink Firmware - see https://daplink.io\n"
            f"Unique ID: {prefix}{self._serial}\n"
            f"Daplink Mode: {'Bootloader' if self.maintenance else 'Interface'}\n"
            "Interface Version: 0257\n"
            f"Remount count: {self._remounts}\n"
        )

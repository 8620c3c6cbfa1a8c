"""QEMU's micro:bit V1, which has no radio, as an independent check of our emulator."""

import subprocess
import time

from tests import needs
from tests.emulator.snippets import printed

_OPTIONS = "-M microbit -device loader,file=v1.hex -display none -serial file:serial.txt"
_TIMEOUT_S = 30


def output_on_qemu(hex_text, folder):
    """Run until the program ends; return the lines that it printed."""
    command = [needs.program("qemu-system-arm"), *_OPTIONS.split(), "-monitor", "none"]
    (folder / "v1.hex").write_text(hex_text)
    serial = folder / "serial.txt"
    serial.touch()
    with subprocess.Popen(command, cwd=folder) as process:
        deadline = time.monotonic() + _TIMEOUT_S
        while ">>> " not in serial.read_text() and time.monotonic() < deadline:
            time.sleep(0.05)
        process.kill()
    return printed(serial.read_text().strip("\0"))

"""Checks what is plugged in: the drives, the serial ports, and which boards are bridges."""

from collections.abc import Iterator, Sequence

from bittable.kit.drives import Drive
from bittable.kit.flash import refusal
from gateway.bridge.ports import Bridge, try_bridges
from gateway.errors import UserError

from . import Finding, fix, note, ok
from .air import check_air


def check_drives(drives: Sequence[Drive]) -> Iterator[Finding]:
    for drive in drives:
        if problem := refusal(drive, "bridge"):
            yield fix("drive", f"{drive} is {problem}.")
        elif drive.failure:
            cause = f"{drive} did not take its last program: {drive.failure}."
            yield fix("drive", f"{cause} Flash it again.")
        else:
            yield ok("drive", f"{drive} can be flashed.")


def check_ports(
    names: Sequence[str], drives: Sequence[Drive], table: int, key: bytes
) -> Iterator[Finding]:
    if not names:
        yield fix("port", _why_no_port(drives))
        return
    found = try_bridges(names)
    bridges = [bridge for bridge in found if isinstance(bridge, Bridge)]
    try:
        for error in found:
            if isinstance(error, UserError):
                # Beside a working bridge, it may be a dealer or player that only draws power.
                yield (note if bridges else fix)("port", str(error))
        if len(bridges) > 1:
            yield note("bridge", "there is more than one. Give each gateway its own with --serial.")
        for bridge in bridges:
            yield ok("port", f"{bridge.name} is free, and you may open it.")
            yield ok("bridge", f"{bridge.name} runs the bridge program.")
            yield from check_air(bridge, table, key)
    finally:
        for bridge in bridges:
            bridge.port.close()


def _why_no_port(drives: Sequence[Drive]) -> str:
    if any(not drive.maintenance for drive in drives):
        return (
            "a micro:bit has a drive but no serial port. Unplug it and plug it in again; in a "
            "virtual machine or on a Chromebook, share the USB device with Linux."
        )
    return (
        "no micro:bit's serial port was found. Plug the bridge in with a cable that carries data "
        "(some only charge), or name its port with --serial."
    )

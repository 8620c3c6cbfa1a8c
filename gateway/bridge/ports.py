"""Finding and opening the serial port of a bridge."""

import errno
import os
import re
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import NamedTuple

import serial
from serial.tools import list_ports

from gateway.bridge.lines import LINE_VERSION, Banner, LineReader
from gateway.bridge.sharing import PortShared, other_programs, sharing_message
from gateway.errors import UserError

MICROBIT_USB_ID = (0x0D28, 0x0204)
BAUD = 115200
READ_TIMEOUT_S = 0.1
BANNER_WAIT_S = 4.0  # a bridge announces itself every second, once it has started
_LISTINGS = 3

if sys.platform == "win32":
    PORT_ERRORS: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    PORT_ERRORS = (OSError, termios.error)


class NotPluggedIn(UserError):
    pass


class PortBusy(UserError):
    """Another program has it, which may be the gateway of another table."""


class Bridge(NamedTuple):
    name: str
    port: serial.Serial
    reader: LineReader
    unread: bytes
    """What it sent while it was being identified."""


def microbit_ports() -> list[str]:
    """The ports of every micro:bit that is plugged in, whatever it runs."""
    for _ in range(_LISTINGS):
        # pyserial fails in one of these ways if any device is unplugged while it is listing.
        with suppress(OSError, TypeError, ValueError):
            found = list_ports.comports()
            return sorted(port.device for port in found if (port.vid, port.pid) == MICROBIT_USB_ID)
    return []


def open_port(name: str) -> serial.Serial:
    """A device or a pyserial URL, for this program alone."""
    write_timeout = None if name.lower().startswith("rfc2217:") else 1  # it has its socket's
    try:
        return serial.serial_for_url(
            name, BAUD, timeout=READ_TIMEOUT_S, write_timeout=write_timeout, exclusive=True
        )
    except (
        *PORT_ERRORS,
        ValueError,
        TypeError,
        NotImplementedError,
        ImportError,
        re.error,
    ) as error:
        raise _explain(name, error) from None


def _explain(name: str, error: BaseException) -> UserError:
    code = getattr(error, "errno", None)
    # Windows says "access is denied" of a port that is in use, and gives no errno.
    if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return PortBusy(
            f"{name} is busy. Close the program that has it: a serial monitor, Mu or Thonny, "
            "a bittable tab, or another gateway."
        )
    if code in (errno.EACCES, errno.EPERM):
        return UserError(
            f"no permission to open {name}. On Linux, run `sudo usermod -aG dialout $USER` "
            "(the group is uucp on Arch), then log out and in."
        )
    if code == errno.ENOENT or "FileNotFoundError" in str(error):
        return NotPluggedIn(
            f"there is no serial port {name}. Plug the bridge in, or leave out --serial "
            "to have it found."
        )
    if code == errno.EISDIR or isinstance(error.__context__, PORT_ERRORS[1:]):  # from termios
        return UserError(
            f"{name} is not a serial port. Name one such as /dev/ttyACM0 or COM3, "
            "or leave out --serial to have it found."
        )
    return UserError(f"cannot open {name}: {os.strerror(code) if code else error}")


def open_bridge(name: str) -> Bridge:
    """Listen until the board shows that it is a bridge. Nothing is sent to it."""
    with ExitStack() as unless_bridge:
        port = unless_bridge.enter_context(open_port(name))
        reader, unread, is_shared = LineReader(), b"", False
        deadline = time.monotonic() + BANNER_WAIT_S
        while time.monotonic() < deadline:
            try:
                data = read_some(port)
            except PortShared:
                data, is_shared = b"", True
            except PORT_ERRORS:
                raise UserError(f"{name} was unplugged") from None
            unread = (unread + data)[-65536:]
            for line in reader.feed(data):
                if isinstance(line, Banner) and line.version != LINE_VERSION:
                    raise UserError(
                        f"the bridge on {name} is version {line.version}, and this gateway "
                        f"reads version {LINE_VERSION}. Run `bittable flash bridge`."
                    )
                unless_bridge.pop_all()
                return Bridge(name, port, LineReader(), unread)
    if is_shared:
        raise PortBusy(sharing_message(name))
    doubt = f" Or {sharing_message(name, False)}" if not unread and other_programs(name) else ""
    raise UserError(
        f"the board on {name} is not running the bridge program. Run `bittable flash bridge`, "
        f"or copy bridge.hex to it.{doubt}"
    )


def read_some(port: serial.Serial) -> bytes:
    """Whatever has come, as soon as anything has."""
    try:
        data = port.read(1)
        while data and len(data) < 4096 and (waiting := port.in_waiting):
            data += port.read(waiting)
    except serial.SerialException as error:
        # pyserial says this of an unplugged port too, but then `in_waiting` fails.
        if "multiple access" in str(error) and port.in_waiting >= 0:
            raise PortShared from None
        raise
    return data


def _try_bridge(name: str) -> Bridge | UserError:
    try:
        return open_bridge(name)
    except UserError as error:
        return error


def try_bridges(names: Sequence[str]) -> list[Bridge | UserError]:
    """All at once, since each board that is no bridge takes seconds to rule out."""
    with ThreadPoolExecutor(len(names) or 1) as pool:
        return list(pool.map(_try_bridge, names))


def find_bridge() -> Bridge:
    """The one free bridge among the micro:bits that are plugged in."""
    names = microbit_ports()
    if not names:
        raise NotPluggedIn(
            "no micro:bit is plugged in. Connect the bridge with a USB cable that carries data, "
            "or name its port with --serial. To play without boards, run `bittable play`."
        )
    found = try_bridges(names)
    bridges = [bridge for bridge in found if isinstance(bridge, Bridge)]
    if len(bridges) == 1:
        return bridges[0]
    for bridge in bridges:
        bridge.port.close()
    if bridges:
        listed = " and ".join(bridge.name for bridge in bridges)
        raise UserError(f"there are bridges on {listed}. Choose one with --serial.")
    raise UserError("\n".join(map(str, found)))

"""Serves a relay from a serial port, and finds the bridge again when it has been unplugged."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from bittable.simulator.relay import SILENT, TICK_MS, Relay
from gateway.bridge.ports import PORT_ERRORS, Bridge, read_some
from gateway.bridge.reader import attach, reattach
from gateway.errors import UserError


def attach_relay(name: str | None) -> Bridge:
    """As a gateway finds its bridge, but a refusal names the options of `play`."""
    try:
        return attach(name)
    except UserError as error:
        raise UserError(_for_play(str(error))) from None


def _for_play(message: str) -> str:
    message = message.replace("leave out --serial", "use --bridge auto")
    return message.replace("--serial", "--bridge").replace("run `bittable play`", "leave it out")


async def serve_relay(
    relay: Relay,
    bridge: Bridge,
    name: str | None,
    catch_up: Callable[[], None],
    notify: Callable[[str], None],
) -> NoReturn:
    """`name` is the port that was asked for, if one was. `catch_up` runs the room until now."""
    while True:
        relay.plug_in()
        try:
            with suppress(*PORT_ERRORS):
                await _pump(relay, bridge, catch_up)
        finally:
            with suppress(*PORT_ERRORS):
                bridge.port.close()
        relay.unplug()
        bridge = await reattach(name, lambda message: notify(_for_play(message)))


async def _pump(relay: Relay, bridge: Bridge, catch_up: Callable[[], None]) -> None:
    """Until the port fails, or the bridge falls silent: a sleeping laptop can leave it so."""
    relay.receive_bytes(bridge.unread)
    reading = asyncio.create_task(asyncio.to_thread(read_some, bridge.port))
    try:
        while relay.trouble != SILENT:
            await asyncio.wait([reading], timeout=TICK_MS / 1000)
            catch_up()
            if reading.done():
                relay.receive_bytes(reading.result())
                reading = asyncio.create_task(asyncio.to_thread(read_some, bridge.port))
            if line := relay.bytes_to_send():
                bridge.port.write(line)  # too short to fill any buffer, so it does not block
    finally:
        with suppress(*PORT_ERRORS):
            await reading  # the port must not close under its thread

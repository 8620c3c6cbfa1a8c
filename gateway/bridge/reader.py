"""Feeds a gateway from its bridge, and finds the bridge again when it has been unplugged."""

import asyncio
import time
from contextlib import suppress

from gateway.bridge.damage import WARNING, Damage
from gateway.bridge.lines import LINE_VERSION, Banner, FrameLine, tune_command
from gateway.bridge.ports import (
    PORT_ERRORS,
    Bridge,
    NotPluggedIn,
    find_bridge,
    open_bridge,
    read_some,
)
from gateway.bridge.sharing import PortShared, other_programs, sharing_message
from gateway.errors import UserError
from gateway.live import Gateway
from gateway.words import Report

SILENCE_S = 10  # a bridge writes at least once a second
RETRY_S = 0.5
RETUNE_S = 0.5
LOOK_EVERY_S = 10  # for another program on the port, while frames go missing


def attach(name: str | None) -> Bridge:
    return open_bridge(name) if name else find_bridge()


async def follow_bridge(gateway: Gateway, bridge: Bridge, name: str | None, notify: Report) -> None:
    """For ever. `name` is the port that was asked for, if one was."""
    while True:
        try:
            trouble = await _pump(gateway, bridge, notify)
        finally:
            with suppress(*PORT_ERRORS):
                bridge.port.close()
        gateway.core.bridge_connected = False
        notify(f"The bridge on {bridge.name} {trouble}. Waiting for it to come back.")
        bridge = await reattach(name, notify)
        gateway.core.bridge_connected = True
        notify(f"The bridge is back, on {bridge.name}.")


async def _pump(gateway: Gateway, bridge: Bridge, notify: Report) -> str:
    """Until the bridge is lost; returns how."""
    reader, data = bridge.reader, bridge.unread
    heard_at, tuned_at = time.monotonic(), -RETUNE_S
    sharing, damage = _SharingWatch(bridge.name, notify), Damage()
    while True:
        damaged, lost, astray = reader.damaged, reader.lost, False
        now = time.monotonic()
        for line in reader.feed(data):
            if isinstance(line, Banner) and line.version != LINE_VERSION:
                return "has another version now"
            heard_at = now
            astray = line.table != gateway.table
            if isinstance(line, FrameLine) and not astray and (frame := line.heard()) is not None:
                gateway.receive_frame(frame, line.rssi, line.bridge_us)
        gateway.core.counts["lines_damaged"] += reader.damaged - damaged
        gateway.core.counts["lines_lost"] += reader.lost - lost
        if reader.lost > lost:
            await sharing.look()
        damage.note(reader, 1000 * now)
        if damage.is_going_on(1000 * now):
            sharing.tell_of_damage()
        if now > heard_at + SILENCE_S:
            await sharing.look()
            return "has stopped"
        try:
            if astray and now > tuned_at + RETUNE_S:
                tuned_at = now
                await asyncio.to_thread(bridge.port.write, tune_command(gateway.table))
            data = await asyncio.to_thread(read_some, bridge.port)
        except PortShared:
            data = b""
            await sharing.tell()
        except PORT_ERRORS:
            return "was unplugged"


class _SharingWatch:
    """Says once that another program reads the port."""

    def __init__(self, port: str, notify: Report) -> None:
        self._port, self._notify = port, notify
        self._told = self._told_of_damage = False
        self._look_at = 0.0

    async def look(self) -> None:
        if not self._told and time.monotonic() >= self._look_at:
            self._look_at = time.monotonic() + LOOK_EVERY_S
            if await asyncio.to_thread(other_programs, self._port):
                await self.tell(is_certain=False)

    def tell_of_damage(self) -> None:
        if not self._told_of_damage:
            self._told_of_damage = True
            self._notify(f"Warning: {WARNING}")

    async def tell(self, is_certain: bool = True) -> None:
        if not self._told:
            self._told = True
            message = await asyncio.to_thread(sharing_message, self._port, is_certain)
            self._notify(f"Warning: {message}")


async def wait_for_bridge(gateway: Gateway, name: str | None, notify: Report) -> Bridge:
    """However long it is missing or busy."""
    gateway.core.bridge_connected = False
    try:
        bridge = await asyncio.to_thread(attach, name)
    except UserError as error:
        notify(f"Waiting for the bridge: {error}")
        bridge = await reattach(name, notify, told=str(error))
    gateway.core.bridge_connected = True
    return bridge


async def reattach(name: str | None, notify: Report, told: str = "") -> Bridge:
    while True:
        await asyncio.sleep(RETRY_S)
        try:
            return await asyncio.to_thread(attach, name)
        except NotPluggedIn:
            pass
        except UserError as error:
            if str(error) != told:
                notify(f"Still waiting: {error}")
            told = str(error)

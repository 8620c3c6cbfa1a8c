"""The virtual table in the browser: the desk in real time, a gateway behind it, and the routes."""

import asyncio
import secrets
import time
from pathlib import Path
from typing import NoReturn

from aiohttp import web

from bittable.messages import say
from bittable.web import guard, server, signs, spectators
from bittable.web.desk import Desk, Station
from bittable.web.downloads import add_downloads
from bittable.web.gallery import table_id
from bittable.web.names import Names
from bittable.web.viewers import Audience, encode
from bittable.web.visitors import Visitor
from gateway.live import open_gateway
from gateway.loop import first_to_end
from gateway.mqtt.connection import Broker

FRAME_SECONDS = 0.025
AIR_SECONDS = 0.2
LONGEST_LEAP_MS = 250  # after a stall, or a laptop's sleep, the room does not catch up


class Playroom:
    def __init__(self, app: web.Application, desk: Desk, site: str) -> None:
        self.key = secrets.token_urlsafe(12)
        """Opens the whole desk from another computer."""
        self.shared: str | None = None
        self._desk = desk
        self._visitors: set[Visitor] = set()
        self._audience = Audience(app)
        self._welcome = encode("welcome", signs=signs.LEGEND, table=table_id(site, desk.table))
        self._frames_told = 0
        app.router.add_get("/", self._desk_page)
        app.router.add_get("/boards", self._desk_socket)
        app.router.add_get("/seat/{token}", self._seat_page)
        app.router.add_get("/seat/{token}/boards", self._seat_socket)
        app.router.add_get("/seat/{token}/qr.svg", self._seat_code)

    async def run(self) -> NoReturn:
        before = air_due = time.monotonic()
        while True:
            await asyncio.sleep(FRAME_SECONDS)
            now = time.monotonic()
            self._desk.room.run(min(1000 * (now - before), LONGEST_LEAP_MS))
            before = now
            self._show_boards()
            if now >= air_due:
                air_due = now + AIR_SECONDS
                self._tell_air()

    def _hosts(self) -> list[Visitor]:
        return [visitor for visitor in self._visitors if not visitor.own]

    def _show_boards(self) -> None:
        desk = self._desk
        for visitor in self._visitors:
            if visitor.own:
                visitor.show_own_board()
        if hosts := self._hosts():
            boards = [desk.describe(station, has_dealer=True) for station in desk.stations.values()]
            loss = round(100 * desk.room.ether.loss)
            room = encode("room", boards=boards, loss=loss, full=desk.full, shared=self.shared)
            screen = encode("screen", pixels=desk.screen())
            for host in hosts:
                host.update("room", room)
                host.update("screen", screen)

    def _tell_air(self) -> None:
        frames = [frame for frame in self._desk.frames if frame["number"] > self._frames_told]
        if frames:
            self._frames_told = frames[-1]["number"]
            message = encode("air", frames=frames, **self._desk.air.counts)
            for host in self._hosts():
                host.tell(message)

    def _is_host(self, request: web.Request) -> bool:
        """A proxy on this computer connects from loopback too, but under another name."""
        here = guard.is_loopback(request.remote) and guard.is_loopback(guard.host_name(request))
        return here or _same(request.query.get("key", ""), self.key)

    def _invited(self, request: web.Request) -> Station:
        for station in self._desk.stations.values():
            if station.role == "player" and _same(request.match_info["token"], station.token):
                return station
        raise web.HTTPNotFound(text="This seat is no longer at the table. Ask for a new link.")

    async def _desk_page(self, request: web.Request) -> web.StreamResponse:
        if not self._is_host(request):
            raise web.HTTPSeeOther("/watch")
        return await server.file("play.html")(request)

    async def _desk_socket(self, request: web.Request) -> web.StreamResponse:
        if not self._is_host(request):
            raise web.HTTPForbidden(text="Spectators cannot work the boards.")
        return await self._attend(request, None)

    async def _seat_page(self, request: web.Request) -> web.StreamResponse:
        self._invited(request)
        return await server.file("seat.html")(request)

    async def _seat_socket(self, request: web.Request) -> web.StreamResponse:
        return await self._attend(request, self._invited(request))

    async def _seat_code(self, request: web.Request) -> web.StreamResponse:
        link = f"{self.shared or request.url.origin()}/seat/{self._invited(request).token}"
        return web.Response(body=server.qr_svg(link), content_type="image/svg+xml")

    async def _attend(self, request: web.Request, own: Station | None) -> web.StreamResponse:
        visitor = Visitor(self._desk, own)
        visitor.show("welcome", self._welcome)
        if not own:
            told = [frame for frame in self._desk.frames if frame["number"] <= self._frames_told]
            visitor.tell(encode("air", frames=told, **self._desk.air.counts))
        self._visitors.add(visitor)
        try:
            return await self._audience.attend(request, visitor, visitor.obey)
        finally:
            self._visitors.remove(visitor)
            visitor.let_go()


def _same(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given, secret)


async def play(
    desk: Desk,
    *,
    broker: Broker | None,
    site: str,
    log: Path | None,
    names: Names,
    listening: server.Listening,
    open_browser: bool,
) -> None:
    app = server.new_app(listening)
    playroom = Playroom(app, desk, site)
    gallery = spectators.add_spectators(app, names, "/watch")
    add_downloads(app, desk.table)
    async with (
        server.serving(app, listening) as address,
        open_gateway(
            table=desk.table, broker=broker, site=site, log=log, source="simulator", notify=say
        ) as gateway,
    ):

        def bridge(frame: bytes, _: float, rssi: int) -> None:
            gateway.receive_frame(frame, rssi)

        desk.room.listen(bridge, desk.table)
        playroom.shared = address.shared
        table = f"{address.local}/?key={playroom.key}" if address.shared else f"{address.local}/"
        say(f"Your table: {table}")
        server.announce("Spectators", address, "/watch")
        say(f"Broker:     {gateway.broker}\nRadio log:  {gateway.log.paths[0]}\nCtrl-C stops it.")
        if open_browser:
            server.open_browser(table)
        await first_to_end(playroom.run(), spectators.feed(gallery, gateway.broker, alone=False))

"""The virtual table in the browser: the table in real time, a gateway behind it, and the routes."""

import asyncio
import secrets
import time
from pathlib import Path
from typing import NoReturn

from aiohttp import web

from bittable.messages import say
from bittable.web import access, server
from bittable.web.names import Names
from bittable.web.play import signs
from bittable.web.play.clients import Client
from bittable.web.play.downloads import add_downloads
from bittable.web.play.virtual_table import BoardSlot, VirtualTable
from bittable.web.sockets import SocketGroup
from bittable.web.viewer import encode
from bittable.web.watch import routes as spectators
from bittable.web.watch.registry import table_id
from gateway.live import open_gateway
from gateway.loop import first_to_end
from gateway.mqtt.connection import Broker

FRAME_SECONDS = 0.025
FRAME_LIST_SECONDS = 0.2
LONGEST_LEAP_MS = 250  # after a stall, or a laptop's sleep, the room does not catch up


class PlayRoutes:
    def __init__(self, app: web.Application, table: VirtualTable, site: str) -> None:
        self.key = secrets.token_urlsafe(12)
        """Opens the whole table from another computer."""
        self.shared: str | None = None
        self._table = table
        self._clients: set[Client] = set()
        self._sockets = SocketGroup(app)
        self._welcome = encode("welcome", signs=signs.LEGEND, table=table_id(site, table.number))
        self._frames_told = 0
        app.router.add_get("/", self._host_page)
        app.router.add_get("/boards", self._host_socket)
        app.router.add_get("/seat/{token}", self._seat_page)
        app.router.add_get("/seat/{token}/boards", self._seat_socket)
        app.router.add_get("/seat/{token}/qr.svg", self._seat_code)

    async def run(self) -> NoReturn:
        before = list_due = time.monotonic()
        while True:
            await asyncio.sleep(FRAME_SECONDS)
            now = time.monotonic()
            self._table.room.run(min(1000 * (now - before), LONGEST_LEAP_MS))
            before = now
            self._show_boards()
            if now >= list_due:
                list_due = now + FRAME_LIST_SECONDS
                self._tell_frames()

    def _hosts(self) -> list[Client]:
        return [client for client in self._clients if not client.own]

    def _show_boards(self) -> None:
        table = self._table
        for client in self._clients:
            if client.own:
                client.show_own_board()
        if hosts := self._hosts():
            boards = [table.describe(slot, has_dealer=True) for slot in table.slots.values()]
            loss = round(100 * table.room.ether.loss)
            room = encode("room", boards=boards, loss=loss, full=table.full, shared=self.shared)
            screen = encode("screen", pixels=table.screen())
            for host in hosts:
                host.update("room", room)
                host.update("screen", screen)

    def _tell_frames(self) -> None:
        frames = [frame for frame in self._table.frames if frame["number"] > self._frames_told]
        if frames:
            self._frames_told = frames[-1]["number"]
            message = encode("frames", frames=frames, **self._table.frame_list.counts)
            for host in self._hosts():
                host.tell(message)

    def _is_host(self, request: web.Request) -> bool:
        """A proxy on this computer connects from loopback too, but under another name."""
        here = access.is_loopback(request.remote) and access.is_loopback(access.host_name(request))
        return here or _same(request.query.get("key", ""), self.key)

    def _invited(self, request: web.Request) -> BoardSlot:
        for slot in self._table.slots.values():
            if slot.role == "player" and _same(request.match_info["token"], slot.token):
                return slot
        raise web.HTTPNotFound(text="This seat is no longer at the table. Ask for a new link.")

    async def _host_page(self, request: web.Request) -> web.StreamResponse:
        if not self._is_host(request):
            raise web.HTTPSeeOther("/watch")
        return await server.file("play/play.html")(request)

    async def _host_socket(self, request: web.Request) -> web.StreamResponse:
        if not self._is_host(request):
            raise web.HTTPForbidden(text="Spectators cannot work the boards.")
        return await self._serve(request, None)

    async def _seat_page(self, request: web.Request) -> web.StreamResponse:
        self._invited(request)
        return await server.file("play/seat.html")(request)

    async def _seat_socket(self, request: web.Request) -> web.StreamResponse:
        return await self._serve(request, self._invited(request))

    async def _seat_code(self, request: web.Request) -> web.StreamResponse:
        link = f"{self.shared or request.url.origin()}/seat/{self._invited(request).token}"
        return web.Response(body=server.qr_svg(link), content_type="image/svg+xml")

    async def _serve(self, request: web.Request, own: BoardSlot | None) -> web.StreamResponse:
        client = Client(self._table, own)
        client.show("welcome", self._welcome)
        if not own:
            told = [frame for frame in self._table.frames if frame["number"] <= self._frames_told]
            client.tell(encode("frames", frames=told, **self._table.frame_list.counts))
        self._clients.add(client)
        try:
            return await self._sockets.serve(request, client, client.obey)
        finally:
            self._clients.remove(client)
            client.let_go()


def _same(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given, secret)


async def play(
    table: VirtualTable,
    *,
    broker: Broker | None,
    site: str,
    log: Path | None,
    names: Names,
    listening: server.Listening,
    open_browser: bool,
) -> None:
    app = server.new_app(listening)
    routes = PlayRoutes(app, table, site)
    registry = spectators.add_spectators(app, names, "/watch")
    add_downloads(app, table.number)
    async with (
        server.serving(app, listening) as address,
        open_gateway(
            table=table.number, broker=broker, site=site, log=log, source="simulator", notify=say
        ) as gateway,
    ):

        def bridge(frame: bytes, _: float, rssi: int) -> None:
            gateway.receive_frame(frame, rssi)

        table.room.listen(bridge, table.number)
        routes.shared = address.shared
        link = f"{address.local}/?key={routes.key}" if address.shared else f"{address.local}/"
        say(f"Your table: {link}")
        server.announce("Spectators", address, "/watch")
        say(f"Broker:     {gateway.broker}\nRadio log:  {gateway.log.paths[0]}\nCtrl-C stops it.")
        if open_browser:
            server.open_browser(link)
        await first_to_end(routes.run(), spectators.feed(registry, gateway.broker, alone=False))

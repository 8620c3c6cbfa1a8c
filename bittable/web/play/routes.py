"""A session's pages and sockets, and who may open each."""

import secrets
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from bittable.web import access, server
from bittable.web.play.clients import Client, TableClient
from bittable.web.play.console import ConsoleClient, ProjectorClient
from bittable.web.play.joining import same_secret
from bittable.web.play.phones import JoinClient, SeatClient
from bittable.web.play.session import Session
from bittable.web.qr import qr_svg
from bittable.web.sockets import SocketGroup


class PlayRoutes:
    def __init__(self, app: web.Application, session: Session) -> None:
        self.key = secrets.token_urlsafe(12)
        """Opens the host's pages from another computer."""
        self._session = session
        self._sockets = SocketGroup(app)
        front = "console" if session.options.bridge else "play"
        routes = {
            "/": self._host_page(front),
            "/table": self._host_page("play"),
            "/boards": self._host_socket(TableClient),
            "/console": self._host_page("console"),
            "/console/socket": self._host_socket(ConsoleClient),
            "/projector": self._host_page("projector"),
            "/projector/socket": self._host_socket(ProjectorClient),
            "/join": server.file("play/join.html"),
            "/join/socket": self._join_socket,
            "/seat/{token}": server.file("play/seat.html"),
            "/seat/{token}/boards": self._seat_socket,
            "/seat/{token}/qr.svg": self._seat_code,
        }
        for path, handler in routes.items():
            app.router.add_get(path, handler)

    def _is_host(self, request: web.Request) -> bool:
        """A proxy on this computer connects from loopback too, but under another name."""
        here = access.is_loopback(request.remote) and access.is_loopback(access.host_name(request))
        return here or same_secret(request.query.get("key", ""), self.key)

    def _host_page(self, name: str) -> Handler:
        page = server.file(f"play/{name}.html")

        async def send(request: web.Request) -> web.StreamResponse:
            if not self._is_host(request):
                raise web.HTTPSeeOther("/watch")
            return await page(request)

        return send

    def _host_socket(self, make_client: Callable[[Session], Client]) -> Handler:
        async def serve(request: web.Request) -> web.StreamResponse:
            if not self._is_host(request):
                raise web.HTTPForbidden(text="Only the host can open this.")
            return await self._serve(request, make_client(self._session))

        return serve

    async def _join_socket(self, request: web.Request) -> web.StreamResponse:
        client = JoinClient(self._session, request.remote or "", not self._is_host(request))
        return await self._serve(request, client)

    async def _seat_socket(self, request: web.Request) -> web.StreamResponse:
        return await self._serve(request, SeatClient(self._session, request.match_info["token"]))

    async def _seat_code(self, request: web.Request) -> web.StreamResponse:
        session = self._session
        slot = session.slot_for(request.match_info["token"])
        if not slot:
            raise web.HTTPNotFound(text="This seat is no longer at the table.")
        origin = session.address if session.is_shared else request.url.origin()
        return web.Response(
            body=qr_svg(f"{origin}/seat/{slot.token}"), content_type="image/svg+xml"
        )

    async def _serve(self, request: web.Request, client: Client) -> web.StreamResponse:
        with client:
            return await self._sockets.serve(request, client, client.receive_text)

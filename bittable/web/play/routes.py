"""A session's pages and sockets, and who may open each."""

from collections.abc import Callable

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from bittable.pages.markbook import MarkbookClient
from bittable.pages.play.clients import PlayClient, TableClient
from bittable.pages.play.console import ConsoleClient, ProjectorClient
from bittable.pages.play.phones import JoinClient, SeatClient
from bittable.pages.play.table_pages import TablePages
from bittable.pages.qr import qr_svg
from bittable.pages.viewer import Visitor
from bittable.web import access, server
from bittable.web.play.downloads import hex_sender
from bittable.web.play.saving import Saver
from bittable.web.sockets import SocketGroup
from bittable.web.watch.routes import live_socket
from gateway.errors import UserError


def play_app(pages: TablePages, listening: server.Listening, saver: Saver) -> web.Application:
    session = pages.session
    identity = access.ClassIdentity(
        (),
        str(saver.path.resolve()),
        lambda: session.joining.code,
        lambda token: bool(token and session.table.slot_for(token)),
    )
    app = server.new_app(listening, identity)
    handlers, options = _Handlers(app, pages), session.options
    live = live_socket(app, pages.registry, takes_code=True)
    routes = {
        Visitor.HOST: {
            "/": server.file("play/console.html" if options.bridge else "play/play.html"),
            "/table": server.file("play/play.html"),
            "/boards": handlers.socket(TableClient),
            "/console": server.file("play/console.html"),
            "/console/socket": handlers.socket(ConsoleClient),
            "/console/unsaved.zip": saver.send_unsaved,
            "/markbook": server.file("markbook/markbook.html"),
            "/markbook/socket": handlers.socket(_markbook),
            "/projector": server.file("play/projector.html"),
            "/projector/socket": handlers.socket(ProjectorClient),
        },
        Visitor.ANYONE: {
            "/watch": server.file("watch/watch.html"),
            "/live": live,
            "/join": server.file("play/join.html"),
            "/{mistyped:(?i:join/?)}": _to_join,
            "/join/socket": handlers.join_socket,
            # A token that has been removed must still get the page that says so.
            "/seat/{token}": handlers.seat_page,
            "/seat/{token}/boards": handlers.seat_socket,
            "/seat/{token}/live": live,
            "/seat/{token}/qr.svg": handlers.seat_qr,
            "/hex/{role:dealer|player|bridge}.hex": hex_sender(options.number, options.games),
        },
    }
    for rule, by_path in routes.items():
        for path, handler in by_path.items():
            access.add_route(app, rule, path, handler)
    access.add_route(app, Visitor.ANYONE, "/code", handlers.take_code, hdrs.METH_POST)
    return app


def _markbook(pages: TablePages) -> MarkbookClient:
    return MarkbookClient(lambda: pages.session.school_class, pages.open)


async def _to_join(request: web.Request) -> web.StreamResponse:
    raise web.HTTPSeeOther(request.rel_url.with_path("/join", keep_query=True))


class _Handlers:
    def __init__(self, app: web.Application, pages: TablePages) -> None:
        self._pages, self._session, self._access = pages, pages.session, app[access.ACCESS]
        self._sockets = SocketGroup(app)

    def socket(self, make_client: Callable[[TablePages], PlayClient | MarkbookClient]) -> Handler:
        async def serve(request: web.Request) -> web.StreamResponse:
            return await self._serve(request, make_client(self._pages))

        return serve

    async def take_code(self, request: web.Request) -> web.StreamResponse:
        session, code = self._session, (await request.read()).decode(errors="replace")
        try:
            session.joining.check_code(request.remote or "", code, session.room.ms)
        except UserError as error:
            return web.json_response({"refusal": str(error)})
        response = web.json_response({"refusal": None})
        self._access.remember(response, Visitor.CLASS)
        return response

    async def join_socket(self, request: web.Request) -> web.StreamResponse:
        needs_code = self._access.visitor(request) is not Visitor.HOST
        client = JoinClient(self._pages, request.remote or "", needs_code)
        return await self._serve(request, client)

    async def seat_page(self, request: web.Request) -> web.StreamResponse:
        """Its link to the spectator page has no token, so the browser gets the class's cookie."""
        response = await server.file("play/seat.html")(request)
        if self._access.visitor(request) is Visitor.CLASS:
            self._access.remember(response, Visitor.CLASS)
        return response

    async def seat_socket(self, request: web.Request) -> web.StreamResponse:
        return await self._serve(request, SeatClient(self._pages, request.match_info["token"]))

    async def seat_qr(self, request: web.Request) -> web.StreamResponse:
        pages = self._pages
        slot = self._session.table.slot_for(request.match_info["token"])
        if not slot:
            raise web.HTTPNotFound(text="This seat is no longer at the table.")
        origin = pages.address if pages.is_shared else request.url.origin()
        return web.Response(
            body=qr_svg(f"{origin}/seat/{slot.token}"), content_type="image/svg+xml"
        )

    async def _serve(
        self, request: web.Request, client: PlayClient | MarkbookClient
    ) -> web.StreamResponse:
        with client:
            return await self._sockets.serve(request, client, client.receive_text)

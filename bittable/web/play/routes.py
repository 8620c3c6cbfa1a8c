"""A session's pages and sockets, and who may open each."""

import asyncio
from functools import cache

from aiohttp import hdrs, web

from bittable.pages.client import Client
from bittable.pages.play.host_sockets import HOST_SOCKETS
from bittable.pages.play.phones import JoinClient, SeatClient
from bittable.pages.play.table_pages import TablePages
from bittable.pages.qr import qr_svg
from bittable.pages.viewer import Visitor
from bittable.web import access, server
from bittable.web.play.saving import Saver
from bittable.web.sockets import SocketGroup
from bittable.web.watch.routes import live_socket
from gateway.errors import UserError


def play_app(pages: TablePages, listening: server.Listening, saver: Saver) -> web.Application:
    session, options = pages.session, pages.session.options
    identity = access.ClassIdentity(
        (),
        str(saver.path.resolve()),
        lambda: session.joining.code,
        lambda token: bool(token and session.table.slot_for(token)),
    )
    app = server.new_app(listening, identity)
    rules, sockets, one_build_at_a_time = app[access.ACCESS], SocketGroup(app), asyncio.Lock()

    async def serve(request: web.Request, client: Client) -> web.StreamResponse:
        with client:
            return await sockets.serve(request, client)

    async def host_socket(request: web.Request) -> web.StreamResponse:
        return await serve(request, HOST_SOCKETS[request.path](pages))

    async def join_socket(request: web.Request) -> web.StreamResponse:
        needs_code = rules.visitor(request) is not Visitor.HOST
        return await serve(request, JoinClient(pages, request.remote or "", needs_code))

    async def seat_socket(request: web.Request) -> web.StreamResponse:
        return await serve(request, SeatClient(pages, request.match_info["token"]))

    async def take_code(request: web.Request) -> web.StreamResponse:
        code = (await request.read()).decode(errors="replace")
        try:
            session.joining.check_code(request.remote or "", code, session.room.ms)
        except UserError as error:
            return web.json_response({"refusal": str(error)})
        response = web.json_response({"refusal": None})
        rules.remember(response, Visitor.CLASS)
        return response

    async def seat_page(request: web.Request) -> web.StreamResponse:
        """Its link to the spectator page has no token, so the browser gets the class's cookie."""
        response = await server.file("play/seat.html")(request)
        if rules.visitor(request) is Visitor.CLASS:
            rules.remember(response, Visitor.CLASS)
        return response

    async def seat_qr(request: web.Request) -> web.StreamResponse:
        if not (slot := session.table.slot_for(request.match_info["token"])):
            raise web.HTTPNotFound(text="This seat is no longer at the table.")
        link = f"{pages.address if pages.is_shared else request.url.origin()}/seat/{slot.token}"
        return web.Response(body=qr_svg(link), content_type="image/svg+xml")

    async def hex_file(request: web.Request) -> web.StreamResponse:
        role = request.match_info["role"]
        async with one_build_at_a_time:
            body = await asyncio.to_thread(_built, role, options.number, options.games)
        saved_as = {"Content-Disposition": f'attachment; filename="{role}.hex"'}
        return web.Response(body=body, content_type="application/octet-stream", headers=saved_as)

    live = live_socket(app, pages.registry, takes_code=True)
    routes = {
        Visitor.HOST: {
            "/": server.file("play/console.html" if options.bridge else "play/play.html"),
            "/table": server.file("play/play.html"),
            "/console": server.file("play/console.html"),
            "/console/unsaved.zip": saver.send_unsaved,
            "/markbook": server.file("markbook/markbook.html"),
            "/projector": server.file("play/projector.html"),
            **dict.fromkeys(HOST_SOCKETS, host_socket),
        },
        Visitor.ANYONE: {
            "/watch": server.file("watch/watch.html"),
            "/live": live,
            "/join": server.file("play/join.html"),
            "/{mistyped:(?i:join/?)}": _to_join,
            "/join/socket": join_socket,
            # A token that has been removed must still get the page that says so.
            "/seat/{token}": seat_page,
            "/seat/{token}/boards": seat_socket,
            "/seat/{token}/live": live,
            "/seat/{token}/qr.svg": seat_qr,
            "/hex/{role:dealer|player|bridge}.hex": hex_file,
        },
    }
    for rule, by_path in routes.items():
        for path, handler in by_path.items():
            access.add_route(app, rule, path, handler)
    access.add_route(app, Visitor.ANYONE, "/code", take_code, hdrs.METH_POST)
    return app


async def _to_join(request: web.Request) -> web.StreamResponse:
    raise web.HTTPSeeOther(request.rel_url.with_path("/join", keep_query=True))


@cache
def _built(role: str, table: int, games: tuple[str, ...]) -> bytes:
    """It is never locked, since that would give the key away."""
    # Imported here, since most visits never need the build's libraries.
    from bittable.build.hex_files import build_universal
    from bittable.build.settings import BuildSettings

    try:
        return build_universal(role, BuildSettings(table=table, games=games)).hex_text.encode()
    except UserError as error:
        raise web.HTTPInternalServerError(text=f"{role}.hex: {error}") from None

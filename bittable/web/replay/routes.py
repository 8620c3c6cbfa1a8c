"""Serves the replay page."""

from aiohttp import web

from bittable.classroom.names import Names
from bittable.messages import say
from bittable.pages.viewer import Visitor
from bittable.web import access, server


def replay_app(
    named: bytes, nameless: bytes, names: Names, listening: server.Listening
) -> web.Application:
    """The page holds its recording, so there is one page for the class and one for anyone else."""

    async def send(request: web.Request) -> web.Response:
        page = named if access.visitor_of(request) >= Visitor.CLASS else nameless
        return web.Response(body=page, content_type="text/html", charset="utf-8")

    app = server.new_app(listening, access.class_of(names))
    access.add_route(app, Visitor.ANYONE, "/", send)
    return app


async def serve(app: web.Application, listening: server.Listening, open_browser: bool) -> None:
    async with server.serving(app, listening) as address:
        server.announce("Replay", address, path := server.class_path(app))
        say("Ctrl-C stops it.")
        if open_browser:
            server.open_browser(address.local + path)
        await server.forever()

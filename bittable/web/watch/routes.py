"""The spectator page: MQTT comes in, pages go out, and nothing goes back."""

import asyncio
import sys
from typing import NoReturn

from aiohttp import web
from aiohttp.typedefs import Handler

from bittable.classroom.names import Names
from bittable.messages import say
from bittable.pages.viewer import Visitor, encode
from bittable.pages.watch.registry import MAX_ID, THE_LIST, TableRegistry
from bittable.web import access, server
from bittable.web.sockets import SocketGroup
from bittable.web.watch.feed import feed
from gateway.log.record import Clock
from gateway.loop import first_to_end
from gateway.mqtt.connection import Broker

TICK_SECONDS = 0.2


def live_socket(app: web.Application, registry: TableRegistry, takes_code: bool) -> Handler:
    sockets = SocketGroup(app)

    async def live(request: web.Request) -> web.WebSocketResponse:
        visitor = access.visitor_of(request)
        with registry.admit(request.query.get("table", THE_LIST)[:MAX_ID], visitor) as viewer:
            hidden = visitor is Visitor.ANYONE
            viewer.show("names", encode("names", hidden=hidden, takes_code=takes_code))
            return await sockets.serve(request, viewer)

    return live


def watch_app(
    registry: TableRegistry, names: Names, listening: server.Listening
) -> web.Application:
    app = server.new_app(listening, access.class_of(names))
    access.add_route(app, Visitor.ANYONE, "/", server.file("watch/watch.html"))
    access.add_route(app, Visitor.ANYONE, "/live", live_socket(app, registry, takes_code=False))
    return app


async def watch(
    broker: Broker, names: Names, listening: server.Listening, *, alone: bool = True
) -> None:
    registry = TableRegistry(names)
    app = watch_app(registry, names, listening)
    async with server.serving(app, listening) as address:
        server.announce("Spectators", address, server.class_path(app))
        if sys.stderr.isatty():
            say("Ctrl-C stops it.")
        clock = Clock()
        await first_to_end(feed(registry, broker, clock, alone=alone), _tick(registry, clock))


async def _tick(registry: TableRegistry, clock: Clock) -> NoReturn:
    while True:
        registry.tick(clock() / 1000)
        await asyncio.sleep(TICK_SECONDS)

"""Carries viewers' messages over WebSockets, and cuts off a browser that has stalled."""

import asyncio
import sys
from contextlib import suppress
from typing import NoReturn

from aiohttp import WSMsgType, web

from bittable.pages.viewer import Viewer, Visitor
from bittable.web.access import visitor_of

MAX_VIEWERS = 300 if sys.platform == "win32" else 2000  # its select() takes 512 sockets
STALLED_SECONDS = 20  # a viewer that takes nothing for this long is cut off
REST_SECONDS = 0.02  # after a send, so that a burst such as a deal goes in few packets
PULSE_SECONDS = 5  # the page reconnects when it hears nothing for three of these
_PULSE = b'{"type":"pulse"}'


class SocketGroup:
    """The open sockets of one route."""

    def __init__(self, app: web.Application) -> None:
        self._sockets: dict[Viewer, web.Request] = {}
        app.on_shutdown.append(self._stop)

    async def serve(self, request: web.Request, viewer: Viewer) -> web.WebSocketResponse:
        """Returns when the browser has gone, or has become another kind of visitor."""
        visitor = visitor_of(request)
        if len(self._sockets) >= MAX_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"This server is full: {MAX_VIEWERS} viewers.")
        # Compression would be done for each viewer in turn, and is most of the cost of sending.
        socket = web.WebSocketResponse(
            compress=False, max_msg_size=viewer.most_incoming_bytes, heartbeat=STALLED_SECONDS
        )
        await socket.prepare(request)
        self._sockets[viewer] = request
        sending = asyncio.create_task(_send(request, socket, viewer, visitor))
        pulsing = asyncio.create_task(_pulse(viewer))
        try:
            async for message in socket:
                if message.type is WSMsgType.TEXT:
                    viewer.receive_text(message.data)
        finally:
            del self._sockets[viewer]
            sending.cancel()
            pulsing.cancel()
        return socket

    async def _stop(self, _: web.Application) -> None:
        for request in self._sockets.values():
            _cut_off(request)


async def _send(
    request: web.Request, socket: web.WebSocketResponse, viewer: Viewer, visitor: Visitor
) -> None:
    waiting = asyncio.Event()
    viewer.on_waiting = waiting.set
    with suppress(ConnectionError, TimeoutError):
        while True:
            while not (batch := viewer.take()):
                waiting.clear()
                await waiting.wait()
            if visitor_of(request) is not visitor:
                break  # the page reconnects, and is told what it may now see
            async with asyncio.timeout(STALLED_SECONDS):
                await socket.send_frame(batch, WSMsgType.TEXT)
            await asyncio.sleep(REST_SECONDS)
    _cut_off(request)


async def _pulse(viewer: Viewer) -> NoReturn:
    while True:
        await asyncio.sleep(PULSE_SECONDS)
        viewer.show("pulse", _PULSE)


def _cut_off(request: web.Request) -> None:
    if request.transport:
        request.transport.abort()

"""The broker that runs inside the command when no other is given. It listens on loopback only.

amqtt does the MQTT, but the connections are kept here, since it would buffer without limit for a
client that does not read, and cannot always stop one that is still open.
"""

import asyncio
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from amqtt.adapters import StreamReaderAdapter
from amqtt.broker import Broker as Amqtt
from websockets import ConnectionClosed, Request, Response, Subprotocol
from websockets.asyncio.server import ServerConnection, broadcast, serve

from gateway.errors import UserError
from gateway.listening import is_answered
from gateway.mqtt.connection import Broker

LOOPBACK = "127.0.0.1"
USUAL_PORT = 1883
USUAL_WEBSOCKET_PORT = 9001
MOST_UNREAD = 4 * 1024 * 1024  # bytes that may wait for one client, before it is dropped
CONNECT_S = 10
STOP_S = 1

_LAST_MESSAGES_S = 0.05  # for what has been acknowledged to reach the subscribers
_LISTENER = "default"
_CONFIG = {
    "listeners": {_LISTENER: {"type": "external", "bind": f"{LOOPBACK}:0"}},
    "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
}


@dataclass(frozen=True)
class EmbeddedBroker(Broker):
    websocket_url: str = field(default="", repr=False)
    """Its path is the secret that admits a page."""
    has_readers: Callable[[str], bool] = field(default=lambda topic: True, repr=False)


class _Inbox(asyncio.Queue[Any]):
    """A client's messages. amqtt acknowledges one when `put` returns, and drops those that are
    still here when the client leaves. So `put` waits until they have been taken.
    """

    async def put(self, item: Any) -> None:
        self.put_nowait(item)
        await self.join()

    def get_nowait(self) -> Any:
        item = super().get_nowait()
        self.task_done()
        return item


class _Amqtt(Amqtt):  # type: ignore[misc]
    def has_readers(self, topic: str) -> bool:
        filters = (each for each, holders in self.subscriptions.items() if holders)
        return any(self._matches(topic, each) for each in filters)

    async def _initialize_client_session(self, *connection: Any) -> tuple[Any, Any]:
        handler, session = await super()._initialize_client_session(*connection)
        session.delivered_message_queue = _Inbox()
        return handler, session

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Any
    ) -> None:
        """amqtt also calls this for each new client, with every other client's subscriptions."""
        if any(holder is session for holder, _ in self._subscriptions.get(subscription[0], ())):
            await super()._publish_retained_messages_for_subscription(subscription, session)


class _Writer:
    """amqtt's WriterAdapter. It never waits for the client."""

    def __init__(self, transport: asyncio.WriteTransport, send: Callable[[bytes], None]) -> None:
        self.transport = transport
        self._send = send
        self._unconnected = asyncio.get_running_loop().call_later(CONNECT_S, transport.abort)

    def write(self, data: bytes) -> None:
        self._unconnected.cancel()  # the first thing that a broker writes is its CONNACK
        if self.transport.get_write_buffer_size() > MOST_UNREAD:
            self.transport.abort()
        elif not self.transport.is_closing():
            self._send(data)

    async def drain(self) -> None:
        pass

    async def close(self) -> None:
        self._unconnected.cancel()
        if self.transport.get_write_buffer_size():  # `close` would wait for it to be read
            self.transport.abort()
        self.transport.close()

    def get_peer_info(self) -> Any:
        return self.transport.get_extra_info("peername")

    def get_ssl_info(self) -> None:
        return None


class _Connections:
    def __init__(self, broker: _Amqtt) -> None:
        self.secret_path = f"/secret-{secrets.token_hex(16)}"  # broker.js knows it by that word
        self._broker = broker
        self._open: dict[_Writer, asyncio.Future[None]] = {}

    async def serve_tcp(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await self._serve(reader, _Writer(writer.transport, writer.write))

    def check_page(self, websocket: ServerConnection, request: Request) -> Response | None:
        """A browser always sends an origin. None can be trusted: any site can send `null`."""
        has_secret = secrets.compare_digest(ascii(request.path), ascii(self.secret_path))
        if has_secret or "Origin" not in request.headers:
            return None
        return websocket.respond(HTTPStatus.FORBIDDEN, "Use the address that bittable printed.\n")

    async def serve_websocket(self, websocket: ServerConnection) -> None:
        reader = asyncio.StreamReader()

        async def pass_on() -> None:
            with suppress(ConnectionClosed):
                while True:
                    reader.feed_data(await websocket.recv(decode=False))
            reader.feed_eof()

        writer = _Writer(websocket.transport, lambda data: broadcast([websocket], data))
        await asyncio.gather(self._serve(reader, writer), pass_on())

    async def _serve(self, reader: asyncio.StreamReader, writer: _Writer) -> None:
        ended = self._open[writer] = asyncio.get_running_loop().create_future()
        try:
            with suppress(Exception):  # a malformed packet ends its own connection, and no more
                await self._broker.external_connected(
                    StreamReaderAdapter(reader), writer, _LISTENER
                )
        finally:
            await writer.close()
            del self._open[writer]
            ended.set_result(None)

    async def close(self) -> None:
        """amqtt would cancel each one's reader and wait for it with no deadline. Python 3.11's
        `wait_for` loses that cancellation if a packet comes at that moment, but never an EOF.
        """
        for writer in list(self._open):
            await writer.close()
        if self._open:
            await asyncio.wait(self._open.values(), timeout=STOP_S)


@asynccontextmanager
async def embedded_broker(port: int = USUAL_PORT) -> AsyncIterator[EmbeddedBroker]:
    """On `port` if that is free, and otherwise (or if it is 0) on any other."""
    for name in ("amqtt", "transitions", __name__):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # they report every hang-up
    with _listen(port) as plain, _listen(port and USUAL_WEBSOCKET_PORT) as for_browsers:
        broker = _Amqtt(_CONFIG)
        await broker.start()
        connections = _Connections(broker)
        tcp = await asyncio.start_server(connections.serve_tcp, sock=plain)
        websocket = await serve(
            connections.serve_websocket,
            sock=for_browsers,
            process_request=connections.check_page,
            subprotocols=[Subprotocol("mqtt")],
            compression=None,
            ping_interval=None,
            logger=logging.getLogger(__name__),
        )
        try:
            url = f"ws://{LOOPBACK}:{for_browsers.getsockname()[1]}{connections.secret_path}"
            yield EmbeddedBroker(
                LOOPBACK,
                plain.getsockname()[1],
                mqtt5=False,
                websocket_url=url,
                has_readers=broker.has_readers,
            )
        finally:
            tcp.close()
            websocket.server.close()
            await asyncio.sleep(_LAST_MESSAGES_S)
            await connections.close()
            await asyncio.wait([asyncio.create_task(broker.shutdown())], timeout=STOP_S)


def _listen(port: int) -> socket.socket:
    for choice in (0,) if is_answered(LOOPBACK, port) else (port, 0):
        with suppress(OSError):
            listener = socket.create_server((LOOPBACK, choice))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise UserError(f"cannot start a broker on {LOOPBACK}: give another with --mqtt")

"""Puts an application on a port, and tells the user where it is."""

import asyncio
import errno
import io
import logging
import os
import socket
import sys
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from threading import Thread

import psutil
import segno
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from bittable.messages import say
from bittable.pages.viewer import Visitor
from bittable.web import access
from bittable.web.static_files import STATIC
from gateway.errors import UserError
from gateway.listening import is_answered

FIRST_PORT = 8000
SPARE_PORTS = 20
_OPEN_FILES = 8192
_BACKLOG = 1024  # every viewer reconnects at once after a restart
# Windows takes these from the registry, where .js is often text/plain, and modules then fail.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_IN_USE = {errno.EADDRINUSE, 10013, 10048}  # Windows also reserves whole ranges of ports


@dataclass(frozen=True)
class Listening:
    """Where the user asked a server to listen."""

    host: str = "127.0.0.1"
    port: int | None = None
    """None takes the first free one from FIRST_PORT."""
    names: Sequence[str] = ()
    """Further names by which browsers may reach it."""


@dataclass(frozen=True)
class Address:
    local: str
    shared: str | None
    """What other devices should open; None when only this computer can."""


def new_app(listening: Listening, identity: access.ClassIdentity | None) -> web.Application:
    rules = access.Access([listening.host, *listening.names], identity)
    app = web.Application(middlewares=[rules.check])
    app[access.ACCESS] = rules
    app.on_response_prepare.append(access.add_headers)
    for path in STATIC.glob("*/*"):
        if path.suffix in _TYPES and path.suffix != ".html":
            name = path.relative_to(STATIC).as_posix()
            access.add_route(app, Visitor.ANYONE, f"/static/{name}", file(name))
    return app


def file(name: str) -> Handler:
    path = STATIC / name
    headers = {"Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8"}

    async def send(_: web.Request) -> web.FileResponse:
        return web.FileResponse(path, headers=headers)

    return send


@asynccontextmanager
async def serving(app: web.Application, listening: Listening) -> AsyncIterator[Address]:
    _allow_many_sockets()
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    with ExitStack() as stack:
        listeners = [stack.enter_context(_listen(listening))]
        rules = app[access.ACCESS]
        bound, rules.port = listeners[0].getsockname()[:2]
        if rules.identity and access.is_loopback(own := _LOOPBACK_OF.get(bound, bound)):
            listeners.append(stack.enter_context(_listen(Listening(own, port=0))))
            rules.local_port = listeners[1].getsockname()[1]
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.25)
        await runner.setup()
        try:
            for listener in listeners:
                await web.SockSite(runner, listener, backlog=_BACKLOG).start()
            yield _address(bound, rules.port)
        finally:
            await runner.cleanup()


def _allow_many_sockets() -> None:
    """macOS starts a program with room for 256 open files, and Linux with 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            with suppress(ValueError, OSError):
                wanted = min(_OPEN_FILES, hard) if hard > 0 else _OPEN_FILES
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A garbled request, or a phone that drops off the network, is not worth a traceback."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | ConnectionError)


def _listen(listening: Listening) -> socket.socket:
    host, wanted = listening.host, listening.port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    ports = [*range(FIRST_PORT, FIRST_PORT + SPARE_PORTS), 0] if wanted is None else [wanted]
    own = _LOOPBACK_OF.get(host, host)
    for port in ports:
        if access.is_loopback(own) and is_answered(own, port):
            continue
        try:
            return socket.create_server((host, port), family=family)
        except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
            code = getattr(error, "errno", None)
            if code not in _IN_USE:
                reason = os.strerror(code) if code and code > 0 else "no such address here"
                raise UserError(f"cannot listen on {host}, port {port}: {reason}") from None
    raise UserError(f"port {wanted} is in use: choose another with --port, or leave --port out")


def _address(bound: str, port: int) -> Address:
    def url(host: str) -> str:
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    if access.is_loopback(bound):
        return Address(url(bound), None)
    if bound == "0.0.0.0":
        return Address(url("127.0.0.1"), url(_network_address()))
    if bound == "::":
        return Address(url("::1"), url(socket.gethostname()))
    return Address(url(bound), url(bound))


def _network_address() -> str:
    """The likeliest for a phone: Wi-Fi is mostly 192.168 or 10, and containers take 172."""
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    addresses = [
        str(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running
        and entry.family == socket.AF_INET
        and not access.is_loopback(entry.address)
    ]
    addresses.sort(key=lambda address: (address[:4] in ("169.", "172."), address[:8] != "192.168."))
    return addresses[0] if addresses else socket.gethostname()


def class_path(app: web.Application) -> str:
    """The front page, with the key that shows its names if it has any."""
    rules = app[access.ACCESS]
    return f"/?key={rules.class_key}" if rules.identity else "/"


def announce(what: str, address: Address, path: str = "/") -> None:
    say(f"{what}: {address.local}{path}")
    if address.shared:
        say(f"On this network: {address.shared}{path}")
        say(_terminal_qr(address.shared + path))
    if "?key=" in path:
        say("This link shows the names. Without its ?key=, other devices see only seat numbers.")


def _terminal_qr(url: str) -> str:
    drawing = io.StringIO()
    blocks = (sys.stderr.encoding or "").lower().startswith("utf")
    segno.make_qr(url).terminal(drawing, compact=blocks, border=2)
    return drawing.getvalue()


def open_browser(url: str) -> None:
    """Without a desktop, `webbrowser` would take over the terminal with a text browser."""
    desktop = sys.platform != "linux" or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    )
    if desktop:
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()


async def forever() -> None:
    await asyncio.Event().wait()

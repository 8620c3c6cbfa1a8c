"""Decides which requests a server answers, and what a browser may do with the answers."""

import ipaddress
import socket
from collections.abc import Iterable

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",  # a seat's address is its key
    "X-Content-Type-Options": "nosniff",
}


def as_address(name: str | None) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name or "")
    except ValueError:
        return None


def is_loopback(name: str | None) -> bool:
    address = as_address(name)
    return address.is_loopback if address else name == "localhost"


def host_name(request: web.Request) -> str:
    """The Host header without its port."""
    host = request.headers.get(hdrs.HOST, "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def only_own_pages(names: Iterable[str]) -> Middleware:
    """Refuses other sites' pages, and names that are not ours.

    A site can point its own name at this computer, and is then of the same origin as far as the
    browser knows. Only the Host header gives it away. A bare address cannot be borrowed like that.
    """
    own = socket.gethostname().lower()
    known = {"localhost", own, own.partition(".")[0] + ".local", *(name.lower() for name in names)}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        name = host_name(request)
        if name not in known and not as_address(name):
            raise web.HTTPForbidden(
                text="bittable does not answer to this name. Start it with --allow-host NAME."
            )
        origin = request.headers.get(hdrs.ORIGIN)
        if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
            raise web.HTTPForbidden(text="bittable answers only its own pages.")
        return await handler(request)

    return check


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)

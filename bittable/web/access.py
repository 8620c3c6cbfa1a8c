"""Decides which kind of visitor sent a request, and whether its route answers that kind.

A browser shows who it is by a cookie. It gets one for a link's `?key=`, for the class's code, for
a seat's link, or for reaching the local port.

A proxy on this computer can make any request look local, so no address or header makes a visitor
the host. A browser that looks local is sent to the local port: a second one, on loopback, chosen
afresh at each start, to which no proxy leads. Cookies are shared by all ports of one host name.
"""

import ipaddress
import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from bittable.classroom.joining import same_secret
from bittable.classroom.names import Names
from bittable.pages.viewer import Visitor
from bittable.web.secret import derive_key, user_secret

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache, private",  # one address answers each kind of visitor differently
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",  # a seat's address is its key
    "X-Content-Type-Options": "nosniff",
}
HOST_COOKIE = "bittable-host"
CLASS_COOKIE_SECONDS = 365 * 24 * 3600
_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


@dataclass(frozen=True)
class ClassIdentity:
    """What tells one class from another, so that a key opens only its own."""

    names: tuple[str, ...]
    saved_table: str = ""
    code: Callable[[], str] = lambda: ""
    is_seat_token: Callable[[str], bool] = lambda token: False


def class_of(names: Names) -> ClassIdentity | None:
    """Without seats or boards, so that a link outlasts a change of places."""
    listed = tuple(sorted({entry.name for entry in names.entries}))
    return ClassIdentity(listed) if listed else None


class Access:
    """With no `identity` there is nothing to hide: everyone is the class, and nobody the host."""

    def __init__(self, host_names: Iterable[str], identity: ClassIdentity | None) -> None:
        own = socket.gethostname().lower()
        self._host_names = {"localhost", own, own.partition(".")[0] + ".local"}
        self._host_names.update(name.lower() for name in host_names)
        self.identity = identity
        self.rules: dict[web.AbstractResource | None, Visitor] = {}
        """For each route, the least that a visitor must be."""
        self.port = self.local_port = 0
        self._secret = user_secret() if identity else b""
        self.host_key = derive_key(self._secret, "host")
        which = (identity.saved_table, *identity.names) if identity else ()
        self._class = derive_key(self._secret, "class name", *which)
        self._class_cookie = f"bittable-class-{self._class[:8]}"  # a browser may be in several

    @property
    def class_key(self) -> str:
        code = self.identity.code() if self.identity else ""
        return derive_key(self._secret, "class", self._class, code)

    def visitor(self, request: web.Request) -> Visitor:
        if not self.identity:
            return Visitor.CLASS
        if same_secret(request.cookies.get(HOST_COOKIE, ""), self.host_key):
            return Visitor.HOST
        has_key = same_secret(request.cookies.get(self._class_cookie, ""), self.class_key)
        if has_key or self.identity.is_seat_token(request.match_info.get("token", "")):
            return Visitor.CLASS
        return Visitor.ANYONE

    def remember(self, response: web.StreamResponse, visitor: Visitor) -> None:
        """The host's cookie ends with the browser, which may be on a classroom's shared PC."""
        name, key, lasts = (
            (HOST_COOKIE, self.host_key, None)
            if visitor is Visitor.HOST
            else (self._class_cookie, self.class_key, CLASS_COOKIE_SECONDS)
        )
        # With "Strict", a link in a mail would not bring its own cookie along after the redirect.
        response.set_cookie(name, key, max_age=lasts, httponly=True, samesite="Lax")

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self._refuse_other_sites(request)
        if request.get_extra_info("sockname", ("", None))[1] == self.local_port:
            raise self._back_from_local_port(request)
        if request.match_info.http_exception:
            raise request.match_info.http_exception
        rule = self.rules.get(request.match_info.route.resource)
        if rule is None:
            raise web.HTTPForbidden(text="This address has no rule for who may open it.")
        if "key" in request.query:
            raise self._exchange_key(request)
        visitor = self.visitor(request)
        could_see_more = visitor < max(rule, Visitor.CLASS)
        if could_see_more and self.local_port and _looks_like_local_browser(request):
            raise web.HTTPSeeOther(request.url.with_port(self.local_port))
        if visitor >= rule:
            return await handler(request)
        if hdrs.UPGRADE in request.headers:
            raise web.HTTPForbidden(text="This is not open to you.")
        raise web.HTTPSeeOther("/join" if request.path == "/" else "/watch")

    def _refuse_other_sites(self, request: web.Request) -> None:
        """A site can point its own name at this computer, and is then of the same origin as far as
        the browser knows. Only the Host header gives it away. An address cannot be borrowed so.
        """
        name = _host_name(request)
        if name not in self._host_names and not _as_address(name):
            raise web.HTTPForbidden(
                text="bittable does not answer to this name. Start it with --allow-host NAME."
            )
        origin = request.headers.get(hdrs.ORIGIN)
        if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
            raise web.HTTPForbidden(text="bittable answers only its own pages.")

    def _back_from_local_port(self, request: web.Request) -> web.HTTPException:
        if not _looks_like_local_browser(request):
            return web.HTTPForbidden(text="This port is for this computer's browser.")
        back = web.HTTPSeeOther(request.url.with_port(self.port))
        self.remember(back, Visitor.HOST)
        return back

    def _exchange_key(self, request: web.Request) -> web.HTTPException:
        """The new address is relative, since a proxy may serve the page from any folder."""
        url = request.rel_url.without_query_params("key")
        onward = web.HTTPSeeOther(f"./{url.raw_name}?{url.raw_query_string}".removesuffix("?"))
        for visitor, key in ((Visitor.HOST, self.host_key), (Visitor.CLASS, self.class_key)):
            if self.identity and same_secret(request.query["key"], key):
                self.remember(onward, visitor)
        return onward


ACCESS = web.AppKey("access", Access)


def add_route(
    app: web.Application, rule: Visitor, path: str, handler: Handler, method: str = hdrs.METH_GET
) -> None:
    """`rule` is the least that a visitor must be. A route added in any other way is refused."""
    resource = app.router.add_resource(path)
    for each in (method, hdrs.METH_HEAD) if method == hdrs.METH_GET else (method,):
        resource.add_route(each, handler)
    app[ACCESS].rules[resource] = rule


def visitor_of(request: web.Request) -> Visitor:
    return request.app[ACCESS].visitor(request)


def _looks_like_local_browser(request: web.Request) -> bool:
    """No proof. It keeps from the local port those who could not follow a redirect to it."""
    return (
        is_loopback(request.remote)
        and is_loopback(_host_name(request))
        and request.version >= (1, 1)
        and request.headers.get("Sec-Fetch-Mode") == "navigate"
        and not any(header in request.headers for header in _PROXY_HEADERS)
    )


def _as_address(name: str | None) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name or "")
    except ValueError:
        return None


def is_loopback(name: str | None) -> bool:
    address = _as_address(name)
    return address.is_loopback if address else name == "localhost"


def _host_name(request: web.Request) -> str:
    """The Host header without its port."""
    host = request.headers.get(hdrs.HOST, "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)

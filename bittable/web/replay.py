"""The replay page: served, or folded with its scripts into one file that works from anywhere."""

import base64
import json
import re
from pathlib import Path

from aiohttp import web

from bittable.messages import say
from bittable.web import server
from gateway.errors import UserError

_DOCTYPE = b"<!doctype html"
_IMPORT = re.compile(r'from "\./(\w+\.js)"')
# Opened from a disk or a mail program, the file can still reach nothing.
_POLICY = (
    "default-src 'none'; script-src data: 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
)


async def serve(film: bytes, listening: server.Listening, open_browser: bool) -> None:
    page = _page(film).encode()

    async def send(_: web.Request) -> web.Response:
        return web.Response(body=page, content_type="text/html", charset="utf-8")

    app = server.new_app(listening)
    app.router.add_get("/", send)
    async with server.serving(app, listening) as address:
        server.announce("Replay", address)
        say("Ctrl-C stops it.")
        if open_browser:
            server.open_browser(address.local)
        await server.forever()


def write_page(film: bytes, path: Path) -> None:
    """Replaces an earlier page, but nothing else: a slip of the hand must not cost a log."""
    if path.is_file():
        with path.open("rb") as old:
            if not _DOCTYPE.startswith(old.read(len(_DOCTYPE)).lower()):
                raise UserError(f"{path} exists and is not a web page: choose another name")
    path.write_text(_standalone(film), encoding="utf-8")


def _page(film: bytes) -> str:
    packed = base64.b64encode(film).decode()
    holder = f'<script type="application/octet-stream" id="film">{packed}</script>'
    return _read("replay.html").replace("<!--film-->", holder)


def _standalone(film: bytes) -> str:
    icon = _data_url("image/svg+xml", _read("icon.svg"))
    imports = json.dumps({"imports": _modules("replay.js", {})})
    page = re.sub(
        r'<link rel="stylesheet" href="static/(\w+\.css)">',
        lambda link: f"<style>\n{_read(link[1])}</style>",
        _page(film),
    )
    page = page.replace(
        '<script type="module" src="static/replay.js"></script>',
        f'<script type="importmap">{imports}</script>\n'
        '<script type="module">import "replay.js";</script>',
    )
    policy = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
    page = page.replace("<title>", policy + "<title>", 1)
    return page.replace("static/icon.svg", icon).replace("url(icon.svg)", f"url({icon})")


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A data URL has no neighbours, so each import is renamed to go through the import map."""
    if name not in found:
        source = _read(name)
        found[name] = _data_url("text/javascript", _IMPORT.sub(r'from "\1"', source))
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
    return found


def _read(name: str) -> str:
    return (server.STATIC / name).read_text(encoding="utf-8")


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"

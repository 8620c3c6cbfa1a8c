"""Puts a recording in the replay page, and folds that with its scripts into one file."""

import base64
import json
import posixpath
import re
from pathlib import Path

from bittable.web.static_files import read
from gateway.errors import UserError

_DOCTYPE = b"<!doctype html"
_IMPORT = re.compile(r'from "(\.[\w./]+\.js)"')
_ICON = re.compile(r"[\w./]*icon\.svg")
# Opened from a disk or a mail program, the file can still reach nothing.
_POLICY = (
    "default-src 'none'; script-src data: 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
)


def write_page(recording: bytes, path: Path) -> None:
    """Replaces an earlier page, but nothing else: a slip of the hand must not cost a log."""
    if path.is_file():
        with path.open("rb") as old:
            if not _DOCTYPE.startswith(old.read(len(_DOCTYPE)).lower()):
                raise UserError(f"{path} exists and is not a web page: choose another name")
    path.write_text(_standalone(recording), encoding="utf-8")


def page_with(recording: bytes) -> str:
    packed = base64.b64encode(recording).decode()
    holder = f'<script type="application/octet-stream" id="recording">{packed}</script>'
    return read("replay/replay.html").replace("<!--recording-->", holder)


def _standalone(recording: bytes) -> str:
    icon = _data_url("image/svg+xml", read("common/icon.svg"))
    imports = json.dumps({"imports": _modules("replay/replay.js", {})})
    page = re.sub(
        r'<link rel="stylesheet" href="static/([\w/]+\.css)">',
        lambda link: f"<style>\n{read(link[1])}</style>",
        page_with(recording),
    )
    page = page.replace(
        '<script type="module" src="static/replay/replay.js"></script>',
        f'<script type="importmap">{imports}</script>\n'
        '<script type="module">import "replay/replay.js";</script>',
    )
    policy = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
    page = page.replace("<title>", policy + "<title>", 1)
    return _ICON.sub(icon, page)


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A data URL has no neighbours, so each import is renamed to go through the import map."""
    if name not in found:
        found[name] = ""

        def rename(match: re.Match[str]) -> str:
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[1]))
            _modules(imported, found)
            return f'from "{imported}"'

        found[name] = _data_url("text/javascript", _IMPORT.sub(rename, read(name)))
    return found


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"

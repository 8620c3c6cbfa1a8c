"""Folds a page's styles, scripts and icon into it, so that it needs no server."""

import base64
import json
import posixpath
import re

from bittable.web.static_files import read

_IMPORT = re.compile(r'(?:(?<=from )|(?<=import ))"(\.[\w./]+\.js)"')
_ICON = re.compile(r"(?<![\w./])[\w./]{0,40}icon\.svg")
_STYLESHEET = re.compile(r'<link rel="stylesheet" href="/?static/([\w/]+\.css)">')
_SCRIPT = re.compile(r'<script type="module"( async)? src="/?static/([\w/]+\.js)"></script>')
# Opened from a disk or a mail program, the file can still reach nothing.
NO_NETWORK = (
    "default-src 'none'; script-src data: 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
)


def self_contained(page: str, policy: str = NO_NETWORK) -> str:
    """`page` is the text of one of those in static/. `policy` is its Content-Security-Policy."""

    def inline(script: re.Match[str]) -> str:
        imports = json.dumps({"imports": _modules(script[2], {})})
        return (
            f'<script type="importmap">{imports}</script>\n'
            f'<script type="module"{script[1] or ""}>import "{script[2]}";</script>'
        )

    page = _STYLESHEET.sub(lambda link: f"<style>\n{read(link[1])}</style>", page)
    page = _ICON.sub(_data_url("image/svg+xml", read("common/icon.svg")), page)
    meta = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
    return _SCRIPT.sub(inline, page.replace("<title>", meta + "<title>", 1))


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A data URL has no neighbours, so each import is renamed to go through the import map."""
    if name not in found:
        found[name] = ""

        def rename(match: re.Match[str]) -> str:
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[1]))
            _modules(imported, found)
            return f'"{imported}"'

        found[name] = _data_url("text/javascript", _IMPORT.sub(rename, read(name)))
    return found


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"

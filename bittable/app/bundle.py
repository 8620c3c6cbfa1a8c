"""Puts the app together: its first screen, and then each large part, gzipped and in base 64."""

import base64
import gzip
import json
from collections.abc import Callable

from bittable import __version__
from bittable.app import hex_lines, npm
from bittable.app.bytecode import with_bytecode
from bittable.app.lessons import lesson_files
from bittable.app.licences import licences
from bittable.app.python_files import python_files
from bittable.app.worker.setup import describe_choices
from bittable.build.hex_files import ROLES, build_universal
from bittable.build.settings import BuildSettings
from bittable.pages.play.signs import spell
from bittable.web.single_file import self_contained
from bittable.web.static_files import read
from boardkit import signs
from dealer_node.games import GAMES
from gateway.bridge.ports import BAUD, MICROBIT_USB_ID
from gateway.view.commentary import game_title

_PYODIDE_FILES = (
    "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip",
)  # fmt: skip
# The browser enforces this on the page, its Worker and its frames: no address can be fetched, and
# only a WebSocket can leave. The one `blob:` Worker is MQTT.js's timer.
_POLICY = (
    "default-src 'none'; script-src data: 'unsafe-inline' 'wasm-unsafe-eval'; "
    "worker-src data: blob:; connect-src data: ws: wss:; style-src 'unsafe-inline'; "
    "img-src data:; form-action 'none'"
)


def build_app(report: Callable[[str], None], games: tuple[str, ...] = ()) -> bytes:
    """The same project and packages give the same bytes. `report` hears of any download.

    `games` are those ticked at first; none stands for all.
    """
    pyodide, mqtt, spdx = (
        npm.read_package(name, report) for name in ("pyodide", "mqtt", "spdx-license-list")
    )
    pyodide = {name: pyodide[name] for name in _PYODIDE_FILES}
    python = python_files()
    # The stock firmware is in the default files too, so the Worker makes it from their records.
    stock = {name: python.pop(name).decode() for name in sorted(python) if name.endswith(".hex")}
    defaults = {role: build_universal(role, BuildSettings()).hex_text for role in ROLES}
    library, project = with_bytecode(pyodide, python, report)
    parts = {
        "worker.js": read("app/worker.js").encode(),
        **pyodide,
        "python_stdlib.zip": library,
        "python.zip": project,
        "hex-files.json": json.dumps(hex_lines.pack(defaults=defaults, stock=stock)).encode(),
        "mqtt.js": mqtt["dist/mqtt.esm.js"],
        "lessons.json": json.dumps(lesson_files()).encode(),
        "licences.json": json.dumps(licences(mqtt, spdx)).encode(),
    }
    facts = json.dumps(_facts() | {"first_games": games}).replace("<", "\\u003c")
    page = self_contained(read("app/app.html"), _POLICY)
    page = page.replace(
        "<!--facts-->", f'<script type="application/json" id="facts">{facts}</script>'
    )
    return page.replace("<!--parts-->", "\n".join(map(_holder, parts, parts.values()))).encode()


def _facts() -> dict[str, object]:
    """What the first screens need to know before Python has started."""
    return {
        "version": __version__,
        "games": [{"name": game.name, "title": game_title(game.name)} for game in GAMES],
        "choices": describe_choices(),
        "serial": {"usb": MICROBIT_USB_ID, "baud": BAUD},
        "leds": {
            "dealer": spell(GAMES[0].icon),
            "player": spell(signs.number_pictures(17)[0]),
            "winner": spell(signs.WON_ICON),
            "table": spell(signs.TABLE_ICON),
        },
    }


def _holder(name: str, content: bytes) -> str:
    # Byte 9 of a gzip header names the system that wrote it.
    packed = bytearray(gzip.compress(content, 9, mtime=0))
    packed[9] = 255
    text = base64.b64encode(packed).decode()
    return f'<script type="application/gzip" id="part:{name}">{text}</script>'

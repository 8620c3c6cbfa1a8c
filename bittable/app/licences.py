"""What the app holds that others wrote, and the terms that each comes under."""

import json
import re
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from bittable import __version__
from bittable.app.npm import PINS
from bittable.app.python_files import LIBRARIES
from bittable.build.firmware import V1, V2

Files = Mapping[str, bytes]

_STANDARD_TEXTS = ("MPL-2.0", "Python-2.0.1", "MIT", "ISC", "BSD-3-Clause", "Apache-2.0")
_PYODIDE = """\
Copyright the Pyodide contributors and Mozilla. Its code is unchanged, and under MPL-2.0, whose text
is below. Its source is at https://github.com/pyodide/pyodide

It is made with, and holds:
- CPython and its standard library. Copyright (c) 2001 Python Software Foundation; all rights
  reserved. Python-2.0.1, below. The terms of the software that CPython itself incorporates are at
  https://docs.python.org/3/license.html
- SQLite, which is in the public domain.
- Emscripten's runtime and the musl C library. Copyright their authors. MIT, below."""
_FIRMWARE = """\
The hex files hold MicroPython for the BBC micro:bit, as its makers released it. Copyright (c)
Damien P. George, the MicroPython-on-micro:bit developers and the Micro:bit Educational Foundation.
MIT, below.

The firmware is built on Lancaster University's micro:bit runtime (MIT), Arm's mbed and CMSIS
(Apache-2.0), and code by Nordic Semiconductor that may be used only on Nordic's chips, which a
micro:bit has. Sources and their terms:
https://github.com/bbcmicrobit/micropython
https://github.com/microbit-foundation/micropython-microbit-v2"""


def licences(mqtt: Files, spdx: Files) -> list[dict[str, str]]:
    """A title and a text for each. `mqtt` and `spdx` are those npm packages."""
    entries = [
        (f"bittable {__version__}", _own_licence()),
        (f"Pyodide {PINS['pyodide']['version']}, with Python", _PYODIDE),
        (f"MicroPython {V1.version} and {V2.version}", _FIRMWARE),
        (f"MQTT.js {PINS['mqtt']['version']}", _mqtt_licence(mqtt)),
    ]
    for library in map(metadata.distribution, LIBRARIES):
        entries.append((f"{library.name} {library.version}", _installed_licence(library)))
    for name in _STANDARD_TEXTS:
        text = json.loads(spdx[f"licenses/{name}.json"])["licenseText"]
        entries.append((f"The text of {name}", text))
    return [{"title": title, "text": text} for title, text in entries]


def _own_licence() -> str:
    in_clone = Path(__file__).parents[2] / "LICENSE"
    if in_clone.with_name("run.py").is_file():
        return in_clone.read_text(encoding="utf-8")
    return _installed_licence(metadata.distribution("bittable"))


def _mqtt_licence(package: Files) -> str:
    paths = re.findall(r"node_modules/((?:@[\w-]+/)?[\w-]+)/", package["dist/mqtt.js"].decode())
    notices = package["dist/mqtt.esm.js"].decode().rpartition("/*! Bundled")[2]
    return (
        f"{package['LICENSE.md'].decode()}\nIts browser bundle holds these npm packages, each its "
        f"authors' copyright, under MIT, ISC, BSD-3-Clause or Apache-2.0 (below): "
        f"{', '.join(sorted(set(paths)))}.\n\nBundled{notices.removesuffix('*/' + chr(10))}"
    )


def _installed_licence(library: metadata.Distribution) -> str:
    """Its licence files; or, where it ships none, what it says of itself."""
    files = sorted(
        file for file in library.files or () if file.name.startswith(("LICENSE", "LICENCE"))
    )
    if files:
        return "\n\n".join(file.read_text(encoding="utf-8") for file in files)
    fields = ("Author", "Author-email", "License", "License-Expression", "Classifier")
    return "\n".join(
        f"{field}: {value}"
        for field in fields
        for value in library.metadata.get_all(field, [])
        if field != "Classifier" or value.startswith("License")
    )

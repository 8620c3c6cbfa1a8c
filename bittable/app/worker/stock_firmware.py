"""The app holds the stock firmware only among its default hex files, until a build needs it."""

import json
from pathlib import Path

from bittable.app.hex_lines import unpack

_PACKAGES = Path(__file__).parents[3]
_PACKED = _PACKAGES / "hex-files.json"  # where worker.js puts it


def unpack_stock_firmware() -> None:
    """Once, to where its library looks for it."""
    if not _PACKED.exists():
        return
    packed = json.loads(_PACKED.read_bytes())
    for name, runs in packed["stock"].items():
        path = _PACKAGES / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(unpack(packed["records"], runs).encode())
    _PACKED.unlink()

"""Puts a recording in the replay page, which may then be served or written as one file."""

import base64
from pathlib import Path

from bittable.web.single_file import check_replaceable, self_contained
from bittable.web.static_files import read


def write_page(recording: bytes, path: Path) -> None:
    check_replaceable(path)
    path.write_text(standalone_page(recording), encoding="utf-8")


def page_with(recording: bytes) -> str:
    return _put_in(read("replay/replay.html"), recording)


def standalone_page(recording: bytes) -> str:
    return _put_in(self_contained(read("replay/replay.html")), recording)


def _put_in(page: str, recording: bytes) -> str:
    packed = base64.b64encode(recording).decode()
    holder = f'<script type="application/octet-stream" id="recording">{packed}</script>'
    return page.replace("<!--recording-->", holder)

"""Puts a recording in the replay page, which may then be served or written as one file."""

from base64 import b64encode
from collections.abc import Iterable, Iterator

from bittable.web.single_file import self_contained
from bittable.web.static_files import read


def standalone_pieces(recording: Iterable[bytes]) -> Iterator[bytes]:
    """They come as the recording is made, so a long one needs no more memory than a short."""
    return _put_in(self_contained(read("replay/replay.html")), recording)


def page_with(recording: Iterable[bytes]) -> bytes:
    return b"".join(_put_in(read("replay/replay.html"), recording))


def standalone_page(recording: Iterable[bytes]) -> str:
    return b"".join(standalone_pieces(recording)).decode()


def _put_in(page: str, recording: Iterable[bytes]) -> Iterator[bytes]:
    start, end = page.split("<!--recording-->")
    yield f'{start}<script type="application/octet-stream" id="recording">'.encode()
    left_over = b""
    for piece in recording:
        data = left_over + piece
        whole = len(data) - len(data) % 3  # base64 can be joined only in threes
        yield b64encode(data[:whole])
        left_over = data[whole:]
    yield b64encode(left_over) + f"</script>{end}".encode()

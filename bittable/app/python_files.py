"""The Python that goes into the app: this project, and the libraries that its Worker imports."""

from collections.abc import Iterator, Mapping
from importlib import metadata
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from bittable.folders import IN_A_WHEEL

PROJECT = (
    "bittable", "boardkit", "bridge_node", "dealer_node", "games", "gateway", "player_node",
    "protocol",
)  # fmt: skip
LIBRARIES = (  # all pure Python
    "segno",  # QR codes
    "intelhex", "micropython_microbit_fs", "packaging", "python_minifier", "universal_hex",
    "openpyxl", "et_xmlfile", "chardet",
    "cattrs", "attrs", "typing_extensions",  # what a class stores
)  # fmt: skip
_SUFFIXES = (".py", ".html", ".css", ".js", ".svg", ".txt", ".json", ".toml", ".hex", ".bin")


def python_files() -> dict[str, bytes]:
    own = dict(file for package in PROJECT for file in _files(package))
    return own | {
        file.as_posix(): file.read_binary()
        for library in LIBRARIES
        for file in metadata.files(library) or ()
        if file.suffix in _SUFFIXES and not file.parts[0].endswith((".dist-info", ".."))
    }


def plain_zip(files: Mapping[str, bytes]) -> bytes:
    """Not compressed, since the whole of it will be; and undated, so that builds agree."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            entry = ZipInfo(name)
            entry.create_system = 3
            archive.writestr(entry, content)
    return packed.getvalue()


def _files(package: str) -> Iterator[tuple[str, bytes]]:
    spec = find_spec(package)
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    for path in folder.rglob("*"):
        # A hex file in the project is somebody's build, and may hold a key.
        is_stray = path.suffix == ".hex"
        is_wanted = path.suffix in _SUFFIXES and not path.is_relative_to(IN_A_WHEEL)
        if is_wanted and not is_stray and not path.name.startswith("."):
            yield path.relative_to(folder.parent).as_posix(), path.read_bytes()

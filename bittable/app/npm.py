"""The pinned npm packages: fetched once by the user's own npm, checked, and kept in a cache.

`npm pack` only downloads. Nothing is installed, and no package's scripts run.
"""

import base64
import hashlib
import json
import shutil
import subprocess
import tarfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from bittable.files import replacing
from bittable.folders import cache_folder
from gateway.errors import UserError

PINS: dict[str, dict[str, str]] = json.loads(
    Path(__file__).with_name("npm-packages.json").read_text(encoding="utf-8")
)
FETCH_SECONDS = 180


def read_package(
    name: str, report: Callable[[str], None], pins: dict[str, dict[str, str]] = PINS
) -> dict[str, bytes]:
    """Its files, by their paths inside the package."""
    version, integrity = pins[name]["version"], pins[name]["integrity"]
    cached = cache_folder() / f"{name}-{version}.tgz"
    packed = cached.read_bytes() if cached.is_file() else b""
    if _integrity(packed) != integrity:
        packed = _fetch(f"{name}@{version}", report)
        if _integrity(packed) != integrity:
            raise UserError(f"{name}@{version}, as npm fetched it, fails its pinned checksum")
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as file:
            file.write(packed)
    with tarfile.open(fileobj=BytesIO(packed)) as archive:
        return {
            member.name.removeprefix("package/"): content.read()
            for member in archive
            if (content := archive.extractfile(member))
        }


def _integrity(packed: bytes) -> str:
    return f"sha512-{base64.b64encode(hashlib.sha512(packed).digest()).decode()}"


def _fetch(package: str, report: Callable[[str], None]) -> bytes:
    npm = shutil.which("npm")
    if not npm:
        raise UserError(
            f"the app needs npm, once, to fetch {package}, and npm is not installed. It comes "
            "with Node.js; on Debian or Ubuntu: sudo apt install npm"
        )
    report(f"Fetching {package} with npm, into {cache_folder()}")
    with TemporaryDirectory() as folder:
        command = [npm, "pack", "--ignore-scripts", "--fetch-retries=0", "--loglevel=error"]
        try:
            run = subprocess.run(
                [*command, package], cwd=folder, capture_output=True, timeout=FETCH_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise UserError(f"npm did not fetch {package} within {FETCH_SECONDS} s") from None
        if run.returncode or not (fetched := list(Path(folder).glob("*.tgz"))):
            said = "\n".join(run.stderr.decode(errors="replace").splitlines()[:4])
            raise UserError(f"npm could not fetch {package}. Is the network up? It said:\n{said}")
        return fetched[0].read_bytes()

"""Compiles the modules that a table loads, which halves the time that the app takes to start.

Only Pyodide's own Python can make its bytecode, so it is run in Node.js, which came with npm.
"""

import hashlib
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from bittable.app.npm import PINS
from bittable.app.python_files import plain_zip
from bittable.files import replacing
from bittable.folders import cache_folder

COMPILE_SECONDS = 300
_STANDARD_LIBRARY = "stdlib/"
# Tools for programmers, and for servers and mail. Nothing in the app imports them.
LEFT_OUT = (
    "_pyrepl", "bdb", "doctest", "ftplib", "imaplib", "mailbox", "optparse", "pdb", "pickletools",
    "poplib", "pstats", "pydoc", "smtplib", "trace", "unittest", "wsgiref", "xmlrpc",
)  # fmt: skip
_DRIVER = """
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" } });
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(new Uint8Array(readFileSync("python.zip")), "zip", { extractDir });
writeFileSync("compiled.zip", pyodide.pyimport("bittable.app.worker.compiling").compiled().toJs());
"""


def with_bytecode(
    pyodide: Mapping[str, bytes], project: Mapping[str, bytes], report: Callable[[str], None]
) -> tuple[bytes, bytes]:
    """The standard library and the project, as zip files. Without Node.js they still work."""
    library, project = _unzip(pyodide["python_stdlib.zip"]), dict(project)
    try:
        compiled = _unzip(_compile(pyodide, plain_zip(project)))
    except (OSError, subprocess.SubprocessError):
        report("Node.js is missing, or too old for Pyodide, so the app will be slower to start.")
        compiled = {}
    for name, bytecode in compiled.items():
        if name.startswith(_STANDARD_LIBRARY):
            name = name.removeprefix(_STANDARD_LIBRARY)
            del library[name.removesuffix("c")]
            library[name] = bytecode
        else:
            project[name] = bytecode  # beside its source, which the linker reads
    kept = {n: data for n, data in library.items() if re.split("[./]", n)[0] not in LEFT_OUT}
    return plain_zip(kept), plain_zip(project)


def _compile(pyodide: Mapping[str, bytes], project: bytes) -> bytes:
    """The last result is kept, with a digest of what it was made from."""
    digest = hashlib.sha256(PINS["pyodide"]["integrity"].encode() + project).digest()
    cached = cache_folder() / "bytecode"
    with suppress(OSError):
        if (kept := cached.read_bytes()).startswith(digest):
            return kept.removeprefix(digest)
    with TemporaryDirectory() as name:
        folder = Path(name)
        files = {**pyodide, "python.zip": project, "run.mjs": _DRIVER.encode()}
        for file, content in files.items():
            (folder / file).write_bytes(content)
        command = [shutil.which("node") or "node", "run.mjs"]
        subprocess.run(
            command, cwd=folder, check=True, capture_output=True, timeout=COMPILE_SECONDS
        )
        compiled = (folder / "compiled.zip").read_bytes()
    with suppress(OSError), replacing(cached) as draft:
        draft.write(digest + compiled)
    return compiled


def _unzip(packed: bytes) -> dict[str, bytes]:
    with ZipFile(BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}

"""MakeCode's own compiler, from its pinned npm packages.

`python -m tests.makecode.compiler` writes the starter's blocks afresh from its main.ts.
"""

import json
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bittable.app.npm import read_package
from bittable.kit.makecode import starter_project
from tests import needs

HERE = Path(__file__).parent
STARTER = HERE.parents[1] / "examples" / "makecode" / "starter"
PINS = json.loads((HERE / "npm-packages.json").read_text("utf-8"))
_NEEDED = ("built/web/pxtworker.js", "built/web/main.js", "built/target.json", "built/hexcache/")


class Compiled(NamedTuple):
    hex: str
    blocks: str


@cache
def tools():
    needs.program("npm")
    return {
        Path(path).name: content
        for name in PINS
        for path, content in read_package(name, print, PINS).items()
        if path.startswith(_NEEDED)
    }


@cache
def compiled(project):
    """Of a .mkcd file's text."""
    with TemporaryDirectory() as folder:
        for name, content in tools().items():
            Path(folder, name).write_bytes(content)
        command = ["node", HERE / "compile.js", folder]
        run = subprocess.run(command, input=project, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr[-2000:]
    return Compiled(**json.loads(run.stdout))


if __name__ == "__main__":
    (STARTER / "main.blocks").write_text(compiled(starter_project()).blocks + "\n", "utf-8")

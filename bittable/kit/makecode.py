"""The MakeCode starter project, as the one file that the editor's Import takes."""

import json
from pathlib import Path

from bittable.folders import carried

STARTER_NAME = "bittable-starter.mkcd"


def starter_project(table: int = 1) -> str:
    folder = carried("examples/makecode") / "starter"
    join_block = '<field name="SLIDER">{}</field>'
    return project(
        {
            "main.blocks": _text(folder / "main.blocks").replace(
                join_block.format(1), join_block.format(table)
            ),
            "main.ts": _text(folder / "main.ts").replace("join(1)", f"join({table})"),
        }
    )


def project(program: dict[str, str]) -> str:
    """The extension's files go in beside the program's, so nothing is fetched from GitHub."""
    folder = carried("examples/makecode")
    extension = json.loads(_text(folder / "pxt.json"))
    name, versions = "bittable player", extension["targetVersions"]
    files = {each: _text(folder / each) for each in extension["files"]} | program
    config = {
        "name": name,
        "dependencies": extension["dependencies"],
        "files": list(files),
        "targetVersions": versions,
        "preferredEditor": "blocksprj",
    }
    meta = {"cloudId": "pxt/microbit", "editor": "blocksprj", "name": name}
    source = json.dumps(files | {"pxt.json": json.dumps(config, indent=2)})
    return json.dumps({"meta": meta | {"targetVersions": versions}, "source": source})


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")

"""The MakeCode starter project, as the one file that the editor's Import takes."""

import json

from bittable.folders import carried

STARTER_NAME = "bittable-starter.mkcd"


def starter_project(table: int = 1) -> str:
    folder = carried("examples/makecode") / "starter"
    join_block = '<field name="SLIDER">{}</field>'
    blocks, script = ((folder / name).read_text("utf-8") for name in ("main.blocks", "main.ts"))
    return project(
        {
            "main.blocks": blocks.replace(join_block.format(1), join_block.format(table)),
            "main.ts": script.replace("join(1)", f"join({table})"),
        }
    )


def project(program: dict[str, str]) -> str:
    """The extension's files go in beside the program's, so nothing is fetched from GitHub."""
    folder = carried("examples/makecode")
    extension = json.loads((folder / "pxt.json").read_text("utf-8"))
    name, versions = "bittable player", extension["targetVersions"]
    files = {each: (folder / each).read_text("utf-8") for each in extension["files"]} | program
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

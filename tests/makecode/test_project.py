"""The starter project and the worksheet, against MakeCode's own compiler and editor code."""

import json
import re
import subprocess
from html import unescape

import pytest

from bittable.kit.makecode import project, starter_project
from tests.lessons.sheets import source
from tests.makecode.compiler import PINS, STARTER, compiled, tools

GREY = 'type="typescript_'
# The editor's own test of a project file, cut from its bundle and given only what it names.
CAN_IMPORT = """
const [test, file] = JSON.parse(require("fs").readFileSync(0, "utf8"));
const pxt = {CLOUD_ID: "pxt/", appTarget: {id: "microbit"}};
console.log(eval(test)(JSON.parse(file)));
"""


def test_the_starters_blocks_are_its_program_and_none_is_grey():
    blocks = (STARTER / "main.blocks").read_text("utf-8")
    assert compiled(starter_project()).blocks + "\n" == blocks, "run tests.makecode.compiler"
    assert GREY not in blocks
    assert GREY in compiled(project({"main.ts": "bittableLink.start(1)"})).blocks


def test_the_editors_import_takes_the_file():
    editor, starter = tools()["main.js"].decode(), starter_project()
    assert 'importProjectCoreAsync(e,t){return(e[0]=="{".charCodeAt(0)?Promise.resolve(' in editor
    assert starter.startswith("{") and starter.isascii()
    (test,) = re.findall(r'id:"default",canImport:(e=>[^|]*\|\|[^|]*)\|\|', editor)
    told = json.dumps([test, starter])
    run = subprocess.run(["node", "-e", CAN_IMPORT], input=told, capture_output=True, text=True)
    assert run.stdout == "true\n", run.stderr
    assert (
        json.loads(starter)["meta"]["targetVersions"]["target"] == PINS["pxt-microbit"]["version"]
    )


@pytest.mark.parametrize("sheet", ["bot-blocks-worksheet.html", "bot-blocks-answers.html"])
def test_the_sheets_show_only_blocks_that_there_are(sheet):
    extension = "".join(path.read_text("utf-8") for path in STARTER.parent.glob("*.ts"))
    labels = {label.strip() for label in re.findall(r'block="([^"$]*)', extension)}
    shown = re.findall(r'class="[a-z ]*table">([^<]*)', source(sheet))
    assert shown and {unescape(label).strip() for label in shown} <= labels

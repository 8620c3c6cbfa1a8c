"""The lessons as the app carries them: their sheets and pupils' programs, each file as a page."""

import re
from html import escape

from markdown_it import MarkdownIt

from bittable.folders import carried
from bittable.kit.handouts.page import page as printable_page
from bittable.kit.makecode import STARTER_NAME, starter_project

_STYLESHEET = '<link rel="stylesheet" href="sheet.css">'
_LINK = re.compile(r"</?a\b[^>]*>")  # to another file, which a page in the app cannot reach
_ABOUT_STARTER = f"""<h1>{STARTER_NAME}</h1>
<p>This is a MakeCode project: a player for all three games, with the <b>bittable</b> blocks.</p>
<ol>
<li>Press <b>Save</b>, and put the file where pupils can reach it.
<li>At makecode.microbit.org, press <b>Import</b> and then <b>Import File</b>, and choose it.
<li>In <b>on start</b>, set <b>join table</b> to your table's number. Press <b>Download</b>.
</ol>
<p>The table must not be locked. The project has been run on an emulated micro:bit V2, and has not
been opened in the editor itself, so try it before the lesson.</p>
"""


def lesson_files() -> dict[str, dict[str, str]]:
    """By the name that each is saved as: its `title`, its `page`, and any `source` or `project`."""
    lessons, programs = carried("docs/lessons"), carried("examples/my-player")
    css = (lessons / "sheet.css").read_text("utf-8")
    files = {}
    for path in sorted(lessons.glob("*.html")):
        page = path.read_text("utf-8").replace(_STYLESHEET, f"<style>\n{css}</style>")
        files[path.name] = {"title": _heading(page), "page": page}
    markdown = MarkdownIt("commonmark").enable("table")
    for path in sorted(lessons.glob("*-plan.md")):
        body = _LINK.sub("", markdown.render(path.read_text("utf-8")))
        files[f"{path.stem}.html"] = _page(body, css)
    for path in sorted(programs.rglob("*.py")):
        source = path.read_text("utf-8")
        body = f"<h1>{path.name}</h1>\n<pre><code>{escape(source)}</code></pre>\n"
        files[path.name] = _page(body, css) | {"source": source}
    files[STARTER_NAME] = _page(_ABOUT_STARTER, css) | {"project": starter_project()}
    return files


def _heading(page: str) -> str:
    return page.partition("<h1>")[2].partition("</h1>")[0]


def _page(body: str, css: str) -> dict[str, str]:
    title = _heading(body)
    return {"title": title, "page": printable_page(title, body, css)}

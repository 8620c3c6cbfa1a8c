// Lessons: the list of them, and one plan, worksheet or program to read, print or save.

import { html } from "../common/dom.js";
import { download } from "../common/files.js";
import { showOnStage } from "./frames.js";
import { partText } from "./parts.js";
import { setTools, showScreen, tool } from "./shell.js";

/** A page that came by plain http has no clipboard, so the text is left selected for the keyboard. */
function copyProgram(frame, { target }) {
  const page = frame.contentDocument;
  frame.contentWindow.focus();
  page.getSelection().selectAllChildren(page.querySelector("code"));
  if (!page.execCommand("copy")) throw new Error("The browser would not copy it. The text is selected, so press Ctrl+C");
  target.textContent = "Copied";
}

export async function openLessons(visit, query) {
  const name = query.get("file");
  if (!name) return showScreen("lessons", "Lessons");
  const files = JSON.parse(await partText("lessons.json"));
  if (visit.isOver) return;
  if (!Object.hasOwn(files, name)) {
    showScreen("lessons", "Lessons");
    throw new Error(`The lessons have no file named ${name}`);
  }
  const { title, page, source, project } = files[name];
  const frame = html("iframe", { title, srcdoc: page });
  showScreen("stage", title);
  showOnStage(frame);
  setTools(
    !project && (source ? tool("Copy", (event) => copyProgram(frame, event), ".main") : tool("Print", () => frame.contentWindow.print(), ".main")),
    tool("Save", () => download(name, project ?? source ?? page), project ? ".main" : ""),
    html("a.button.small", { href: "#lessons" }, "All lessons"));
}

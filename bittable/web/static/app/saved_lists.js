// Lists the classes and logs that this browser has saved.

import { html } from "../common/dom.js";
import { ask, button, download } from "./shell.js";
import { claimClass, deleteClass, deleteLog, logFile, savedClasses, savedLogs } from "./store.js";

const DOWNLOADS = "For a spreadsheet, open a lesson and press Download results. The JSON file moves a class to the installed command, bittable play --state. This page cannot load it.";

const when = (ms) => new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const minutes = ({ started, ended }) => `${Math.max(1, Math.round((ended - started) / 60_000))} min`;

async function unlessInPlay(name, work) {
  const release = await claimClass(name);
  await work().finally(release);
}

/** Returns the classes. `openLog` is given a log's file. */
export async function drawSaved(place, openLog) {
  let classes, logs;
  try {
    [classes, logs] = await Promise.all([savedClasses(), savedLogs()]);
  } catch (error) {
    place.replaceChildren(html("p.notice", {}, `This browser will not let the page save anything (${error.message}). A class can still play: download its log before you stop.`));
    return [];
  }
  const remove = (name, question, detail, work) => button("Delete", async () => {
    if (!(await ask(question, `${detail} This cannot be undone.`, "Delete"))) return;
    await unlessInPlay(name, work);
    await drawSaved(place, openLog);
  }, ".small");
  const logRow = (log) => html("li", {},
    html("span", {}, when(log.started), html("span.soft", {}, ` · ${minutes(log)}`)),
    button("Open", async () => openLog([await logFile(log)]), ".small"),
    button("Download", async () => download(log.file, await logFile(log)), ".small"),
    remove(log.class, "Delete this log?", "The class keeps its standings.", () => deleteLog(log)));
  const classBlock = ({ name, saved }) => html("section.saved-class", {},
    html("header", {}, html("h3", {}, name),
      button("Download as JSON", () => download(`${name}.json`, JSON.stringify(saved, null, 1)), ".small"),
      remove(name, `Delete ${name}?`, "Its standings, its names and all its logs go from this browser.", () => deleteClass(name))),
    html("ul", {}, logs.filter((log) => log.class === name).reverse().map(logRow)));
  place.replaceChildren(...(classes.length ? [...classes.map(classBlock), html("p.help", {}, DOWNLOADS)]
    : [html("p.soft", {}, "Nothing yet. A class's standings and radio log are saved here as it plays.")]));
  return classes;
}

// Lists the classes that this browser knows of, and the radio logs of their lessons.

import { html, refill } from "../common/dom.js";
import { download } from "../common/files.js";
import { classNamed, downloadClass, forgetFile, inBrowser, knownClasses, moveToFile, openClassFile } from "./classes.js";
import { canKeepFiles } from "./disk.js";
import { ask, button } from "./shell.js";
import { deleteClass, deleteLog, deleteOlderCopy, logFile, olderCopy, savedLogs, unlessInPlay } from "./store.js";

const when = (ms) => new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const minutes = ({ started, ended }) => `${Math.max(1, Math.round((ended - started) / 60_000))} min`;

/** `actions` has `openLesson(file, known, isLocked)` and `openMarkbook(opened)`. Its `onOpen` is
 *  given a class whose file has been opened, and its `onDraw` all the classes. Its `whileOpening`
 *  is told when the reading of a file starts and ends. */
export async function drawSaved(place, actions) {
  const { openLesson, openMarkbook, onOpen, onDraw, whileOpening } = actions;
  const again = () => drawSaved(place, actions);
  let trouble;
  const [classes, logs = []] = await Promise.all([knownClasses(), savedLogs().catch((error) => void (trouble = error.message))]);

  const small = (label, work) => button(label, work, ".small");
  const remove = (label, name, question, detail, work) => small(label, async () => {
    if (!(await ask(question, `${detail} This cannot be undone.`, label))) return;
    await unlessInPlay(name, work);
    await again();
  });
  const logRow = (known) => (log) => html("li.log", {},
    html("span", {}, when(log.started), html("span.soft", {}, ` · ${minutes(log)}`)),
    small("Open", async () => openLesson(await logFile(log), known, log.locked ?? known.wasLocked)),
    small("Download", async () => download(log.file, await logFile(log))),
    remove("Delete", log.class, "Delete this log?", "The class keeps its marks.", () => deleteLog(log)));
  const olderRow = (name) => html("li", {},
    html("span.soft", {}, "This browser also has an older copy, with names."),
    small("Download it", () => downloadClass({ name, place: { read: () => olderCopy(name) } })),
    remove("Delete it", name, `Delete the older copy of ${name}?`, "The class itself is not changed.", () => deleteOlderCopy(name)));
  const keptInFile = (name) => remove("Forget", name, `Forget ${name}?`, "Its logs and any older copy go from this browser. Its file is not changed.",
    () => deleteClass(name).then(() => forgetFile(name)));
  const keptInBrowser = (name) => [
    canKeepFiles() && small("Move to a file", async () => (await moveToFile(name)) && again()),
    small("Download the class", () => downloadClass({ name, place: inBrowser(name) })),
    remove("Delete", name, `Delete ${name}?`, "Its names, its marks and all its logs go from this browser.", () => deleteClass(name)),
  ];
  const classBlock = (known) => html("section.saved-class", {},
    html("header", {},
      html("div", {}, html("h3", { dir: "auto" }, known.name), html("p.help", {}, known.file ?? "Only in this browser")),
      small("Markbook", async () => {
        const opened = await classNamed(known.name);
        if (opened) openMarkbook(opened);
      }),
      (known.file ? keptInFile : keptInBrowser)(known.name)),
    html("ul", {}, known.hasOlderCopy && olderRow(known.name), logs.filter((log) => log.class === known.name).reverse().map(logRow(known))));

  async function openFile() {
    const opened = await openClassFile();
    if (!opened) return;
    await again();
    onOpen?.(opened);
  }

  const opener = button("Open a class file", () => {
    whileOpening?.(true);
    return openFile().finally(() => whileOpening?.(false));
  });
  opener.dataset.key = "open"; // it takes the focus from a row that has gone
  refill(place, opener, classes.map(classBlock),
    trouble ? html("p.notice", {}, `This browser will not let the page store anything (${trouble}). A class can still play: keep it in a file, and download its log before you stop.`)
      : classes.length ? "" : html("p.soft", {}, "Nothing yet. Each class that you run is listed here, with the radio logs of its lessons."));
  onDraw?.(classes);
}

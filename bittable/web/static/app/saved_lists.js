// Lists the classes that this browser knows of, and the radio logs of their lessons.

import { ask } from "../common/dialogs.js";
import { button, html, refill } from "../common/dom.js";
import { download } from "../common/files.js";
import { classNamed, downloadClass, forgetFile, inBrowser, isAtHand, knownClasses, moveToFile, openClassFile } from "./classes.js";
import { canKeepFiles } from "./disk.js";
import { offerToLoadKey } from "./key.js";
import { attempt, tool } from "./shell.js";
import { deleteClass, deleteLog, deleteOlderCopy, logFile, olderCopy, savedLogs, unlessInPlay } from "./store.js";
import { goTo } from "./visits.js";

const when = (ms) => new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const minutes = ({ started, ended }) => `${Math.max(1, Math.round((ended - started) / 60_000))} min`;

const openMarkbook = (opened) => opened && goTo("marks", opened);

async function openLesson(known, log) {
  const [file, isLocked] = [await logFile(log), Boolean(log.locked ?? known.wasLocked)];
  const wantsNames = isAtHand(known) || (await ask("Show the names?", `They are in ${known.file}.`, "Open its file", { no: "Without names" }));
  const of = wantsNames ? await classNamed(known.name) : null;
  if (isLocked) await offerToLoadKey();
  goTo("log", { files: [file], of, isLocked });
}

/** `onDraw` is given all the classes, and `onOpen` one whose file has been opened. That may fill in a `form`. */
export async function drawSaved(place, { onDraw, onOpen = openMarkbook, form = {} } = {}) {
  const again = () => drawSaved(place, { onDraw, onOpen, form });
  let trouble;
  const [classes, logs = []] = await Promise.all([knownClasses(), savedLogs().catch((error) => void (trouble = error.message))]);

  const remove = (label, name, question, detail, work) => tool(label, async () => {
    if (!(await ask(question, `${detail} This cannot be undone.`, label))) return;
    await unlessInPlay(name, work);
    await again();
  });
  const logRow = (known) => (log) => html("li.log",
    html("span", when(log.started), html("span.soft", ` · ${minutes(log)}`)),
    tool("Open", () => openLesson(known, log)),
    tool("Download", async () => download(log.file, await logFile(log))),
    remove("Delete", log.class, "Delete this log?", "The class keeps its marks.", () => deleteLog(log)));
  const olderRow = (name) => html("li",
    html("span.soft", "This browser also has an older copy, with names."),
    tool("Download it", () => downloadClass({ name, place: { read: () => olderCopy(name) } })),
    remove("Delete it", name, `Delete the older copy of ${name}?`, "Any marks that only this copy has are lost.", () => deleteOlderCopy(name)));
  const keptInFile = (name) => remove("Forget", name, `Forget ${name}?`, "Its logs and any older copy go from this browser. Its file is not changed.",
    () => deleteClass(name).then(() => forgetFile(name)));
  const keptInBrowser = (name) => [
    canKeepFiles() && tool("Move to a file", async () => (await moveToFile(name)) && again()),
    tool("Download the class", () => downloadClass({ name, place: inBrowser(name) })),
    remove("Delete", name, `Delete ${name}?`, "Its names, its marks and all its logs go from this browser.", () => deleteClass(name)),
  ];
  const classBlock = (known) => html("section.saved-class",
    html("header",
      html("div", html("h3", { dir: "auto" }, known.name), html("p.help", known.file ?? "Only in this browser")),
      tool("Markbook", () => classNamed(known.name).then(openMarkbook)),
      (known.file ? keptInFile : keptInBrowser)(known.name)),
    html("ul", known.hasOlderCopy && olderRow(known.name), logs.filter((log) => log.class === known.name).reverse().map(logRow(known))));

  async function openFile() {
    form.inert = true; // so that it cannot start some other class meanwhile
    try {
      const opened = await openClassFile();
      if (opened) await again().then(() => onOpen(opened));
    } finally {
      form.inert = false;
    }
  }

  // With a key, the button takes the focus from a row that has gone.
  refill(place, button("Open a class file", attempt(openFile), "", { "data-key": "open" }), classes.map(classBlock),
    trouble ? html("p.notice", `This browser will not let the page store anything (${trouble}). A class can still play: keep it in a file, and download its log before you stop.`)
      : classes.length ? "" : html("p.soft", "Nothing yet. Each class that you run is listed here, with the radio logs of its lessons."));
  onDraw?.(classes);
}

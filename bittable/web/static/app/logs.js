// Open a log: its replay, its audit, the lab's report and its results.

import { byId, html, sentence } from "../common/dom.js";
import { download } from "../common/files.js";
import { borrowClassFile, classNamed, isAtHand, openClassFile, readClass } from "./classes.js";
import { isClassFile, isSavedTable, readOnly } from "./disk.js";
import { pageFrame, showOnStage, showWaiting } from "./frames.js";
import { keyControl, keyDigits, offerToLoadKey } from "./key.js";
import { chooseMarkbook } from "./markbook.js";
import { callWithFiles, news } from "./python.js";
import { drawSaved } from "./saved_lists.js";
import { ask, button, complain, setTools, showScreen } from "./shell.js";

const MOST_MEGABYTES = 200;
const CLASS = "the names.bittable";
const NAMED = ["replay", "results"];
const VIEWS = { replay: "Replay", audit: "Audit", report: "Report" };
const NO_SECOND_BRAND = "<style>.top .brand { display: none; }</style>";

let chosen = null;
let reopen;

/** A saved lesson also has the class that it is `of`, if that is at hand, and whether it `isLocked`. */
function chooseLogs(files, lesson = {}) {
  if (!files.length) return;
  if ([...files].reduce((sum, { size }) => sum + size, 0) > MOST_MEGABYTES * 1e6) {
    return complain(`The app opens up to ${MOST_MEGABYTES} MB at a time. Choose fewer files, or use the installed command`);
  }
  chosen = { files: [...files].sort((one, other) => one.name.localeCompare(other.name)), ...lesson };
  if (location.hash === "#log") reopen();
  else location.hash = "#log";
}

/** What was dropped, or chosen as a log, may be a class. */
export async function chooseFiles(files) {
  const [only] = files.length === 1 ? files : [];
  if (only && isClassFile(only)) throw new Error(`${only.name} is a class. Press Open a class file, in Run a class or Markbook`);
  if (!only || !(await isSavedTable(only))) return chooseLogs(files);
  const opened = await openClassFile(readOnly(only));
  if (opened) chooseMarkbook(opened);
}

export async function chooseLesson(file, known, isLocked) {
  const wantsNames = isAtHand(known) || (await ask("Show the names?", `They are in ${known.file}.`, "Open its file", "Without names"));
  const of = wantsNames ? await classNamed(known.name) : null;
  if (isLocked) await offerToLoadKey();
  chooseLogs([file], { of, isLocked: Boolean(isLocked) });
}

const progressBar = (job) => html("progress", { max: 100, hidden: true, "aria-label": "Progress", "data-job": job });

news.progress = ({ job, percent }) => {
  const bar = document.querySelector(`progress[data-job="${job}"]`);
  if (bar) Object.assign(bar, { hidden: false, value: percent });
};

function drawAudit({ lines, checked, whole, fault }) {
  const passed = whole ? "Everything was checked, and follows the rules." : "The part that could be checked follows the rules.";
  const verdict = fault ? sentence(fault) : checked ? passed : "There was nothing to check.";
  return html(".sheet.audit", {},
    html(`h1.${fault ? "bad" : checked ? "good" : "soft"}`, {}, `${fault ? "✗" : checked ? "✓" : ""} ${verdict}`),
    html("p.soft", {}, "The audit works out again every total, draw, winner, payment and answer."),
    html("ul.panel", {}, lines.map((line) => html("li", {}, line))));
}

function showLogs(visit, { files, of, isLocked = byId("log-locked").checked }) {
  const names = files.map(({ name }) => `./${name}`);
  const stem = files[0].name.replace(/(\.\w+)?(\.gz)?$/, "");
  const key = isLocked ? keyDigits() : "";
  const answers = {};
  const work = (job) => (answers[job] ??= run(job));
  let showing;

  async function run(job) {
    const contents = await Promise.all(files.map(async (file) => [file.name, await file.arrayBuffer()]));
    if (!of || !NAMED.includes(job)) return callWithFiles(contents, job, names, key);
    // The replay is still worth seeing if the class's file has gone.
    const bytes = await readClass(of).then((read) => read.bytes, complain);
    return bytes ? callWithFiles([...contents, [CLASS, bytes.buffer]], job, names, key, `./${CLASS}`) : callWithFiles(contents, job, names, key);
  }

  async function addNames() {
    const borrowed = await borrowClassFile();
    if (!borrowed) return;
    await readClass(borrowed);
    chooseLogs(files, { of: borrowed, isLocked });
  }

  async function show(view) {
    showing = view;
    for (const [name, tab] of tabs) tab.ariaPressed = String(name === view);
    save.hidden = true;
    showWaiting(files.length > 1 ? `${files.length} logs` : files[0].name, "Reading the log…", progressBar(view));
    const { page, notes = [], refusal, ...audit } = await work(view).catch((error) => ({ refusal: error.message }));
    if (visit.isOver || showing !== view) return;
    if (refusal) return showOnStage(html(".waiting", {}, html("p.refusal", { role: "alert" }, sentence(refusal)), button("Choose another file", visit.again, ".main")));
    save.hidden = !page;
    showOnStage(notes.length > 0 && html("ul.notice.notes", { tabindex: 0 }, notes.map((note) => html("li", {}, note))),
      page ? pageFrame(VIEWS[view], page.replace("</head>", `${NO_SECOND_BRAND}</head>`)) : drawAudit(audit));
  }

  async function downloadResults() {
    const { csv, notes } = await work("results").finally(() => (resultsBar.hidden = true));
    download(`${stem}-results.csv`, csv);
    if (notes.length) complain(`The results were saved, with notes that the replay lists. ${notes.at(-1)}`);
  }

  const tabs = Object.entries(VIEWS).map(([view, label]) => [view, html("button.button.small", { type: "button", onclick: () => show(view) }, label)]);
  const resultsBar = progressBar("results");
  const save = button("Save this page", async () => download(`${stem}-${showing}.html`, (await work(showing)).page), ".small");
  setTools(html(".tabs", { role: "group", "aria-label": "View" }, tabs.map(([, tab]) => tab)), save,
    of?.name ? button("Markbook", () => chooseMarkbook(of), ".small") : button("Add names from a class file", addNames, ".small"),
    button("Download results", downloadResults, ".small"), resultsBar,
    button("Close", visit.again, ".small"));
  return show(/\.csv$/i.test(files[0].name) ? "report" : "replay");
}

export function openLog(visit, query, actions) {
  const logs = chosen;
  [chosen, reopen] = [null, visit.again];
  if (logs) return showLogs(visit, logs);
  showScreen("log", "Open a log");
  return drawSaved(byId("saved-logs"), { ...actions, onOpen: actions.openMarkbook });
}

byId("log-choose").onclick = () => byId("log-files").click();
byId("log-files").onchange = ({ target }) => {
  chooseFiles([...target.files]).catch(complain);
  target.value = "";
};
byId("log-locked").onchange = ({ target }) => (byId("log-key").hidden = !target.checked);
keyControl(byId("log-key"));

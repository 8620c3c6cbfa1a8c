// Open a log: its replay, its audit, the lab's report and its results.

import { button, byId, html, sentence } from "../common/dom.js";
import { download, onChosenFiles } from "../common/files.js";
import { openClassFile, readClass } from "./classes.js";
import { chooseFile, isClassFile, isSavedTable, readOnly } from "./disk.js";
import { pageFrame, showOnStage, showWaiting } from "./frames.js";
import { keyControl, keyDigits } from "./key.js";
import { call, given, news } from "./python.js";
import { drawSaved } from "./saved_lists.js";
import { complain, setTools, showScreen, tool } from "./shell.js";
import { goTo, restart } from "./visits.js";

const MOST_MEGABYTES = 200;
const CLASS = "the names.bittable";
const NAMED = ["replay", "results"];
const VIEWS = { replay: "Replay", audit: "Audit", report: "Report" };
const NO_SECOND_BRAND = "<style>.top .brand { display: none; }</style>";

/** What was dropped, or chosen as a log, may be a class. */
export async function chooseFiles(files) {
  if (!files.length) return;
  const [only] = files.length === 1 ? files : [];
  if (only && isClassFile(only)) throw new Error(`${only.name} is a class. Press Open a class file, in Run a class or Markbook`);
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_MEGABYTES * 1e6) {
    throw new Error(`The app opens up to ${MOST_MEGABYTES} MB at a time. Choose fewer files, or use the installed command`);
  }
  if (!only || !(await isSavedTable(only))) return goTo("log", { files });
  const opened = await openClassFile(readOnly(only));
  if (opened) goTo("marks", opened);
}

const progressBar = (job) => html("progress", { max: 100, hidden: true, "aria-label": "Progress", "data-job": job });

news.progress = ({ job, percent }) => {
  const bar = document.querySelector(`progress[data-job="${job}"]`);
  if (bar) Object.assign(bar, { hidden: false, value: percent });
};

function drawAudit({ lines, checked, whole, fault }) {
  const passed = whole ? "Everything was checked, and follows the rules." : "The part that could be checked follows the rules.";
  const verdict = fault ? sentence(fault) : checked ? passed : "There was nothing to check.";
  return html(".sheet.audit",
    html(`h1.${fault ? "bad" : checked ? "good" : "soft"}`, `${fault ? "✗" : checked ? "✓" : ""} ${verdict}`),
    html("p.soft", "The audit works out again every total, draw, winner, payment and answer."),
    html("ul.panel", lines.map((line) => html("li", line))));
}

/** A saved lesson also has the class that it is `of`, if that is at hand, and whether it `isLocked`. */
function showLogs(visit, { files, of, isLocked = byId("log-locked").checked }) {
  files.sort((one, other) => one.name.localeCompare(other.name));
  const stem = files[0].name.replace(/(\.\w+)?(\.gz)?$/, "");
  const key = isLocked ? keyDigits() : "";
  const answers = {};
  const work = (job) => (answers[job] ??= run(job));
  let showing;

  async function run(job) {
    const logs = await Promise.all(files.map(async (file) => given(file.name, await file.arrayBuffer())));
    // The replay is still worth seeing if the class's file has gone.
    const read = of && NAMED.includes(job) && (await readClass(of).catch(complain));
    return call(`logs.${job}`, logs, key, ...(read ? [given(CLASS, read.bytes)] : []));
  }

  async function addNames() {
    const borrowed = { name: "", place: await chooseFile() }; // it is read, and not remembered
    if (!borrowed.place) return;
    await readClass(borrowed);
    goTo("log", { files, of: borrowed, isLocked });
  }

  async function show(view) {
    showing = view;
    for (const [name, tab] of tabs) tab.ariaPressed = String(name === view);
    save.hidden = true;
    showWaiting(files.length > 1 ? `${files.length} logs` : files[0].name, "Reading the log…", progressBar(view));
    const { page, notes = [], refusal, ...audit } = await work(view).catch((error) => ({ refusal: error.message }));
    if (visit.isOver || showing !== view) return;
    if (refusal) return showOnStage(html(".waiting", html("p.refusal", { role: "alert" }, sentence(refusal)), button("Choose another file", restart, ".main")));
    save.hidden = !page;
    showOnStage(notes.length > 0 && html("ul.notice.notes", { tabindex: 0 }, notes.map((note) => html("li", note))),
      page ? pageFrame(VIEWS[view], page.replace("</head>", `${NO_SECOND_BRAND}</head>`)) : drawAudit(audit));
  }

  async function downloadResults() {
    const { csv, notes } = await work("results").finally(() => (resultsBar.hidden = true));
    download(`${stem}-results.csv`, csv);
    if (notes.length) complain(`The results were saved, with notes that the replay lists. ${notes.at(-1)}`);
  }

  const tabs = Object.entries(VIEWS).map(([view, label]) => [view, button(label, () => show(view), ".small")]);
  const resultsBar = progressBar("results");
  const save = tool("Save this page", async () => download(`${stem}-${showing}.html`, (await work(showing)).page));
  setTools(html(".tabs", { role: "group", "aria-label": "View" }, tabs.map(([, tab]) => tab)), save,
    of?.name ? tool("Markbook", () => goTo("marks", of)) : tool("Add names from a class file", addNames),
    tool("Download results", downloadResults), resultsBar,
    tool("Close", restart));
  return show(/\.csv$/i.test(files[0].name) ? "report" : "replay");
}

export function openLog(visit, query, logs) {
  if (logs) return showLogs(visit, logs);
  showScreen("log", "Open a log");
  return drawSaved("saved-logs");
}

onChosenFiles("log-choose", "log-files", (...files) => chooseFiles(files).catch(complain));
byId("log-locked").onchange = ({ target }) => (byId("log-key").hidden = !target.checked);
keyControl("log-key");

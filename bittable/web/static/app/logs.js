// Open a log: its replay, its audit, the lab's report and its results.

import { byId, html } from "../common/dom.js";
import { pageFrame, showOnStage, showWaiting } from "./frames.js";
import { keyControl, keyDigits } from "./key.js";
import { callWithFiles, news } from "./python.js";
import { drawSaved } from "./saved_lists.js";
import { button, complain, download, sentence, setTools, showScreen } from "./shell.js";

const MOST_MEGABYTES = 200;
const VIEWS = { replay: "Replay", audit: "Audit", report: "Report" };
const NO_SECOND_BRAND = "<style>.top .brand { display: none; }</style>";

let chosen = null;
let reopen;

export function chooseLogs(files) {
  if (!files.length) return;
  if ([...files].reduce((sum, { size }) => sum + size, 0) > MOST_MEGABYTES * 1e6) {
    return complain(`The app opens up to ${MOST_MEGABYTES} MB at a time. Choose fewer files, or use the installed command`);
  }
  chosen = [...files].sort((one, other) => one.name.localeCompare(other.name));
  if (location.hash === "#log") reopen();
  else location.hash = "#log";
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

function showLogs(visit, files) {
  const names = files.map(({ name }) => `./${name}`);
  const stem = files[0].name.replace(/(\.\w+)?(\.gz)?$/, "");
  const key = byId("log-locked").checked ? keyDigits() : "";
  const answers = {};
  const work = (job) => (answers[job] ??= Promise.all(files.map(async (file) => [file.name, await file.arrayBuffer()]))
    .then((contents) => callWithFiles(contents, job, names, key)));
  let showing;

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
    button("Download results", downloadResults, ".small"), resultsBar,
    button("Close", visit.again, ".small"));
  return show(/\.csv$/i.test(files[0].name) ? "report" : "replay");
}

export function openLog(visit) {
  const files = chosen;
  [chosen, reopen] = [null, visit.again];
  if (files) return showLogs(visit, files);
  showScreen("log", "Open a log");
  return drawSaved(byId("saved-logs"), chooseLogs);
}

byId("log-choose").onclick = () => byId("log-files").click();
byId("log-files").onchange = ({ target }) => {
  chooseLogs(target.files);
  target.value = "";
};
byId("log-locked").onchange = ({ target }) => (byId("log-key").hidden = !target.checked);
keyControl(byId("log-key"));

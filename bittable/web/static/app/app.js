// Starts the app: its screens, and the files that are dropped on it.

import { html, refill, setText } from "../common/dom.js";
import { openClass } from "./class_form.js";
import { offerSheet } from "./frames.js";
import { openLessons } from "./lesson_sheets.js";
import { chooseFiles, openLog } from "./logs.js";
import { openMarkbook } from "./markbook.js";
import { facts, partText } from "./parts.js";
import { drawBoards } from "./pictures.js";
import { news, startPython } from "./python.js";
import { openSetup } from "./setup.js";
import { complain, showScreen } from "./shell.js";
import { openVirtualTable } from "./virtual_table.js";
import { isInPlay, restart, screens } from "./visits.js";
import { openWatch } from "./watch.js";

async function openAbout() {
  showScreen("about", "Privacy and licences");
  const licences = JSON.parse(await partText("licences.json"));
  refill("licences", licences.map(({ title, text }) =>
    html("details", html("summary", title), html("pre", text))));
}

/** Of questions or of names. The other spreadsheets that the app opens are results, which have these columns. */
async function isSheet(file) {
  const start = await file.slice(0, 1024).text().catch(() => "");
  return /\.(xlsx|csv|tsv)$/i.test(file.name) && !/session\W+round\W+game/i.test(start.replaceAll("\0", ""));
}

Object.assign(screens, { try: openVirtualTable, setup: openSetup, class: openClass, marks: openMarkbook, log: openLog, watch: openWatch, lessons: openLessons, about: openAbout });
news.fault = complain;
// A file dropped anywhere is a quiz, a class list, a class or a log. Left to itself, the browser would leave the app for it.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", async (event) => {
  event.preventDefault();
  const files = [...event.dataTransfer.files];
  if (files.length === 1 && (await isSheet(files[0]))) offerSheet(files[0]);
  else if (files.length && isInPlay()) complain("Stop the table before you open a log or a class");
  else chooseFiles(files).catch(complain);
});
setText("version", facts.version);
drawBoards();
restart();
startPython().catch(complain);

// The app's first screen, and the way from one screen to another.

import { byId, html, setText } from "../common/dom.js";
import { openClass } from "./class_form.js";
import { closePages, offerSheet } from "./frames.js";
import { fixGames } from "./games.js";
import { openLessons } from "./lesson_sheets.js";
import { chooseFiles, chooseLesson, openLog } from "./logs.js";
import { chooseMarkbook, openMarkbook } from "./markbook.js";
import { facts, partText } from "./parts.js";
import { drawBoards } from "./pictures.js";
import { news, startPython, tell } from "./python.js";
import { openSetup } from "./setup.js";
import { ask, complain, setTools, showScreen } from "./shell.js";
import { openVirtualTable } from "./virtual_table.js";
import { openWatch } from "./watch.js";

async function openAbout() {
  showScreen("about", "Privacy and licences");
  const licences = JSON.parse(await partText("licences.json"));
  byId("licences").replaceChildren(...licences.map(({ title, text }) =>
    html("details", {}, html("summary", {}, title), html("pre", {}, text))));
}

const LIST_ACTIONS = { openLesson: chooseLesson, openMarkbook: chooseMarkbook }; // of every list of classes
const SCREENS = { try: openVirtualTable, setup: openSetup, class: openClass, marks: openMarkbook, log: openLog, watch: openWatch, lessons: openLessons, about: openAbout };

/** One stay on a screen. While it has a `warning`, leaving it or closing the tab asks first. */
function newVisit() {
  const undoings = [];
  return {
    address: location.hash,
    question: "Stop this table?",
    warning: null,
    isOver: false,
    /** What is started after the visit has ended is undone at once. */
    onLeave(undo) {
      if (this.isOver) undo();
      else undoings.unshift(undo);
    },
    async end() {
      this.isOver = true;
      this.warning = null;
      for (const undo of undoings.splice(0)) await Promise.resolve().then(undo).catch(complain);
    },
    /** Something within the visit that can be undone alone. */
    part() {
      const part = newVisit();
      this.onLeave(() => part.end());
      return part;
    },
    again: () => go(true),
  };
}

let visit;
let going = Promise.resolve();

async function change(again) {
  if (visit?.address === location.hash && !again) return;
  if (visit?.warning && !(await ask(visit.question, visit.warning, "Stop it"))) {
    history.pushState(null, "", visit.address); // replacing would lose the entry that Back went to
    return;
  }
  complain(null);
  if (visit) {
    await visit.end();
    tell("stop");
  }
  closePages();
  setTools();
  const mine = (visit = newVisit());
  const [name, query] = location.hash.slice(1).split("?");
  const asked = new URLSearchParams(query);
  fixGames(asked.get("games")?.split(","));
  if (!Object.hasOwn(SCREENS, name)) return showScreen("home", "");
  Promise.resolve(SCREENS[name](mine, asked, LIST_ACTIONS)).catch((error) => mine.isOver || complain(error));
}

/** Of questions or of names. The other spreadsheets that the app opens are results, which have these columns. */
async function isSheet(file) {
  const start = await file.slice(0, 1024).text().catch(() => "");
  return /\.(xlsx|csv|tsv)$/i.test(file.name) && !/session\W+round\W+game/i.test(start.replaceAll("\0", ""));
}

const go = (again) => (going = going.then(() => change(again)).catch(complain));

news.fault = complain;
addEventListener("hashchange", () => go(false));
addEventListener("beforeunload", (event) => visit?.warning && event.preventDefault());
// A file dropped anywhere is a quiz, a class list, a class or a log. Left to itself, the browser would leave the app for it.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", async (event) => {
  event.preventDefault();
  const files = [...event.dataTransfer.files];
  if (files.length === 1 && (await isSheet(files[0]))) offerSheet(files[0]);
  else if (files.length && visit.warning) complain("Stop the table before you open a log or a class");
  else chooseFiles(files).catch(complain);
});
setText(byId("version"), facts.version);
drawBoards();
go(false);
startPython().catch(complain);

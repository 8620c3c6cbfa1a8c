// The way from one screen to another, and what is undone on leaving.

import { ask } from "../common/dialogs.js";
import { closePages } from "./frames.js";
import { fixGames } from "./games.js";
import { tell } from "./python.js";
import { complain, setTools, showScreen } from "./shell.js";

/** By the name in its address, the function that opens each: `(visit, query, handed)`. */
export const screens = {};

let visit;
let going = Promise.resolve();

export const isInPlay = () => Boolean(visit?.warning);

/** A stay on a screen, or a part of one. While it has a `warning`, leaving it or closing the tab asks first. */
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
  };
}

async function change(again, handed) {
  if (visit?.address === location.hash && !again) return;
  if (isInPlay() && !(await ask(visit.question, visit.warning, "Stop it"))) {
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
  if (!Object.hasOwn(screens, name)) return showScreen("home", "");
  Promise.resolve(screens[name](mine, asked, handed)).catch((error) => mine.isOver || complain(error));
}

const go = (again, handed) => (going = going.then(() => change(again, handed)).catch(complain));

/** Ends the visit, and opens the screen that the address names afresh. */
export const restart = () => go(true);

/** Opens a screen on what it is `handed`, such as a class or some logs. */
export function goTo(name, handed) {
  location.hash = name;
  go(true, handed);
}

addEventListener("hashchange", () => go(false));
addEventListener("beforeunload", (event) => isInPlay() && event.preventDefault());

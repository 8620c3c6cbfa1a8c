// Markbook: the choice of a class, and then its marks, with no bridge.

import { byId } from "../common/dom.js";
import { callWithClass, holdClass } from "./classes.js";
import { showPage, showWaiting } from "./frames.js";
import { drawSaved } from "./saved_lists.js";
import { startSaving } from "./saving.js";
import { button, setTools, showScreen } from "./shell.js";

let chosen = null;
let reopen;

export function chooseMarkbook(opened) {
  chosen = opened;
  if (location.hash === "#marks") reopen();
  else location.hash = "#marks";
}

async function showMarkbook(visit, opened) {
  showWaiting(opened.name, "Opening the class…");
  const held = await holdClass(opened);
  visit.onLeave(held.release);
  if (visit.isOver) return;
  await callWithClass("start_markbook", held, held.bytes);
  if (visit.isOver) return;
  const rescues = startSaving(held, { warn: (warning) => (visit.warning = warning), onEnd: (undo) => visit.onLeave(undo) });
  visit.question = "Close the markbook?";
  setTools(...rescues, button("Close", visit.again, ".small"));
  await showPage("/markbook");
}

export async function openMarkbook(visit, query, actions) {
  const opened = chosen;
  [chosen, reopen] = [null, visit.again];
  const showList = () => {
    showScreen("marks", "Markbook");
    return drawSaved(byId("marks-classes"), { ...actions, onOpen: chooseMarkbook });
  };
  if (!opened) return showList();
  await showMarkbook(visit, opened).catch(async (error) => {
    if (!visit.isOver) await showList();
    throw error;
  });
}

// Markbook: the choice of a class, and then its marks, with no bridge.

import { givenClass, holdClass } from "./classes.js";
import { showPage, showWaiting } from "./frames.js";
import { call } from "./python.js";
import { drawSaved } from "./saved_lists.js";
import { startSaving } from "./saving.js";
import { setTools, showScreen, tool } from "./shell.js";
import { restart } from "./visits.js";

async function showMarkbook(visit, opened) {
  showWaiting(opened.name, "Opening the class…");
  const held = await holdClass(opened);
  visit.onLeave(held.release);
  if (visit.isOver) return;
  await call("start", "markbook.Markbook", ...givenClass(held, held.bytes));
  if (visit.isOver) return;
  visit.question = "Close the markbook?";
  setTools(startSaving(visit, held, (warning) => (visit.warning = warning)), tool("Close", restart));
  await showPage("/markbook");
}

function showList() {
  showScreen("marks", "Markbook");
  return drawSaved("marks-classes");
}

export async function openMarkbook(visit, query, opened) {
  if (!opened) return showList();
  await showMarkbook(visit, opened).catch(async (error) => {
    if (!visit.isOver) await showList();
    throw error;
  });
}

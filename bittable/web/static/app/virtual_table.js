// Try it now: the virtual table, with bots.

import { byId } from "../common/dom.js";
import { closePages, showPage, showWaiting } from "./frames.js";
import { chosenGames, gameChoice } from "./games.js";
import { call } from "./python.js";
import { paceChangedSince } from "./setup.js";
import { attempt, setTools, tool } from "./shell.js";

const BOTS = 2;

export async function openVirtualTable(visit, query) {
  const bots = query.has("alone") ? 0 : BOTS;
  async function start() {
    closePages();
    showWaiting("Try it now", "Switching the virtual micro:bits on…");
    await call("start", "table.PracticeTable", { bots, games: chosenGames(), settings: paceChangedSince() });
    if (visit.isOver) return;
    visit.warning = "A virtual table's scores are not kept.";
    setTools(tool("Choose the games", () => byId("try-games").showModal(), ".choose-games"));
    await showPage("/table");
  }

  byId("try-again").onclick = attempt(start);
  await start();
}

gameChoice("try-game-list");

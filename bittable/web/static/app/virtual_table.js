// Try it now: the virtual table, with bots.

import { html } from "../common/dom.js";
import { closePages, showPage, showWaiting } from "./frames.js";
import { facts } from "./parts.js";
import { call } from "./python.js";
import { attempt, setTools } from "./shell.js";

const BOTS = 2;

export async function openVirtualTable(visit, query) {
  const game = html("select", { "aria-label": "Game" }, facts.games.map(({ name, title }) => html("option", { value: name }, title)));
  if (facts.games.some(({ name }) => name === query.get("game"))) game.value = query.get("game");

  async function start() {
    closePages();
    showWaiting("Try it now", "Switching the virtual micro:bits on…");
    await call("start_table", { bots: BOTS, game: game.value });
    if (visit.isOver) return;
    visit.warning = "A virtual table's scores are not kept.";
    setTools(html("label", {}, html("span.wide", {}, "Start again with "), game));
    await showPage("/table");
  }

  game.onchange = attempt(start);
  await start();
}

// The choice of games. One choice serves every screen, so a school that allows no bets makes it once.

import { byId, html } from "../common/dom.js";
import { facts } from "./parts.js";
import { recall, remember } from "./shell.js";

const ALL = facts.games.map(({ name }) => name);
// Every file:// page may share one storage, and a choice made in another copy must not undo a kit's.
const MEMORY = ["games", ...facts.first_games].join(".");
const boxes = [];
let usual = [recall(MEMORY), facts.first_games].find(Array.isArray);
let chosen;
let fixed = [];

/** As `Settings.games` has them: no names stands for every game. */
export const chosenGames = () => (fixed.length ? fixed : chosen.length === ALL.length ? [] : chosen);

/** A lesson's link names its games. They replace the choice, which is hidden, for that screen only. */
export function fixGames(names) {
  fixed = ALL.filter((name) => names?.includes(name));
  document.body.classList.toggle("fixed-games", fixed.length > 0);
}

export const areGamesFixed = () => fixed.length > 0;

/** A class's own games show only while it is chosen: with no `names`, the usual ones are back. */
export function chooseGames(names = usual) {
  const known = ALL.filter((name) => names.includes(name));
  chosen = known.length ? known : ALL;
  for (const box of boxes) {
    box.checked = chosen.includes(box.value);
    box.disabled = box.checked && chosen.length === 1;
  }
}

export function gameChoice(place) {
  function onchange({ target }) {
    chooseGames(target.checked ? [...chosen, target.value] : chosen.filter((name) => name !== target.value));
    remember(MEMORY, (usual = chosenGames()));
  }
  byId(place).append(...facts.games.map(({ name, title }) => {
    boxes.push(html("input", { type: "checkbox", name: "games", value: name, onchange }));
    return html("label", boxes.at(-1), title);
  }));
  chooseGames(chosen);
}

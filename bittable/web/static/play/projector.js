// What the class sees: how to join and who has, and then the felt. It has no control over the game.

import { stayAwake } from "../common/browser.js";
import { byId, html, keyedList, plural, range, redraw, setShown, setText } from "../common/dom.js";
import { openSession } from "../common/session.js";
import { felt } from "../table/felt.js";
import { drawingOf } from "../table/games.js";
import { followOwnTable } from "../table/live.js";
import { gameName, isTooEarlyToRank, nameTag, ranked } from "../table/seats.js";
import { drawInvitation } from "./invitation.js";

const LEADERS = 3;
const MANY_SEATS = 12;
const CROWD = 32;
const QUIET = "The dealer cannot be heard. This is the last that it said.";

const table = felt(() => true);
let bridgeTrouble = "";
let isQuiet = false;

const showTrouble = () => setText("trouble", bridgeTrouble || (isQuiet ? QUIET : ""));
const showArrivals = keyedList("arrivals", ({ seat, name }) => `${seat} ${name}`,
  (seat) => ({ element: html("li", nameTag(seat)) }));

/** A place is left out while more share it than there is room to name. */
export function leaders(state) {
  const top = isTooEarlyToRank(state) ? [] : ranked(state).filter(({ place }) => place && place <= LEADERS);
  const named = top.filter(({ place }) => top.findLastIndex((row) => row.place === place) < LEADERS);
  return named.map(({ seat, name, place, score }) => ({ seat, name, place, score: drawingOf(state.game).figure(score) }));
}

/** How a board with no keypad answers, with no words: A steps through the numbers, and B sends one. */
function drawHowToPick(options) {
  setShown("how-to-pick", options);
  byId("how-to-pick").ariaLabel = `On a micro:bit, button A steps from 1 to ${options}, and button B sends the answer`;
  redraw("how-to-pick", options, () => [
    html("span", range(options).map((index) => html("i", index + 1))),
    html("span.board", html("b", "A"), html("span", "?"), html("b", "B")),
    html("span.sent", "✓"),
  ]);
}

followOwnTable(({ state }) => {
  const inLobby = !state.phase || ["starting", "lobby"].includes(state.phase);
  const present = state.seats.filter((seat) => seat.present);
  isQuiet = Boolean(state.quiet && state.phase);
  showTrouble();
  setShown("lobby", inLobby);
  byId("strip").hidden = table.element.hidden = inLobby;
  byId("arrivals").classList.toggle("many", present.length > MANY_SEATS);
  byId("arrivals").classList.toggle("crowd", present.length > CROWD);
  setText("game", gameName(state));
  setText("count", present.length ? plural(present.length, "player") : "Waiting for players");
  showArrivals(present);
  table.update(state);
  drawHowToPick((state.phase === "playing" && (state.tally?.options ?? state.captions?.labels.length)) || 0);
  redraw("leaders", state.phase === "podium" ? [] : leaders(state), (rows) => rows.map((row) =>
    html("li", html("span.soft", `${row.place}.`), nameTag(row), html("b", row.score))));
});
openSession("/projector/socket", {
  joining(message) {
    for (const id of ["invitation", "small-invitation"]) drawInvitation(id, message);
  },
  trouble({ text }) {
    bridgeTrouble = text;
    showTrouble();
  },
});

const offerFullScreen = () => (byId("full-screen").hidden = !document.fullscreenEnabled || Boolean(document.fullscreenElement));
byId("full-screen").onclick = () => document.documentElement.requestFullscreen();
document.onfullscreenchange = offerFullScreen;
offerFullScreen();
table.element.hidden = true;
byId("main").append(table.element);
stayAwake(); // this window may be hiding the console

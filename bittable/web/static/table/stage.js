// One table as a spectator sees it, live or replayed: felt, standings and commentary.

import { html, keyedList, redraw, setText } from "../common/dom.js";
import { felt } from "./felt.js";
import { drawingOf } from "./games.js";
import { nameTag, ranked } from "./seats.js";

const MANY_SEATS = 8;
const CROWD = 16;

const isCrowded = ({ seats }) => seats.length > CROWD;

function standingsRows(rows) {
  return rows.map((row) => html(row.followed ? "li.followed" : "li", { "data-seat": row.seat },
    html("span.rank", row.place), nameTag(row), html("b", row.score)));
}

export function stage() {
  const table = felt(isCrowded);
  const heading = html("h2");
  const standings = html("ol.standings");
  const chart = html(".slot");
  const showChart = keyedList(chart, ({ game }) => game, ({ game }) => drawingOf(game).chart());
  const lines = html("ol");
  const log = html(".commentary", { role: "log", "aria-label": "Commentary", tabindex: 0 }, lines);
  const showLines = keyedList(lines, ({ id, text }) => `${id} ${text}`, ({ kind, text }) => ({ element: html("li", { "data-kind": kind }, text) }));
  const element = html(".stage", table.element, html("aside",
    html("section.panel", heading, standings, chart),
    html("section.panel.talk", html("h2", "Commentary"), log)));
  return {
    element,
    /** `hushed` keeps a screen reader from reading out the new lines, as it could not at a full table. */
    update({ state, history, comments, followed }, hushed = false) {
      log.ariaLive = hushed || state.seats.length > MANY_SEATS ? "off" : "polite";
      const drawing = drawingOf(state.game);
      table.update(state, followed);
      element.classList.toggle("crowded", isCrowded(state));
      setText(heading, state.private && state.phase !== "podium" ? "The leaders are shown at the end" : `Standings: ${drawing.standings}`);
      standings.classList.toggle("long", state.seats.length > MANY_SEATS);
      const rows = ranked(state).filter(({ place }) => place || !state.private).map(({ seat, name, place, score }) =>
        ({ seat, name, followed: seat === followed, place: place || "–", score: drawing.figure(score ?? 0) }));
      redraw(standings, rows, standingsRows);
      showChart(drawing.chart ? [state] : [], history);
      showLines(comments);
    },
  };
}

// The green table: the dealer, the timer and every seat's place. It draws what it is given.

import { clock, html, keyedList, oncePerFrame, plural, redraw, rem, setText } from "../common/dom.js";
import { drawingOf } from "./games.js";
import { gameName, isTooEarlyToRank, nameTag, ordinal, phaseName, ranked, roundName, seatName } from "./seats.js";
import { tallyBoard } from "./tally.js";

const NAMED_DECIDERS = 2;
const STEPS = 3;
const TIMED_PHASES = ["playing", "results"];
// In rem, and as in felt.css.
const NARROW = 32;
const STANDING_HEIGHT = [0, 1.6, 1.6, 1.6, 0.9]; // by the usual number of rows
const LEAST_WIDTH = { narrow: 8.4, wide: 7.2 }; // of a place and its gap
const LOSSES = {
  scores: "The dealer has restarted, and scores from before are lost.",
  seats: "Some boards may have changed seats.",
};

/** `round` is the one that it cut short, if any. */
export const restartNews = ({ round, lost }) => [
  lost.includes("scores") ? LOSSES.scores : "The dealer has restarted.",
  round && `Round ${round} was not finished.`,
  lost.includes("seats") && LOSSES.seats,
].filter(Boolean).join(" ");

const usualRows = (seats) => (seats <= 5 ? 1 : seats <= 12 ? 2 : seats <= 21 ? 3 : 4);

/** There are more rows than usual if a name would not fit. `width` is in rem. */
function gridFor(seats, width) {
  const most = Math.max(1, Math.floor(width / LEAST_WIDTH[width < NARROW ? "narrow" : "wide"]));
  const rows = Math.max(usualRows(seats), Math.ceil(seats / most));
  return { rows, columns: Math.max(1, Math.ceil(seats / rows)) };
}

function progress(table) {
  const deciding = table.seats.filter(({ state }) => state === "playing");
  if (table.paused || table.phase !== "playing" || !deciding.length) return phaseName(table);
  if (deciding.length <= NAMED_DECIDERS) return `Waiting for ${deciding.map(seatName).join(", ")}`;
  return `${deciding.length} still ${drawingOf(table.game).doing}`;
}

function podium({ game, top }) {
  return top.map((seat) => html("li", { "data-place": seat.place, "--height": 4 - seat.place },
    html("h3", nameTag(seat)),
    html("p", seat.score !== null && drawingOf(game).podium(seat.score)),
    html("b", seat.place)));
}

/** Whoever shares a place with someone on the podium is named below it. */
function besidePodium(game, top) {
  if (!top.length) return "Nobody has a score yet.";
  const places = [...new Set(top.slice(STEPS).map(({ place }) => place))];
  return places.map((place) => {
    const tied = top.slice(STEPS).filter((seat) => seat.place === place);
    const score = tied[0].score === null ? "" : `, with ${drawingOf(game).podium(tied[0].score)}`;
    return `Also ${ordinal(place)}${score}: ${tied.map(seatName).join(", ")}.`;
  }).join(" ");
}

function placings({ game, rest }) {
  return rest.map((seat) => html("li", { "data-seat": seat.seat },
    html("span.rank", seat.place ? ordinal(seat.place) : "–"), nameTag(seat), html("b", drawingOf(game).figure(seat.score ?? 0))));
}

/** Where `standsAlone(table)`, no standings are in view beside it. So each place has its score, and the podium lists everyone. */
export function felt(standsAlone = () => false) {
  const title = html("h2");
  const round = html("p.round");
  const doing = html("p.doing", { role: "status" });
  const timer = html("p.timer", { role: "timer" });
  const centre = html(".slot");
  const loss = html("p.loss", { role: "status" });
  const board = tallyBoard();
  const places = html("ul.places");
  const winners = html("ol.podium");
  const tied = html("p.tied");
  const others = html("ol.placings", { "aria-label": "The other places" });
  const element = html("section.felt", { "aria-label": "The table" },
    html("header", html(".game", title, round), centre, html(".progress", timer, doing)),
    loss, board.element, places, winners, tied, others);
  const showCentre = keyedList(centre, ({ game }) => game, ({ game }) => drawingOf(game).centre());
  const showPlaces = keyedList(places, ({ seat, game }) => `${game} ${seat}`,
    ({ game }) => drawingOf(game).place());

  let shown = null;
  let room = { width: Infinity, height: Infinity }; // for the places, in rem
  const redrawSoon = oncePerFrame(() => shown && update(...shown));
  new ResizeObserver(([{ contentRect: { width, height } }]) => {
    if (!width) return;
    room = { width: width / rem(), height: height / rem() };
    redrawSoon();
  }).observe(places);

  /** `followed` is the number of a seat to pick out. */
  function update(table, followed = null) {
    shown = [table, followed];
    const { game, phase, seats } = table;
    const [drawing, usual] = [drawingOf(game), usualRows(seats.length)];
    const { rows, columns } = gridFor(seats.length, room.width);
    Object.assign(element.dataset, { game, phase, rows: usual });
    element.style.setProperty("--rows", rows);
    element.style.setProperty("--columns", columns);
    const showsScores = standsAlone(table) && !table.private;
    const height = room.height - (showsScores ? rows * STANDING_HEIGHT[usual] : 0);
    const context = drawing.context?.(table, { rows, usualRows: usual, height });
    setText(title, gameName(table));
    setText(round, table.game_round && phase !== "lobby" && (table.tally || !table.private) ? roundName(table) : plural(seats.filter(({ present }) => present).length, "player"));
    setText(loss, table.lost.map((word) => LOSSES[word]).join(" "));
    loss.hidden = !table.lost.length;
    setText(doing, (!table.paused && context?.news) || progress(table));
    setText(timer, table.seconds_left && TIMED_PHASES.includes(phase) ? clock(table.seconds_left) : "");
    showCentre(drawing.centre && phase !== "podium" ? [table] : []);
    element.classList.toggle("private", Boolean(table.private));
    board.update(table);
    winners.hidden = tied.hidden = others.hidden = phase !== "podium";
    places.hidden = phase === "podium" || Boolean(table.private && table.tally?.counts);
    showPlaces(seats.map((seat) => ({ ...seat, game })), { ...context, followed, dealer: table.dealer, figure: showsScores ? drawing.figure : null, isRanked: !isTooEarlyToRank(table) });
    if (!winners.hidden) {
      const order = ranked(table);
      const top = order.filter(({ place }) => place && place <= STEPS);
      const onSteps = top.slice(0, STEPS);
      const rest = showsScores && top.length ? order.slice(onSteps.length) : [];
      redraw(winners, { game, top: onSteps }, podium);
      redraw(others, { game, rest }, placings);
      setText(tied, rest.length ? "" : besidePodium(game, top));
    }
  }

  return { element, update };
}

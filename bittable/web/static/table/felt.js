// The green table: the dealer, the timer and every seat's place. It draws what it is given.

import { hand } from "./cards.js";
import { clock, html, keyedList, plural, redraw, setText } from "../common/dom.js";
import { drawingOf } from "./games.js";
import { gameName, nameTag, phaseName, ranked, roundName, seatName } from "./seats.js";
import { tallyBoard } from "./tally.js";

const NAMED_DECIDERS = 2;
const STEPS = 3;
const TIMED_PHASES = ["playing", "results"];
const GUESS_ROWS = [0, 10, 5, 4, 4]; // at most, by the number of rows of seats
const FEWEST_GUESS_ROWS = 4;
const LOSSES = {
  scores: "The dealer has restarted, and scores from before are lost.",
  seats: "Some boards may have changed seats.",
};

function gridFor(seats) {
  const rows = seats <= 5 ? 1 : seats <= 12 ? 2 : seats <= 21 ? 3 : 4;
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
    html("h3", {}, nameTag(seat)),
    html("p", {}, seat.score !== null && drawingOf(game).podium(seat.score)),
    html("b", {}, seat.place)));
}

/** Whoever shares a place with someone on the podium is named below it. */
function besidePodium(game, top) {
  if (!top.length) return "Nobody has a score yet.";
  const places = [...new Set(top.slice(STEPS).map(({ place }) => place))];
  return places.map((place) => {
    const tied = top.slice(STEPS).filter((seat) => seat.place === place);
    const score = tied[0].score === null ? "" : `, with ${drawingOf(game).podium(tied[0].score)}`;
    return `Also ${["1st", "2nd", "3rd"][place - 1]}${score}: ${tied.map(seatName).join(", ")}.`;
  }).join(" ");
}

export function felt() {
  const title = html("h2");
  const round = html("p.round");
  const doing = html("p.doing", { role: "status" });
  const timer = html("p.timer", { role: "timer" });
  const dealerCards = hand();
  const dealerTotal = html("span.total");
  const houseRule = html("span.rule");
  const dealer = html(".house", { role: "group", "aria-label": "Dealer's hand" },
    dealerCards.element, html("p.verdict", {}, dealerTotal, houseRule));
  const key = html("ul.peg-key", {},
    html("li", {}, html("i.bull"), html("b", {}, "Bull"), " right digit, right place"),
    html("li", {}, html("i.cow"), html("b", {}, "Cow"), " right digit, wrong place"));
  const loss = html("p.loss", { role: "status" });
  const board = tallyBoard();
  const places = html("ul.places");
  const winners = html("ol.podium");
  const tied = html("p.tied");
  const element = html("section.felt", { "aria-label": "The table" },
    html("header", {}, html(".game", {}, title, round), dealer, key, html(".progress", {}, timer, doing)),
    loss, board.element, places, winners, tied);
  const showPlaces = keyedList(places, ({ seat, game }) => `${game} ${seat}`,
    ({ game }) => drawingOf(game).place());

  function update(table) {
    const { game, phase, seats } = table;
    const { rows, columns } = gridFor(seats.length);
    Object.assign(element.dataset, { game, phase, rows });
    element.style.setProperty("--rows", rows);
    element.style.setProperty("--columns", columns);
    const longest = Math.max(FEWEST_GUESS_ROWS, ...seats.map(({ guesses }) => guesses.length));
    const guessRows = Math.min(GUESS_ROWS[rows], longest);
    element.style.setProperty("--guess-rows", guessRows);
    setText(title, gameName(table));
    setText(round, table.round && phase !== "lobby" && (table.tally || !table.private) ? roundName(table) : plural(table.seats.length, "player"));
    setText(loss, table.lost.map((word) => LOSSES[word]).join(" "));
    loss.hidden = !table.lost.length;
    setText(doing, progress(table));
    setText(timer, table.seconds_left && TIMED_PHASES.includes(phase) ? clock(table.seconds_left) : "");
    dealer.hidden = !drawingOf(game).cards || phase === "podium";
    key.hidden = !drawingOf(game).pegs || phase === "podium";
    dealerCards.update(table.dealer.cards);
    setText(dealerTotal, table.dealer.total ?? "");
    setText(houseRule, table.stick_total ? `Dealer sticks at ${table.stick_total}` : "Dealer");
    element.classList.toggle("private", Boolean(table.private));
    board.update(table);
    winners.hidden = tied.hidden = phase !== "podium";
    places.hidden = phase === "podium" || Boolean(table.private && table.tally?.counts);
    showPlaces(seats.map((seat) => ({ ...seat, game })), { guessRows });
    if (!winners.hidden) {
      const top = ranked(table).filter(({ place }) => place && place <= STEPS);
      redraw(winners, { game, top: top.slice(0, STEPS) }, podium);
      setText(tied, besidePodium(game, top));
    }
  }

  return { element, update };
}

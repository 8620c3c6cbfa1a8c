// Bulls and Cows on the felt: each seat's guesses, the key to their pegs, and who won.

import { html, keyedList, plural, range } from "../common/dom.js";
import { idle, place } from "../table/places.js";
import { seatName } from "../table/seats.js";

const GUESS_ROWS = [0, 10, 5, 4, 4]; // at most, by the number of rows of seats
const FEWEST_GUESS_ROWS = 4;
const NAMED_WINNERS = 4;
// In rem, and as in felt.css.
const GUESS_HEIGHT = 1.05;
const BESIDE_GUESSES = [0, 4.1, 4.1, 4.1, 2.8]; // by the number of rows of seats

/** `rows` of places share `height`, in rem, and `usualRows` is how many there are on a wide screen. */
function context({ phase, seats, digits }, { rows, usualRows, height }) {
  const longest = Math.max(FEWEST_GUESS_ROWS, ...seats.map(({ guesses }) => guesses.length));
  const fitting = Math.max(1, Math.floor((height / rows - BESIDE_GUESSES[usualRows]) / GUESS_HEIGHT));
  const solved = phase === "results" ? seats.filter(({ result }) => result?.solved) : [];
  const winners = solved.filter(({ turns }) => solved.every((other) => turns <= other.turns));
  return { guessRows: Math.min(GUESS_ROWS[usualRows], longest, fitting), digits, winners, news: winners.length && whoWon(winners) };
}

function whoWon(winners) {
  const who = winners.length > NAMED_WINNERS ? `${winners.length} marked ★` : winners.map(seatName).join(", ");
  return `${who} ${winners.length > 1 ? "win" : "wins"}, in ${plural(winners[0].turns, "turn")}`;
}

function raceStatus(seat, { winners }) {
  const { result } = seat;
  if (winners.some((winner) => winner.seat === seat.seat)) return ["won", `★ Won in ${seat.turns}`];
  if (result?.solved) return ["done", `Solved in ${seat.turns}`];
  if (result?.secret) return ["lost", `It was ${result.secret}`];
  return seat.state === "playing" ? ["deciding", `Turn ${seat.turns + 1}`] : idle(seat);
}

function guessRow({ turn, guess, bulls, cows }) {
  const pegs = range(guess.length).map((peg) => html(peg < bulls ? "i.bull" : peg < bulls + cows ? "i.cow" : "i"));
  const answer = `${plural(bulls, "bull")}, ${plural(cows, "cow")}`;
  return {
    element: html("li",
      html("span.turn", turn),
      html("span.code", guess),
      html("span.pegs", { role: "img", "aria-label": answer, title: answer }, pegs)),
  };
}

function racePlace() {
  const list = html("ol.guesses");
  const show = keyedList(list, (row) => JSON.stringify(row), guessRow);
  return place(list, raceStatus, (seat, { guessRows, digits }) => {
    list.dataset.unknown = "? ".repeat(digits ?? 1).trim();
    list.style.setProperty("--guess-rows", guessRows);
    show(seat.guesses.slice(-guessRows));
  });
}

const pegKey = () => ({
  element: html("ul.peg-key",
    html("li", html("i.bull"), html("b", "Bull"), " right digit, right place"),
    html("li", html("i.cow"), html("b", "Cow"), " right digit, wrong place")),
});

export const bulls = {
  place: racePlace, centre: pegKey, context, doing: "guessing", standings: "rounds won", unit: "round won", figure: String, podium: (score) => plural(score, "win"),
};

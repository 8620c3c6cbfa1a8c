// How a seat, a game and a phase are named and coloured, on every page.

import { html } from "../common/dom.js";

const COLOURS = ["#5ad1ff", "#ffb454", "#ff8fc7", "#9be564", "#c3a6ff", "#ffe666", "#5eead4", "#ff9580"];
const PHASES = {
  starting: "Starting",
  lobby: "In the lobby",
  waiting: "Waiting for players",
  playing: "In play",
  dealer: "Dealer's turn",
  results: "Results",
  podium: "Final standings",
};

export const seatColour = (seat) => (seat ? COLOURS[(seat - 1) % COLOURS.length] : "#8fa1aa");
export const seatName = ({ seat, name }) => name ?? `Seat ${seat}`;
export const gameName = ({ game_title }) => game_title ?? "bittable";
export const roundName = ({ round, question }) => (question ? `Question ${question.number} of ${question.of}` : `Round ${round}`);

export function phaseName({ paused, phase, tally, seconds_left, seats }) {
  if (paused) return "Paused";
  if (phase === "dealer" && tally) return "Marking";
  if (phase === "waiting" && seconds_left === 0 && seats?.some(({ present }) => present)) return "Get ready";
  return PHASES[phase] ?? "Listening";
}

export const nameTag = (seat) => [
  html("span.chip", { "--seat": seatColour(seat.seat), "aria-hidden": !seat.name && "true" }, seat.seat),
  html(seat.name ? "span.name" : "span.name.unnamed", {}, seatName(seat)),
];

/** Best first, each with its `place`. Equal scores share a place, and those with no score have none. */
export function ranked({ seats, phase }) {
  if (phase === "podium" && seats.every(({ place }) => place !== null)) { // the dealer has said
    return seats.map((seat) => ({ ...seat, place: seat.place || null }))
      .sort((one, other) => (one.place ?? Infinity) - (other.place ?? Infinity) || one.seat - other.seat);
  }
  const scored = seats.filter(({ score }) => score !== null);
  scored.sort((one, other) => other.score - one.score || one.seat - other.seat);
  return [
    ...scored.map((seat) => ({ ...seat, place: 1 + scored.findIndex(({ score }) => score === seat.score) })),
    ...seats.filter(({ score }) => score === null).map((seat) => ({ ...seat, place: null })),
  ];
}

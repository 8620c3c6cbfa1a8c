// How a seat, a game and a phase are named and coloured, on every page.

import { clock, html } from "../common/dom.js";

const COLOURS = ["#5ad1ff", "#ffb454", "#ff8fc7", "#9be564", "#c3a6ff", "#ffe666", "#5eead4", "#ff9580"];
const ALWAYS_WHOLE = 24; // letters, which take at most two lines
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
export const roundName = ({ game_round, question }) => (question ? `Question ${question.number} of ${question.of}` : `Round ${game_round}`);
export const turnClock = ({ phase, seconds_left }) => (phase === "playing" && seconds_left ? clock(seconds_left) : "");

export function phaseName({ paused, phase, tally, seconds_left, seats }) {
  if (paused) return "Paused";
  if (phase === "dealer" && tally) return "Marking";
  if (phase === "waiting" && seconds_left === 0 && seats?.some(({ present }) => present)) return "Get ready";
  return PHASES[phase] ?? "Listening";
}

const ruler = document.createElement("canvas").getContext("2d");

/** A name's width in ems, by which the style sheet sizes it to fit. */
export function ems(text) {
  ruler.font = `700 100px ${getComputedStyle(document.body).fontFamily}`;
  return (ruler.measureText(text).width / 98).toFixed(2);
}

export function nameTag(seat) {
  const name = seatName(seat);
  const width = { "--ems": ems(name) };
  return [
    html("span.chip", { ...width, "--seat": seatColour(seat.seat), "aria-hidden": !seat.name && "true" }, seat.seat),
    html(seat.name ? "span.name" : "span.name.unnamed", { ...width, "--letters": [...name].length, "data-short": [...name].length <= ALWAYS_WHOLE }, name),
  ];
}

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
export const ordinal = (number) => number + ({ one: "st", two: "nd", few: "rd" }[ordinals.select(number)] ?? "th");

/** The seats in order of the places that they were sent with. Those with none come last. */
export const ranked = ({ seats }) => seats.toSorted((one, other) => (one.place || Infinity) - (other.place || Infinity) || one.seat - other.seat);

/** In the first hand only those who are bust have a score, and they must not seem to lead. */
export const isTooEarlyToRank = ({ seats }) => seats.some(({ score, cards }) => score === null && cards.length) && seats.every(({ score }) => !(score > 0));

const UNACCENTED = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ʼ: "", ʻ: "" };

/** A name for searching: without case, accents, spaces or punctuation. Unicode does not take every letter's accent off. */
export const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/./gu, (letter) => UNACCENTED[letter] ?? letter).replace(/[\p{M}\p{P}\s]/gu, "");

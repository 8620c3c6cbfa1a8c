// How each game is drawn. A game that has no entry here is drawn as a generic one.

import { plural, signed } from "../common/dom.js";
import { handPlace, pickPlace, racePlace } from "./places.js";

const GENERIC = {
  place: pickPlace, doing: "deciding", standings: "points", figure: String, podium: (score) => plural(score, "point"), picks: true,
};
const DRAWINGS = new Map([
  ["blackjack", { place: handPlace, doing: "deciding", standings: "points", figure: signed, podium: signed, cards: true }],
  ["bulls", {
    place: racePlace, doing: "guessing", standings: "rounds won", figure: String, podium: (score) => plural(score, "win"), pegs: true,
  }],
]);

export const drawingOf = (game) => DRAWINGS.get(game) ?? GENERIC;

// The list of games that the pages draw. One that has no entry here is drawn as a generic one.
// `place`, `centre` and `chart` each make a part, { element, update }, and only the first is needed.
// `context` gives what the places share, and any `news` for the top of the felt.

import { blackjack } from "../games/blackjack.js";
import { bulls } from "../games/bulls.js";
import { generic } from "../games/generic.js";

const DRAWINGS = new Map(Object.entries({ blackjack, bulls }));

export const drawingOf = (game) => DRAWINGS.get(game) ?? generic;

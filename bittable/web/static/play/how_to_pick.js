// How a board with no keypad answers, with no words: A steps through the numbers, and B sends one.

import { html, range, redraw } from "../common/dom.js";

export function drawHowToPick(element, options) {
  element.hidden = !options;
  element.ariaLabel = `On a micro:bit, button A steps from 1 to ${options}, and button B sends the answer`;
  redraw(element, options, () => [
    html("span", {}, range(options).map((index) => html("i", {}, index + 1))),
    html("span.board", {}, html("b", {}, "A"), html("span", {}, "?"), html("b", {}, "B")),
    html("span.sent", {}, "✓"),
  ]);
}

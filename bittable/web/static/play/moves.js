// A phone's big buttons for the move at hand. Each presses a key of the phone's virtual board.

import { html, range, redraw } from "../common/dom.js";
import { worded } from "../table/wording.js";

const LONG_ANSWER = 48;

/** `tap(key)` presses and lets go. Returns the function that takes the seat's message. */
export function moveButtons(element, tap) {
  const button = (kind, key, ...label) =>
    html(`button.big.${kind}`, { "data-move": key, onclick: () => tap(key) }, label);
  const layouts = {
    choice: () => [
      button("go", "A", "Twist", html("small", "take a card")),
      button("stop", "B", "Stick", html("small", "no more cards")),
    ],
    return: () => [button("go", "A", "Play the next hand")],
    pick: (options, answers) => range(options).map((index) => button(answers ? "option.worded" : "option", String(index + 1),
      String(index + 1), answers && html(answers[index].length > LONG_ANSWER ? "small.long" : "small", worded(answers[index])))),
    guess: (digits) => [
      html(".typed", { "aria-hidden": "true" }, range(digits).map(() => html("span"))),
      ...[..."123456789"].map((digit) => button("digit", digit, digit)), button("delete", "C", "Delete"), button("go", "D", "Guess"),
    ],
  };
  let last = {};
  return ({ move, options, digits: typed = "", ready, sending }, answers) => {
    // The buttons stay, greyed, while a move is on its way, so that nothing jumps under a finger.
    last = sending ? last : { move, options, answers };
    element.dataset.move = last.move ?? "";
    redraw(element, last, () => layouts[last.move]?.(last.options, last.answers));
    element.querySelectorAll(".typed span").forEach((box, index) => (box.textContent = typed[index] ?? ""));
    for (const each of element.querySelectorAll("button")) {
      each.disabled = !move || !ready;
      each.classList.toggle("used", typed.includes(each.dataset.move));
    }
  };
}

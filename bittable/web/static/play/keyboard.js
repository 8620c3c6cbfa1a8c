// Presses go to the server, and the computer's keys stand for a board's.

import { send } from "../common/session.js";

const PLAYER_KEYS = { z: "button_a", x: "button_b", l: "logo", backspace: "C", enter: "D" };
const DEALER_KEYS = { q: "button_a", w: "button_b" };
// Enter works a link or button that was reached with Tab. A board's own keys take Space.
const TAKES_ENTER = "a, button:not([aria-label][data-key]), summary";

function boardKey(event, { player, dealer, dealersTurn }) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.altKey || event.metaKey || document.querySelector("dialog[open]")) return [];
  if (key === "enter" && event.target.matches(TAKES_ENTER)) return [];
  // Told to press the dealer's B, people press B.
  if (dealersTurn && (key === "a" || key === "b")) return [dealer, `button_${key}`];
  if (Object.hasOwn(DEALER_KEYS, key)) return [dealer, DEALER_KEYS[key]];
  if (Object.hasOwn(PLAYER_KEYS, key)) return [player, PLAYER_KEYS[key]];
  return /^[0-9a-d*#]$/.test(key) ? [player, key.toUpperCase()] : [];
}

export function pressKey(board, key, down) {
  document.querySelector(`[data-board="${board}"] [data-key="${key}"]`)?.classList.toggle("down", down);
  send({ do: "key", board, key, down });
}

/** `boards()` gives { player, dealer, dealersTurn }: the boards that the keyboard works. */
export function useKeyboard(boards) {
  // By the physical key, since Shift may come up first and turn "#" into "3".
  const held = new Map();
  const release = (code) => {
    if (held.has(code)) pressKey(...held.get(code), false);
    held.delete(code);
  };
  addEventListener("keydown", (event) => {
    const [board, key] = boardKey(event, boards());
    if (board === undefined) return;
    event.preventDefault();
    // Whoever types a digit means the next Enter for the keypad.
    if (/^\d$/.test(key) && event.target.matches(TAKES_ENTER)) event.target.blur();
    if (event.repeat || held.has(event.code)) return;
    held.set(event.code, [board, key]);
    pressKey(board, key, true);
  });
  // A click leaves no focus behind, or the next Enter would repeat it and not be the keypad's D.
  addEventListener("mousedown", (event) => {
    if (!event.target.closest("a, button")) return;
    event.preventDefault();
    document.activeElement?.blur();
  });
  addEventListener("keyup", ({ code }) => release(code));
  addEventListener("blur", () => [...held.keys()].forEach(release));
}

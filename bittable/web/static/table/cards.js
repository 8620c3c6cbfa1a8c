// Playing cards, from names such as "AH" and "10S". Suits are drawn, since phones make emoji of them.

import { html, keyedList, svg } from "../common/dom.js";

const SUITS = {
  H: ["hearts", "M50 92C22 68 5 52 5 32 5 18 16 9 28 9c10 0 18 6 22 15 4-9 12-15 22-15 12 0 23 9 23 23 0 20-17 36-45 60z"],
  D: ["diamonds", "M50 3Q66 29 88 50 66 71 50 97 34 71 12 50 34 29 50 3z"],
  S: ["spades", "M50 4C26 28 7 41 7 59c0 12 9 20 20 20 8 0 14-4 18-9-1 11-5 19-12 26h34c-7-7-11-15-12-26 4 5 10 9 18 9 11 0 20-8 20-20C93 41 74 28 50 4z"],
  C: ["clubs", "M50 5a21 21 0 0 0-16 35 21 21 0 1 0 11 31c-1 11-5 18-12 25h34c-7-7-11-14-12-25a21 21 0 1 0 11-31A21 21 0 0 0 50 5z"],
};
const FACES = { A: "ace", J: "jack", Q: "queen", K: "king" };

function card(name) {
  const face = name.slice(0, -1);
  const [suit, outline] = SUITS[name.at(-1)];
  const pip = (selector) => svg(selector, { viewBox: "0 0 100 100" }, svg("path", { d: outline }));
  return html(`span.card.${suit}`,
    { role: "img", "aria-label": `${FACES[face] ?? face} of ${suit}`, "data-card": name },
    html("b", face), pip("svg.corner"), pip("svg.pip"));
}

/** Cards that are already down stay still while a new one slides in. */
export function hand() {
  const element = html(".hand");
  const show = keyedList(element, (name, index) => `${index} ${name}`, (name) => ({ element: card(name) }));
  return {
    element,
    update(names) {
      element.style.setProperty("--cards", names.length);
      show(names);
    },
  };
}

// A board with what is wired to it and its switches, the hint above it, and the legend of its LEDs.

import { button, html, redraw, setText } from "../common/dom.js";
import { listen, send } from "../common/session.js";
import { keypad, ledSign, microbit, oled } from "./hardware.js";
import { pressKey } from "./keyboard.js";
import { seatColour } from "../table/seats.js";

const shortcut = (key) => html("kbd", { "aria-hidden": "true" }, key);

function title({ role, seat, name }) {
  if (role === "dealer") return "Dealer";
  const place = seat ? `Seat ${seat}` : { bot: "Bot", phone: "Phone" }[role] ?? "Player";
  return name ? `${place}: ${name}` : place;
}

/** Only the `host` has the switches. It has invite(board) and choose(id). */
export function boardSlot({ id, role }, host) {
  const press = (key, down) => pressKey(id, key, down);
  const command = (what, more) => send({ do: what, board: id, ...more });
  const small = (label, onclick) => button(label, onclick, ".small");
  const isCompact = role === "bot" || role === "phone";
  const board = microbit(!isCompact && press);
  const screen = role === "dealer" && oled();
  const heading = html("h2");
  let latest;
  const power = small("", () => command("power", { on: !latest.powered }));
  const both = button("Hold A+B", () => command("both"), ".small", { "data-key": "both" });
  const [left, right] = role === "dealer" ? "QW" : "ZX";
  const choose = small("Play this one", () => host.choose(id));
  const element = html(`section.slot.${role}${isCompact ? ".compact" : ""}`, { "data-board": id },
    heading,
    html(".wired",
      html(".board", board.element, !isCompact && html(".under", shortcut(left), both, shortcut(right))),
      screen && screen.element,
      role === "player" && keypad(press)),
    Boolean(host) && html(".switches", role === "player" && choose, power,
      role === "player" && button("Open on a phone", () => host.invite(latest), ".small.for-phones"),
      role !== "dealer" && small("Remove", () => command("remove"))));
  return {
    element,
    update(state, { selected, suggested, pixels }) {
      latest = state;
      element.style.setProperty("--seat", role === "dealer" ? "#ff5a4d" : seatColour(state.seat));
      element.setAttribute("aria-label", title(state));
      element.classList.toggle("selected", id === selected);
      choose.hidden = id === selected;
      element.classList.toggle("off", !state.powered);
      redraw(heading, [title(state), id === selected], ([name, yours]) =>
        [name, yours && html("span.yours", "You")]);
      setText(power, state.powered ? "Cut power" : "Power on");
      element.classList.toggle("holding-both", state.holding_both);
      board.show(state.leds, state.meaning);
      if (screen) screen.show(pixels, state.meaning);
      for (const each of element.querySelectorAll("[data-key]")) {
        const wanted = suggested.some(([board, key]) => board === id && key === each.dataset.key);
        each.classList.toggle("suggested", wanted);
      }
    },
  };
}

/** In the server's hint, [A] is a key. */
export function showHint(text) {
  redraw("hint", text, () => html("span",
    text.split(/\[(.+?)\]/).map((part, index) => (index % 2 ? html("kbd", part) : part))));
}

listen({ welcome: ({ signs }) => redraw("legend", signs, () => signs.map(({ leds, meaning }) => html("li", ledSign(leds), meaning))) });

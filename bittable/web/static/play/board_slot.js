// A board with what is wired to it, and its switches.

import { html, redraw, setText } from "../common/dom.js";
import { keypad, ledSign, microbit, oled } from "./hardware.js";
import { seatColour } from "../table/seats.js";

const shortcut = (key) => html("kbd", { "aria-hidden": "true" }, key);

function title({ role, seat, name }) {
  if (role === "dealer") return "Dealer";
  const place = seat ? `Seat ${seat}` : { bot: "Bot", phone: "Phone" }[role] ?? "Player";
  return name ? `${place}: ${name}` : place;
}

/** `page` has press(board, key, down) and send(message); the host's has invite(board) and choose(id) too. */
export function boardSlot({ id, role }, page) {
  const press = (key, down) => page.press(id, key, down);
  const command = (what, more) => page.send({ do: what, board: id, ...more });
  const small = (label, onclick) => html("button.button.small", { type: "button", onclick }, label);
  const isCompact = role === "bot" || role === "phone";
  const board = microbit(!isCompact && press);
  const screen = role === "dealer" && oled();
  const heading = html("h2");
  let latest;
  const power = small("", () => command("power", { on: !latest.powered }));
  const both = small("Hold A+B", () => command("both"));
  both.dataset.key = "both";
  const [left, right] = role === "dealer" ? "QW" : "ZX";
  const hosted = page.invite && role !== "dealer";
  const choose = small("Play this one", () => page.choose(id));
  const element = html(`section.slot.${role}${isCompact ? ".compact" : ""}`, { "data-board": id },
    heading,
    html(".wired", {},
      html(".board", {}, board.element, !isCompact && html(".under", {}, shortcut(left), both, shortcut(right))),
      screen && screen.element,
      role === "player" && keypad(press)),
    page.invite && html(".switches", {}, role === "player" && choose, power,
      hosted && role === "player" &&
        html("button.button.small.for-phones", { type: "button", onclick: () => page.invite(latest) }, "Open on a phone"),
      hosted && small("Remove", () => command("remove"))));
  return {
    element,
    screen,
    update(state, { selected, suggested }) {
      latest = state;
      element.style.setProperty("--seat", role === "dealer" ? "#ff5a4d" : seatColour(state.seat));
      element.setAttribute("aria-label", title(state));
      element.classList.toggle("selected", id === selected);
      choose.hidden = id === selected;
      element.classList.toggle("off", !state.powered);
      redraw(heading, [title(state), id === selected], ([name, yours]) =>
        [name, yours && html("span.yours", {}, "You")]);
      setText(power, state.powered ? "Cut power" : "Power on");
      element.classList.toggle("holding-both", state.holding_both);
      board.show(state.leds, state.meaning);
      if (screen) screen.describe(state.meaning);
      for (const button of element.querySelectorAll("[data-key]")) {
        const wanted = suggested.some(([board, key]) => board === id && key === button.dataset.key);
        button.classList.toggle("suggested", wanted);
      }
    },
  };
}

export function drawLegend(list, signs) {
  redraw(list, signs, () => signs.map(({ leds, meaning }) => html("li", {}, ledSign(leds), meaning)));
}

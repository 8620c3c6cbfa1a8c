// The app's pictures, made from the same drawing of a micro:bit as the virtual table.

import { html, svg } from "../common/dom.js";
import { microbit } from "../play/hardware.js";
import { facts } from "./parts.js";

function board(leds) {
  const drawn = microbit();
  drawn.show(facts.leds[leds], leds);
  return drawn.element;
}

const arrow = () => svg("svg.arrow", { viewBox: "0 0 40 24" }, svg("path", { d: "M2 18Q18 2 36 14M28 16l9-1-2-9" }));

/** The file, the drive that it is dragged to, and the board that the drive is. */
function dragging(role) {
  return [
    html(".file", svg("svg", { viewBox: "0 0 40 50" },
      svg("path.paper", { d: "M4 1h22l13 13v32a3 3 0 0 1 -3 3H4a3 3 0 0 1 -3 -3V4a3 3 0 0 1 3 -3z" }),
      svg("path.fold", { d: "M26 1v13h13zM9 24h22v3H9zM9 31h22v3H9zM9 38h14v3H9z" })), `${role}.hex`),
    arrow(),
    html(".drive", svg("svg", { viewBox: "0 0 60 50" },
      svg("path.lid", { d: "M12 8h36l11 22H1z" }),
      svg("rect.front", { x: 1, y: 30, width: 58, height: 15, rx: 3 }),
      svg("circle.lamp", { cx: 50, cy: 37.5, r: 2.5 })), "MICROBIT"),
    html("span.cable"),
    board({ dealer: "dealer", player: "player", bridge: "table" }[role]),
  ];
}

export function drawBoards() {
  for (const place of document.querySelectorAll("[data-leds]")) place.append(board(place.dataset.leds));
  for (const place of document.querySelectorAll("[data-drag]")) place.append(...dragging(place.dataset.drag));
}

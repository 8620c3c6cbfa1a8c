// Balances over the rounds. The leaders' lines end in their seat numbers; the rest are background.

import { html, oncePerFrame, redraw, rem, signed, svg } from "../common/dom.js";
import { ranked, seatColour } from "../table/seats.js";

const UNITS_IN_A_REM = 16; // so that its text is the page's size, however wide it is
const HEIGHT = 132;
const LEFT = 46;
const TOP = 10;
const BOTTOM = HEIGHT - 22;
const LABELLED = 6;
const LABEL_GAP = 19;

/** Moves labels apart, keeping their order and keeping them in the picture. */
function spread(ends) {
  const labels = ends.map((end) => ({ ...end, at: end.y })).sort((one, other) => one.y - other.y);
  labels.forEach((label, index) => {
    const above = index ? labels[index - 1].at + LABEL_GAP : TOP;
    label.at = Math.min(Math.max(label.at, above), BOTTOM - (labels.length - 1 - index) * LABEL_GAP);
  });
  return labels;
}

function draw({ history: { rounds, balances }, leaders, width }) {
  const right = width - 28;
  const values = Object.values(balances).flat().filter((value) => value !== null);
  if (rounds.length < 2 || !values.length) return html("p.soft", `The chart starts after ${values.length ? "the next hand" : "a hand"} of Blackjack.`);
  const low = Math.min(0, ...values);
  const high = Math.max(low + 1, 0, ...values);
  const x = (index) => LEFT + (index * (right - LEFT)) / (rounds.length - 1);
  const y = (value) => BOTTOM - ((value - low) * (BOTTOM - TOP)) / (high - low);
  const line = (selector, seat, stroke) => svg(selector, {
    stroke,
    points: balances[seat].flatMap((value, index) =>
      (value === null ? [] : `${x(index).toFixed(1)},${y(value).toFixed(1)}`)).join(" "),
  });
  const labelled = leaders.filter((seat) => balances[seat]?.at(-1) != null);
  const others = Object.keys(balances).filter((seat) => !labelled.includes(Number(seat)));
  const marks = [0, ...[low, high].filter((value) => Math.abs(y(value) - y(0)) > 12)];
  const label = `Balances over the last hands, from ${low} to ${high} points`;
  return svg("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label },
    marks.flatMap((value) => [
      svg(value ? "line.grid" : "line.zero", { x1: LEFT, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" }, signed(value)),
    ]),
    svg("text", { x: LEFT, y: HEIGHT - 4 }, rounds[0] ? "Earlier" : "Start"),
    svg("text", { x: right, y: HEIGHT - 4, "text-anchor": "end" }, "Last hand"),
    others.map((seat) => line("polyline.other", seat)),
    labelled.toReversed().map((seat) => line("polyline", seat, seatColour(seat))),
    spread(labelled.map((seat) => ({ seat, y: y(balances[seat].at(-1)) }))).flatMap((end) => [
      svg("line", { x1: right, y1: end.y, x2: right + 10, y2: end.at, stroke: seatColour(end.seat) }),
      svg("circle", { cx: right + 16, cy: end.at, r: 9.5, fill: seatColour(end.seat) }),
      svg("text.end", { x: right + 16, y: end.at + 4.3 }, end.seat),
    ]));
}

export function balanceChart() {
  const element = html("figure.chart");
  let shown = { width: 320 };
  const show = (change) => {
    shown = { ...shown, ...change };
    if (shown.history) redraw(element, shown, draw);
  };
  const fit = () => element.clientWidth && show({ width: Math.floor((element.clientWidth * UNITS_IN_A_REM) / rem()) - 1 });
  new ResizeObserver(oncePerFrame(fit)).observe(element);
  return {
    element,
    update(table, history) {
      show({ history, leaders: ranked(table).slice(0, LABELLED).map(({ seat }) => seat) });
    },
  };
}

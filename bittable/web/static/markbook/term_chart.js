// The term: the class's mean share of the marks in each game that has a most, and one child's.

import { svg } from "../common/dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [400, 190, 46, 16, 26, 24];

/** Each line has a `kind`, a `name`, and a share from 0 to 1, or null, for each of `dates`. */
export function termChart(dates, lines) {
  const x = (index) => LEFT + 8 + (WIDTH - LEFT - RIGHT - 16) * (dates.length > 1 ? index / (dates.length - 1) : 0.5);
  const y = (share) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - share);
  const percent = (share) => `${Math.round(100 * share)}%`;
  const words = lines.map(({ name, shares }) =>
    `${name}: ${shares.map((share, index) => `${dates[index]} ${share === null ? "absent" : percent(share)}`).join(", ")}`);

  function drawLine({ kind, name, shares }, order) {
    const points = shares.flatMap((share, index) => (share === null ? [] : [[x(index), y(share), share, index]]));
    return svg(`g.${kind}`,
      svg("polyline", { points: points.map(([left, top]) => `${left},${top}`).join(" ") }),
      points.map(([cx, cy, share, index]) => svg("circle", { cx, cy, r: dates.length > 30 ? 1.5 : 3.5 },
        svg("title", `${name}, ${dates[index]}: ${percent(share)}`))),
      svg("text", { x: order ? WIDTH - RIGHT : LEFT, y: 13, "text-anchor": order ? "end" : "start" }, `${order ? "╌" : "━"} ${name}`));
  }

  const ends = dates.length > 1 ? [[0, "start"], [dates.length - 1, "end"]] : [[0, "middle"]];
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": words.join(". ") },
    [0, 0.5, 1].flatMap((share) => [
      svg("line.grid", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(share), y2: y(share) }),
      svg("text", { x: LEFT - 6, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
    ]),
    ends.map(([index, anchor]) => svg("text", { x: x(index), y: HEIGHT - 4, "text-anchor": anchor }, dates[index])),
    lines.map(drawLine));
}

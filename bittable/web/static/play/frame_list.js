// The list of radio frames, newest first, and the loss control.

import { byId, html, keyedList, setText } from "../common/dom.js";
import { listen, send } from "../common/session.js";

const ROWS = 60;
const ROWS_AFTER_FREEZE = 2000;

function row({ ms, sender, kind, says, fate, lost, attempt, bytes }) {
  return {
    element: html(`tr${lost ? ".lost" : ""}`, { title: bytes },
      html("td.soft", (ms / 1000).toFixed(2)),
      html("td", sender),
      html("td", html("b", { "data-kind": kind }, kind)),
      html("td", attempt > 1 && html("span.retry", `try ${attempt}`), says),
      html("td", `${lost ? "✗" : "✓"} ${fate}`)),
  };
}

const show = keyedList("frames", ({ number }) => number, row);
const [loss, routine, freeze, enlarge] = ["loss", "routine", "freeze", "enlarge"].map(byId);
let all = [];
let notable = [];
let held = []; // sent during a freeze, oldest first
let overflow = 0;
const draw = () => show(routine.checked ? all : notable);
const frozen = () => freeze.ariaPressed === "true";

/** The list grows to take them all, and keeps that length. */
function list(frames) {
  const newest = frames.toReversed();
  const add = (rows, more) => [...more, ...rows].slice(0, Math.max(ROWS + more.length, rows.length));
  all = add(all, newest);
  notable = add(notable, newest.filter((frame) => !frame.routine));
  draw();
}

routine.onchange = draw;
freeze.onclick = () => {
  freeze.ariaPressed = String(!frozen());
  if (frozen()) overflow = 0;
  else list(held);
  held = [];
};
enlarge.onclick = () => {
  enlarge.ariaPressed = String(document.body.classList.toggle("large-frames"));
  scrollTo(0, 0);
};
loss.oninput = () => send({ do: "loss", percent: Number(loss.value) });
listen({
  connection(isUp) {
    if (isUp) [all, notable, held] = [[], [], []];
  },
  room({ loss: percent }) {
    if (document.activeElement !== loss) loss.value = percent;
    setText("loss-shown", `${percent}%`);
  },
  frames({ frames, sent, lost, retries }) {
    if (frozen()) {
      held.push(...frames);
      overflow += held.splice(0, Math.max(0, held.length - ROWS_AFTER_FREEZE)).length;
    } else list(frames);
    const waiting = frozen() ? `${held.length} will be listed after the freeze.` : "Players repeat a move until the dealer's state shows it.";
    const dropped = overflow ? ` The freeze was too long to keep its first ${overflow}.` : "";
    setText("counts", `${sent} sent · ${lost} lost · ${retries} sent again. ${waiting}${dropped}`);
  },
});

// The list of radio frames, newest first, and the loss control.

import { byId, html, keyedList, setText } from "../common/dom.js";

const ROWS = 60;

function row({ ms, sender, kind, says, fate, lost, attempt, bytes }) {
  return {
    element: html(`tr${lost ? ".lost" : ""}`, { title: bytes },
      html("td.soft", {}, (ms / 1000).toFixed(2)),
      html("td", {}, sender),
      html("td", {}, html("b", { "data-kind": kind }, kind)),
      html("td", {}, attempt > 1 && html("span.retry", {}, `try ${attempt}`), says),
      html("td", {}, `${lost ? "✗" : "✓"} ${fate}`)),
  };
}

export function frameList(send) {
  const show = keyedList(byId("frames"), ({ number }) => number, row);
  const [loss, routine, freeze] = ["loss", "routine", "freeze"].map(byId);
  let all = [];
  let notable = [];
  const draw = () => show(routine.checked ? all : notable);
  const frozen = () => freeze.ariaPressed === "true";
  routine.onchange = draw;
  freeze.onclick = () => (freeze.ariaPressed = String(!frozen()));
  loss.oninput = () => send({ do: "loss", percent: Number(loss.value) });
  return {
    showLoss(percent) {
      if (document.activeElement !== loss) loss.value = percent;
      setText(byId("loss-shown"), `${percent}%`);
    },
    clear() {
      all = [];
      notable = [];
    },
    add({ frames, sent, lost, retries }) {
      setText(byId("counts"), `${sent} sent · ${lost} lost · ${retries} sent again. Players repeat a move until the dealer's state shows it.`);
      if (frozen()) return;
      const newest = frames.toReversed();
      all = [...newest, ...all].slice(0, ROWS);
      notable = [...newest.filter((frame) => !frame.routine), ...notable].slice(0, ROWS);
      draw();
    },
  };
}

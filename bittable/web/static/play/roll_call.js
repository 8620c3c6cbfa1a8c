// The console's roll call: the host goes down the class list, and each child presses a button.

import { button, byId, html, redraw, rescueFocus, setShown, setText } from "../common/dom.js";
import { claimDrop, onChosenFiles } from "../common/files.js";
import { listen, send } from "../common/session.js";
import { openPreview } from "./preview.js";

const dialog = byId("roll-dialog");
const step = (fields) => send({ do: "roll_call", ...fields });
let roll = null;
let isChoosing = false;

const load = (file) => file && openPreview("names", file, () => {
  isChoosing = false;
  if (roll) update(roll);
});

function update(latest) {
  roll = latest;
  const { pupils, turn, news, unanswered, can_undo: canUndo } = roll;
  const called = pupils[turn]?.name;
  const seated = pupils.filter(({ answered }) => answered).length;
  byId("roll-list").hidden = pupils.length > 0 && !isChoosing;
  byId("roll-calling").hidden = byId("roll-other").hidden = !byId("roll-list").hidden;
  setText("roll-called", called ?? `${seated} of ${pupils.length} have answered`);
  setText("roll-asked", called ? "Press A and B together, or tap your name on your phone." : "The class list is remembered for next time.");
  setText("roll-news", news);
  byId("roll-skip").disabled = !called;
  byId("roll-undo").disabled = !canUndo;
  setShown("roll-save", pupils.length);
  byId("roll-by-seat").hidden = !called || !unanswered.length;
  redraw("roll-pupils", { pupils, turn }, () => pupils.map(({ name, seat, answered }, index) =>
    html("button.button", { "data-key": index, "aria-pressed": String(index === turn), onclick: () => step({ turn: index }) },
      html("span.name", name), seat && html(answered ? "b" : "span.earlier", answered ? `✓ ${seat}` : `was ${seat}`))));
  redraw("roll-seats", unanswered, () => unanswered.map(({ seat, board }) =>
    button(seat, () => step({ board }), ".small", { "data-key": board, "aria-label": `Seat ${seat}` })));
  if (dialog.open) rescueFocus("roll-open", byId("roll-pupils").children[turn], dialog.querySelector("[data-close]"));
}

function open() {
  step({ open: true });
  dialog.showModal();
}

listen({ roll_call: update, connection: (isUp) => isUp && dialog.open && step({ open: true }) });
byId("open-roll").onclick = byId("doubt-roll").onclick = open;
addEventListener("class_list", ({ detail }) => { // from the app, around this page
  if (!dialog.open) open();
  load(detail);
});
dialog.onclose = () => {
  step({ open: false });
  rescueFocus("open-roll"); // the notice that opened it may have gone
};
dialog.ondrop = (event) => load(claimDrop(event)); // anywhere else, a file is one of questions
onChosenFiles("roll-open", "roll-file", load);
byId("roll-use").onclick = () => load(new File([byId("roll-text").value], "The list"));
byId("roll-other").onclick = () => {
  isChoosing = true;
  update(roll);
};
byId("roll-skip").onclick = () => step({ absent: true });
byId("roll-undo").onclick = () => step({ undo: true });
byId("roll-save").onclick = () => step({ save: true });

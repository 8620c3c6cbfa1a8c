// The console's roll call: the host goes down the class list, and each child presses a button.

import { byId, html, redraw, setText } from "../common/dom.js";
import { base64Of } from "./session.js";

const MOST_FILE_BYTES = 100 << 10;

export function rollCall(send) {
  const dialog = byId("roll-dialog");
  const step = (fields) => send({ do: "roll_call", ...fields });
  let roll = null;
  let isChoosing = false;

  function showFault(fault) {
    setText(byId("roll-fault"), fault);
    isChoosing = Boolean(fault);
    if (roll) update(roll);
  }

  async function load(file) {
    if (!file) return;
    if (file.size > MOST_FILE_BYTES) return showFault(`${file.name} is over 100 KB, too big for a list of names.`);
    try {
      step({ name: file.name, base64: await base64Of(file) });
    } catch {
      showFault(`${file.name} cannot be read.`);
    }
  }

  function update(latest) {
    roll = latest;
    const { pupils, turn, news, unanswered, can_undo: canUndo, can_save: canSave } = roll;
    const called = pupils[turn]?.name;
    const seated = pupils.filter(({ seats }) => seats.length).length;
    byId("roll-list").hidden = pupils.length > 0 && !isChoosing;
    byId("roll-calling").hidden = byId("roll-other").hidden = !byId("roll-list").hidden;
    setText(byId("roll-called"), called ?? `${seated} of ${pupils.length} have a seat`);
    setText(byId("roll-asked"), called ? "Press A and B together, or tap your name on your phone." : "Save the names, to use them next time.");
    setText(byId("roll-news"), news);
    byId("roll-skip").disabled = !called;
    byId("roll-undo").disabled = !canUndo;
    byId("roll-save").disabled = !canSave;
    byId("roll-by-seat").hidden = !called || !unanswered.length;
    redraw(byId("roll-pupils"), { pupils, turn }, () => pupils.map(({ name, seats }, index) =>
      html("button.button", { type: "button", "aria-pressed": String(index === turn), onclick: () => step({ turn: index }) },
        html("span.name", {}, name), seats.length > 0 && html("b", {}, `✓ ${seats.join(", ")}`))));
    redraw(byId("roll-seats"), unanswered, () => unanswered.map(({ seat, board }) =>
      html("button.button.small", { type: "button", "aria-label": `Seat ${seat}`, onclick: () => step({ board }) }, seat)));
  }

  byId("open-roll").onclick = () => {
    step({ open: true });
    dialog.showModal();
  };
  dialog.onclose = () => step({ open: false });
  dialog.ondrop = (event) => { // anywhere else, a file is one of questions
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    load(event.dataTransfer.files[0]);
  };
  byId("roll-open").onclick = () => byId("roll-file").click();
  byId("roll-file").onchange = async ({ target }) => {
    await load(target.files[0]);
    target.value = "";
  };
  byId("roll-use").onclick = () => load(new File([byId("roll-text").value], "The list"));
  byId("roll-other").onclick = () => {
    isChoosing = true;
    update(roll);
  };
  byId("roll-skip").onclick = () => step({ turn: roll.turn + 1 });
  byId("roll-undo").onclick = () => step({ undo: true });
  byId("roll-save").onclick = () => step({ save: true });
  return { update, showFault, reconnect: () => dialog.open && step({ open: true }) };
}

// Which class is open at the console, whether it is the one in the room, and opening another.

import { ask } from "../common/dialogs.js";
import { button, byId, html, onSubmit, redraw, rescueFocus, setShown, setText } from "../common/dom.js";
import { listen, send } from "../common/session.js";

const NAMED = 3;

const some = (names) => names.slice(0, NAMED).join(", ") + (names.length > NAMED ? " and others" : "");

let doubt = "";

function open(name) {
  send({ do: "open_class", name });
  byId("class-dialog").close();
}

function draw({ name, can_switch: canSwitch, children, has_results, has_answers, doubts_class, doubts_boards }) {
  setText("open-class", `Class: ${name}`);
  setShown("open-class", name);
  byId("open-class").disabled = !canSwitch;
  setText("class-now", `${name} is open. It keeps its marks, and its phones leave the table.`);
  redraw("children", children, () => children.map((value) => html("option", { value })));
  byId("download").disabled = !has_results;
  byId("sheet").disabled = !has_answers;
  doubt = [
    doubts_class && `Which class is this? The last one here had ${some(children)}.`,
    doubts_boards && "Marks will go to whoever had each board last time.",
  ].filter(Boolean).join(" ");
  const hadFocus = byId("doubt").contains(document.activeElement);
  setShown("doubt", doubt);
  if (hadFocus) rescueFocus(...byId("commands").children, "open-roll");
  setText("doubt-text", doubt);
  setText("doubt-yes", doubts_class ? `Same class${doubts_boards ? ", same boards" : ""}` : "Same boards");
  setShown("doubt-roll", doubts_boards);
  setShown("doubt-other", canSwitch);
}

/** Marks must not go to the wrong children unasked. */
export async function mayStart() {
  if (!doubt) return true;
  const isSure = await ask("Start now?", doubt, "Yes, start", { no: "Not yet" });
  if (isSure) send({ do: "same_class" });
  return isSure;
}

listen({
  class: draw,
  classes: ({ names }) => redraw("classes", names, () => names.map((name) => button(name, () => open(name), "", { "data-key": name }))),
});
onSubmit("class-form", () => open(byId("class-name").value));
byId("class-dialog").onclose = () => byId("class-form").reset();

// Which class is open at the console, whether it is the one in the room, and opening another.

import { byId, html, redraw, rescueFocus, setText } from "../common/dom.js";

const NAMED = 3;

const some = (names) => names.slice(0, NAMED).join(", ") + (names.length > NAMED ? " and others" : "");

export function classPanel(send) {
  const dialog = byId("class-dialog");
  let doubt = "";

  function open(name) {
    send({ do: "open_class", name });
    dialog.close();
  }

  function update({ name, can_switch: canSwitch, children, has_results, has_answers, doubts_class, doubts_boards }) {
    setText(byId("open-class"), `Class: ${name}`);
    byId("open-class").hidden = !name;
    byId("open-class").disabled = !canSwitch;
    setText(byId("class-now"), `${name} is open. It keeps its marks, and its phones leave the table.`);
    redraw(byId("children"), children, () => children.map((value) => html("option", { value })));
    byId("download").disabled = !has_results;
    byId("sheet").disabled = !has_answers;
    doubt = [
      doubts_class && `Which class is this? The last one here had ${some(children)}.`,
      doubts_boards && "Marks will go to whoever had each board last time.",
    ].filter(Boolean).join(" ");
    const hadFocus = byId("doubt").contains(document.activeElement);
    byId("doubt").hidden = !doubt;
    if (hadFocus) rescueFocus(...byId("commands").children, byId("open-roll"));
    setText(byId("doubt-text"), doubt);
    setText(byId("doubt-yes"), doubts_class ? `Same class${doubts_boards ? ", same boards" : ""}` : "Same boards");
    byId("doubt-roll").hidden = !doubts_boards;
    byId("doubt-other").hidden = !canSwitch;
  }

  /** Marks must not go to the wrong children unasked. */
  function beforeStart(start) {
    if (!doubt) return start();
    setText(byId("start-text"), doubt);
    byId("start-anyway").onclick = () => {
      send({ do: "same_class" });
      start();
    };
    byId("start-dialog").showModal();
  }

  function offer(names) {
    redraw(byId("classes"), names, () => names.map((name) => html("button.button", { type: "button", "data-key": name, onclick: () => open(name) }, name)));
  }

  byId("open-class").onclick = byId("doubt-other").onclick = () => {
    send({ do: "classes" });
    byId("class-name").value = "";
    dialog.showModal();
  };
  byId("class-form").onsubmit = (event) => {
    event.preventDefault();
    open(byId("class-name").value);
  };
  byId("doubt-yes").onclick = () => send({ do: "same_class" });
  byId("doubt-roll").onclick = () => byId("open-roll").click();
  return { update, offer, beforeStart };
}

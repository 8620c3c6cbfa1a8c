// A phone takes a seat, for a child of the class or a new one. It keeps the token, which is its board.

import { memory } from "../common/browser.js";
import { byId, html, keyedList, onSubmit, rescueFocus, setShown, setText } from "../common/dom.js";
import { openSession, send } from "../common/session.js";

const CODE_DIGITS = 5;
const codeInLink = new URLSearchParams(location.search).get("code") ?? "";
const asked = new URLSearchParams(location.hash.slice(1));
// A second player in one browser gets a new token, and the browser goes on remembering the first.
const isGuest = asked.get("not") === memory.get("token");
const own = isGuest ? { get: () => "", set() {} } : memory;
const handedOn = asked.get("seat"); // the token of a seat that another child is taking over
const token = () => handedOn ?? own.get("token");
const code = () => byId("code").value.replace(/\s/g, "");

let mayHaveCode = Boolean(codeInLink || handedOn); // until it is refused
let needsCode = true;
let children = [];
let isJoining = false;
let pressed; // it loses the focus while it is disabled

const showCodeField = () => (byId("code-field").hidden = !needsCode || mayHaveCode);
const askForNames = () => send({ do: "names", code: code(), token: token() });

const showNames = keyedList("names", ({ pupil }) => pupil, ({ pupil }) => {
  const element = html("button.big", { dir: "auto", onclick: () => join({ pupil }) });
  return {
    element,
    update({ name, isFree }) {
      setText(element, name);
      element.disabled = isJoining || !isFree;
    },
  };
});

function setJoining(joining) {
  isJoining = byId("take").disabled = joining; // a double tap must not take two seats
  showNames(children);
}

function join(who) {
  pressed = document.activeElement;
  setText("refusal", "");
  setJoining(true);
  send({ do: "join", name: "", code: code(), token: token(), ...who });
}

openSession("/join/socket", {
  connection(up) {
    setJoining(!up);
    if (up && !handedOn && token()) send({ do: "return", token: token() });
  },
  joining({ open, needs_code: needed, table }) {
    needsCode = needed;
    setText("title", `Join table ${table}`);
    setShown("form", open);
    byId("closed").hidden = open;
    showCodeField();
    if (open && (mayHaveCode || !needed || code().length === CODE_DIGITS)) askForNames();
  },
  names(message) {
    children = message.children.map(([pupil, name, isFree]) => ({ pupil, name, isFree })).sort((one, other) => one.name.localeCompare(other.name));
    setShown("children", children.length);
    setText("ask-name", children.length ? "Not there? Your first name" : "Your first name");
    byId("take").classList.toggle("go", !children.length);
    showNames(children);
  },
  refused({ reason }) {
    setText("refusal", reason);
    setJoining(false);
    mayHaveCode = false;
    showCodeField();
    if (pressed) rescueFocus(pressed, "take");
  },
  seated(seat) {
    if (!handedOn) own.set("token", seat.token);
    location.replace(`/seat/${seat.token}`);
  },
});

byId("code").value = codeInLink;
byId("code").oninput = () => {
  setText("refusal", "");
  if (code().length === CODE_DIGITS) askForNames();
};
onSubmit("form", () => {
  const name = byId("name").value.trim();
  const same = children.find((child) => child.isFree && child.name.toLowerCase() === name.toLowerCase());
  const isThem = same && confirm(`Are you the ${same.name} who is in this class already?`);
  join(isThem ? { pupil: same.pupil } : { name });
});

// A phone takes a seat. It keeps the token, which is its board's identity from week to week.

import { byId, setText } from "../common/dom.js";
import { memory, openSession } from "./session.js";

const codeInLink = new URLSearchParams(location.search).get("code") ?? "";
// A second player in one browser gets a new token, and the browser goes on remembering the first.
const isGuest = location.hash === `#not=${memory.get("token")}`;
const own = isGuest ? { get: () => "", set() {} } : memory;
let hasCode = Boolean(codeInLink);
let needsCode = true;

const showCodeField = () => (byId("code-field").hidden = !needsCode || hasCode);

const send = openSession("/join/socket", {
  connection(up) {
    byId("take").disabled = !up;
    if (up && own.get("token")) send({ do: "return", token: own.get("token") });
  },
  joining({ open, needs_code: needed, table }) {
    needsCode = needed;
    setText(byId("title"), `Join table ${table}`);
    byId("form").hidden = !open;
    byId("closed").hidden = open;
    showCodeField();
  },
  refused({ reason }) {
    setText(byId("refusal"), reason);
    byId("take").disabled = hasCode = false;
    showCodeField();
  },
  seated({ token }) {
    own.set("token", token);
    location.replace(`/seat/${token}`);
  },
});

byId("name").value = own.get("name");
byId("code").value = codeInLink;
byId("form").onsubmit = (event) => {
  event.preventDefault();
  const [name, code] = [byId("name").value, byId("code").value];
  own.set("name", name);
  setText(byId("refusal"), "");
  byId("take").disabled = true; // a double tap must not take two seats
  send({ do: "join", name, code, token: own.get("token") });
};

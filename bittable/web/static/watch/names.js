// Lets a visitor who is sent only seat numbers show that they belong to the class.

import { byId, rescueFocus, setText } from "../common/dom.js";

export function offerNames({ hidden, takes_code: takesCode }) {
  const hadFocus = document.activeElement === byId("show-names");
  byId("show-names").hidden = !hidden;
  if (hadFocus) rescueFocus(document.querySelector(".brand"));
  byId("code-form").hidden = !takesCode;
  byId("ask-for-link").hidden = takesCode;
}

/** The right code gets the browser a cookie, which only a new connection brings along. */
export function setUpCodeForm(reconnect) {
  byId("show-names").onclick = () => byId("names").showModal();
  byId("close-names").onclick = () => byId("names").close();
  byId("code-form").onsubmit = async (event) => {
    event.preventDefault();
    const { refusal } = await fetch("code", { method: "POST", body: byId("code").value, signal: AbortSignal.timeout(10000) })
      .then((response) => response.json())
      .catch(() => ({ refusal: "The table cannot be reached. Try again." }));
    setText(byId("refusal"), refusal ?? "");
    if (refusal) return;
    byId("code").value = "";
    byId("names").close();
    reconnect();
  };
}

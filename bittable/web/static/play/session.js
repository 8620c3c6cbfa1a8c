// What a session's pages share: the socket, the hint, and the table view that they follow.

import { byId, html, redraw, setText } from "../common/dom.js";
import { connect } from "../common/socket.js";
import { follow } from "../table/live.js";

const UNREACHABLE = "The table cannot be reached. Trying again…";

/** In the server's hint, [A] is a key. */
export function showHint(text) {
  redraw(byId("hint"), text, () => html("span", {},
    text.split(/\[(.+?)\]/).map((part, index) => (index % 2 ? html("kbd", {}, part) : part))));
}

/** `handlers` are as for `connect`. `handlers.table` gets what a spectator's page would, from `livePath`. */
export function openSession(path, handlers, livePath) {
  let feed;
  return connect(path, {
    ...handlers,
    connection(up) {
      setText(byId("notice"), up ? "" : UNREACHABLE);
      document.body.classList.toggle("offline", !up);
      handlers.connection?.(up);
    },
    welcome(message) {
      handlers.welcome?.(message);
      feed?.close();
      if (handlers.table) feed = follow(message.table, (view) => view.state && handlers.table(view), {}, livePath);
    },
  }).send;
}

/** A browser may forbid storage, and then nothing is remembered. */
export const memory = {
  get(name) {
    try {
      return localStorage.getItem(`bittable.${name}`) ?? "";
    } catch {
      return "";
    }
  },
  set(name, value) {
    try {
      localStorage.setItem(`bittable.${name}`, value);
    } catch {
      // The seat's own address still leads back to it.
    }
  },
};

export const base64Of = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
  reader.onerror = reject;
  reader.readAsDataURL(file);
});

// The one connection of a page that sends commands. Any of its modules can `send`, and `listen`.

import { setText } from "./dom.js";
import { download } from "./files.js";
import { connect } from "./socket.js";

const TOAST_MS = 6000;

const listeners = [];
let socket;
let toastTimer;

/** Before the session is opened. `handlers` are as for `connect`. */
export const listen = (handlers) => listeners.push(handlers);
export const send = (command) => socket.send(command);

/** A button that has `data-do` sends its data as a command, unless it has a handler of its own. */
export function openSession(path, handlers, subject = "table") {
  function connection(isUp) {
    setText("notice", isUp ? "" : `The ${subject} cannot be reached. Trying again…`);
    document.body.classList.toggle("offline", !isUp);
  }
  socket = connect(path, { connection, file: saveFile }, handlers, ...listeners);
  for (const button of document.querySelectorAll("[data-do]")) button.onclick ??= () => send({ ...button.dataset });
}

/** It has the text of a CSV file, or any other file in base 64. */
function saveFile({ name, csv, base64 }) {
  if (csv === undefined) download(name, Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
  else download(name, csv, "text/csv");
}

export function toast(text) {
  setText("toast", text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(setText, TOAST_MS, "toast", "");
}

// What the host's pages share: a passing message, downloads, and dialogs' Cancel buttons.

import { byId, setText } from "./dom.js";
import { download } from "./files.js";

const TOAST_MS = 6000;
let toastTimer;

export function toast(text) {
  setText(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId("toast"), ""), TOAST_MS);
}

/** A `file` message has the text of a CSV file, or any other file in base 64. */
export function saveFile({ name, csv, base64 }) {
  if (csv === undefined) download(name, Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
  else download(name, csv, "text/csv");
}

for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

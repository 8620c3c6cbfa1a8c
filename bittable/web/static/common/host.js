// What the host's pages share: a passing message, downloads, and dialogs' Cancel buttons.

import { byId, html, setText } from "./dom.js";

const TOAST_MS = 6000;
const DOWNLOAD_MS = 60_000;
let toastTimer;

export function toast(text) {
  setText(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId("toast"), ""), TOAST_MS);
}

/** A `file` message has the text of a CSV file, or any other file in base 64. */
export function download({ name, csv, base64 }) {
  const content = csv ?? Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([content], { type: csv ? "text/csv" : "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

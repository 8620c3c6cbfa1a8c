// Files into and out of a page: downloads, choosers and drops.

import { byId, html } from "./dom.js";

const DOWNLOAD_KEPT_MS = 60_000;

export function download(name, content, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

/** `button` opens `chooser`, which is a hidden file input. */
export function onChosenFiles(button, chooser, take) {
  byId(button).onclick = () => byId(chooser).click();
  byId(chooser).onchange = async ({ target }) => {
    await take(...target.files);
    target.value = ""; // so that the same file can be chosen again, once it is mended
  };
}

export const allowFileDrops = (page) => page.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());

/** The file of a drop, if it has one. Neither the browser nor another handler then gets the drop. */
export function claimDrop(event) {
  const [file] = event.dataTransfer.files;
  if (file) {
    event.preventDefault();
    event.stopPropagation();
  }
  return file;
}

// A locked table's key. The browser remembers it, and the teacher keeps it as bittable.key.

import { html } from "../common/dom.js";
import { call, callWithFiles } from "./python.js";
import { ask, attempt, button, download, recall, remember } from "./shell.js";

const MOST_BYTES = 4096;
const controls = [];
let key = recall("key");

export const keyDigits = () => key?.digits ?? "";

function showKey(chosen) {
  key = chosen;
  for (const draw of controls) draw();
}

function setKey(chosen) {
  remember("key", chosen);
  showKey(chosen);
}

// All of a browser's tabs have one key.
addEventListener("storage", (event) => event.key === "bittable.app.key" && showKey(recall("key") ?? key));

function saveKey() {
  download("bittable.key", key.file);
  setKey({ ...key, isKept: true });
}

const mayReplace = async () => !key || ask("Replace this browser's key?",
  `Boards that were set up with the present key will not play with the new one.${key.isKept ? "" : " You have not saved the present key."}`, "Replace it");

/** The first hex file of a new key brings the key's own file with it, so that it cannot be lost. */
export function makeSureKeyIsKept() {
  if (!key.isKept) saveKey();
}

export async function makeKeyIfNone() {
  if (key) return;
  const made = await call("new_key");
  setKey(key ?? recall("key") ?? made); // one may have come meanwhile, here or in another tab
}

/** Fills `place` with the key's state and buttons. Only Set up `canMake` a key. */
export function keyControl(place, { canMake = false, onChange = () => {} } = {}) {
  const chooser = html("input", { type: "file", hidden: true, "aria-label": "Key file" });
  chooser.onchange = attempt(async () => {
    const [file] = chooser.files;
    const bytes = await file.slice(0, MOST_BYTES).arrayBuffer();
    chooser.value = "";
    const loaded = await callWithFiles([[file.name, bytes]], "load_key", `./${file.name}`);
    if (loaded.digits === keyDigits() || (await mayReplace())) setKey({ ...loaded, isKept: true, from: file.name });
  });
  const draw = () => {
    const state = !key ? "This browser has no key yet." : key.from ? `Using the key from ${key.from}.`
      : key.isKept ? "Using the key that you saved as bittable.key." : "A new key is ready. Save it: you need it to add boards later.";
    place.replaceChildren(html("p", { role: "status" }, state), html(".row", {}, chooser,
      key && button("Save the key", saveKey, key.isKept ? ".small" : ".small.main"),
      button("Load a key file", () => chooser.click(), ".small"),
      canMake && key && button("New key", async () => (await mayReplace()) && setKey(await call("new_key")), ".small")));
  };
  controls.push(draw, onChange);
  draw();
}

// A locked table's key, which the teacher keeps as bittable.key.
//
// A hosted app remembers it. All pages that come from files share their storage, so an app from a
// file holds it only in this tab, and remembers a digest by which to know the right file.

import { ask } from "../common/dialogs.js";
import { byId, html } from "../common/dom.js";
import { download } from "../common/files.js";
import { chooseOne } from "./disk.js";
import { call, given } from "./python.js";
import { attempt, recall, remember, tool } from "./shell.js";

const MOST_BYTES = 4096;
const SHARES_STORAGE = location.protocol === "file:";
const controls = [];

/** One that release 1.1 left in shared storage stays there until its file has been saved again. */
function storedKey() {
  const stored = recall("key");
  return stored && SHARES_STORAGE ? { digits: stored.digits, file: stored.file, isExposed: true } : stored;
}

let key = storedKey();

export const keyDigits = () => key?.digits ?? "";
const hasHadKey = () => Boolean(key ?? recall("key_digest"));

async function digestOf({ digits }) {
  const bytes = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(digits));
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

const isInUse = async (other) => (key ? other.digits === key.digits : !hasHadKey() || (await digestOf(other)) === recall("key_digest"));

function showKey(chosen) {
  key = chosen;
  for (const draw of controls) draw();
}

async function setKey(chosen) {
  showKey(chosen);
  if (!SHARES_STORAGE) return remember("key", chosen);
  if (!chosen.isKept) return;
  remember("key_digest", await digestOf(chosen));
  remember("key", null);
}

// No two of a browser's tabs have different keys.
addEventListener("storage", async (event) => {
  if (event.key === "bittable.app.key") showKey(storedKey() ?? key);
  if (event.key === "bittable.app.key_digest") showKey(key && (await digestOf(key)) === recall("key_digest") ? key : null);
});

function saveKey() {
  download("bittable.key", key.file);
  return setKey({ ...key, isKept: true });
}

const mayReplace = () => ask("Replace the key?",
  `Boards that were set up with the present key will not play with the new one.${key && !key.isKept ? " You have not saved the present key." : ""}`, "Replace it");

async function loadKey(file) {
  const loaded = await call("setup.key_file", given(file.name, await file.slice(0, MOST_BYTES).arrayBuffer()));
  if ((await isInUse(loaded)) || (await mayReplace())) await setKey({ ...loaded, isKept: true, from: file.name });
}

export function requireKey() {
  if (!key) throw new Error("Load the key file that these boards were set up with");
  return key.digits;
}

/** For what can also be done without it. */
export async function offerToLoadKey() {
  const isWanted = !key && (await ask("Check it with the key?", "This lesson's table was locked.", "Load the key file", { no: "Without the key" }));
  const file = isWanted && (await chooseOne(""));
  if (file) await loadKey(file);
}

/** The first use of a new key brings the key's own file with it, so that it cannot be lost. */
export function makeSureKeyIsKept() {
  if (!key.isKept) saveKey();
}

export async function makeKeyIfNone() {
  if (hasHadKey()) return;
  const made = await call("setup.key_file");
  if (!hasHadKey()) await setKey(storedKey() ?? made); // one may have come meanwhile, here or in another tab
}

function state() {
  if (!key) return hasHadKey() ? "Load bittable.key again. The browser does not keep it, because other pages could read it." : "This browser has no key yet.";
  if (key.from) return `Using the key from ${key.from}.`;
  if (key.isKept) return "Using the key that you saved as bittable.key.";
  return key.isExposed ? "Save the key. It then leaves this browser, where other pages can read it." : "A new key is ready. Save it: you need it to add boards later.";
}

/** Fills `place` with the key's state and buttons. Only Set up `canMake` a key. */
export function keyControl(place, { canMake = false, onChange = () => {} } = {}) {
  const chooser = html("input", { type: "file", hidden: true, "aria-label": "Key file" });
  chooser.onchange = attempt(() => loadKey(chooser.files[0]).finally(() => (chooser.value = "")));
  const draw = () => byId(place).replaceChildren(html("p", { role: "status" }, state()), html(".row", chooser,
    key && tool("Save the key", saveKey, key.isKept ? "" : ".main"),
    tool("Load a key file", () => chooser.click(), key ? "" : ".main"),
    canMake && hasHadKey() && tool("New key", async () => (await mayReplace()) && setKey(await call("setup.key_file")))));
  controls.push(draw, onChange);
  draw();
}

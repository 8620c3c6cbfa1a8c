// Set up my micro:bits: the choices, the three hex files and the player's card.

import { byId, html, range, setShown } from "../common/dom.js";
import { download } from "../common/files.js";
import { chosenGames, gameChoice } from "./games.js";
import { unpackHex } from "./hex_lines.js";
import { keyControl, makeKeyIfNone, makeSureKeyIsKept, requireKey } from "./key.js";
import { facts, partText } from "./parts.js";
import { call } from "./python.js";
import { attempt, fillForm, readForm, recall, remember, showScreen } from "./shell.js";

const { defaults, ranges } = facts.choices;
const FIELDS = Object.keys(defaults).filter((name) => !["key", "games"].includes(name));
const PACE = ["turn_seconds", "rounds"];
const HOUSE_RULES = ["ties", "blackjack_pays", "digits"];
const form = byId("setup-form");
const downloads = [...document.querySelectorAll("[data-hex]")];

export const tableOptions = () => range(ranges.table[1]).map((index) => html("option", index + 1));

/** The seconds for a turn, the rounds and the house rules, for when this laptop deals. */
export function chosenPace() {
  const valid = (name) => (form.elements[name].validity.valid ? Number(form.elements[name].value) : defaults[name]);
  return { ...Object.fromEntries(PACE.map((name) => [name, valid(name)])), ...readForm(form, HOUSE_RULES) };
}

/** A class keeps what its console was given, until Set up is changed. */
export const paceChangedSince = (before = defaults) =>
  Object.fromEntries(Object.entries(chosenPace()).filter(([name, value]) => value !== (before[name] ?? defaults[name])));

async function choices() {
  if (!form.checkValidity()) byId("more-choices").open = true;
  if (!form.reportValidity()) throw new Error("One of the choices needs correcting first");
  const isLocked = form.elements.lock.checked;
  if (isLocked) await makeKeyIfNone();
  return { ...readForm(form, FIELDS), games: chosenGames(), key: isLocked ? requireKey() : "" };
}

const areDefault = (chosen) => Object.keys(defaults).every((name) => String(chosen[name]) === String(defaults[name]));

async function defaultHex(role) {
  const { records, defaults: runs } = JSON.parse(await partText("hex-files.json"));
  return unpackHex(records, runs[role]);
}

async function downloadHex(place) {
  const role = place.dataset.hex;
  const chosen = await choices();
  const text = areDefault(chosen) ? await defaultHex(role) : await call("setup.hex_file", role, chosen);
  if (JSON.stringify(chosen) !== JSON.stringify(await choices())) {
    throw new Error(`The choices changed while ${role}.hex was being made. Download it again`);
  }
  download(`${role}.hex`, text);
  if (chosen.key) makeSureKeyIsKept();
  place.closest(".board-card").classList.add("done");
}

/** Files that were downloaded before a change no longer match. */
function untick() {
  for (const place of downloads) place.closest(".board-card").classList.remove("done");
}

async function drawWiring() {
  if (!byId("wiring").open || !form.checkValidity()) return;
  const pictures = await call("setup.wiring", { ...defaults, ...readForm(form, FIELDS) });
  byId("wiring-pictures").replaceChildren(...pictures.map((picture, index) =>
    html("img", { src: `data:image/svg+xml,${encodeURIComponent(picture)}`, alt: `How to wire ${["a player", "the dealer"][index]}` })));
}

async function printCard() {
  const frame = html("iframe.unseen", { id: "card-frame", title: "The player's card", srcdoc: await call("setup.card", await choices()) });
  frame.onload = () => frame.contentWindow.print();
  byId("card-frame")?.remove();
  document.body.append(frame);
}

async function noteChange() {
  remember("setup", readForm(form, [...FIELDS, "lock"]));
  setShown("setup-key", form.elements.lock.checked);
  untick();
  if (form.elements.lock.checked) await makeKeyIfNone();
  await drawWiring();
}

export const openSetup = () => showScreen("setup", "Set up my micro:bits");

form.elements.table.append(...tableOptions());
for (const name of PACE) [form.elements[name].min, form.elements[name].max] = ranges[name];
fillForm(form, { ...defaults, ...recall("setup") });
gameChoice("setup-games");
setShown("setup-key", form.elements.lock.checked);
keyControl("setup-key", { canMake: true, onChange: untick });
form.onchange = ({ target }) => target.name && attempt(noteChange)();
form.onsubmit = (event) => event.preventDefault();
for (const place of downloads) place.onclick = attempt(() => downloadHex(place));
byId("wiring").ontoggle = () => attempt(drawWiring)();
byId("print-card").onclick = attempt(printCard);
byId("save-card").onclick = attempt(async () => download("player-card.html", await call("setup.card", await choices())));

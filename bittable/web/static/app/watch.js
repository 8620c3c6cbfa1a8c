// Watch a table: the spectator page, fed by a broker that the user names.

import { copyText } from "../common/browser.js";
import { byId, onSubmit, setText } from "../common/dom.js";
import { brokerAddress, connectBroker, watchLink } from "./broker.js";
import { showPage, showWaiting } from "./frames.js";
import { call, tell } from "./python.js";
import { attempt, fillForm, readForm, recall, remember, setTools, showScreen, tool } from "./shell.js";
import { restart } from "./visits.js";

const MOST_WAITING = 1000;
const MOST_PAYLOAD_BYTES = 1 << 20; // Python has the real limit; this only spares copying
const form = byId("watch-form");

export function shareLink(link) {
  byId("link-text").value = link;
  byId("link-local").hidden = location.protocol !== "file:";
  setText("link-copy", "Copy");
  byId("link").showModal();
  byId("link-text").select();
}

/** Hands messages to Python a lot at a time, and drops the oldest if it cannot keep up. */
function passOnMessages(client) {
  let waiting = [];
  let isBusy = false;
  client.on("message", async (topic, payload) => {
    if (payload.length <= MOST_PAYLOAD_BYTES && waiting.push([topic, payload.toString()]) > MOST_WAITING) waiting.shift();
    if (isBusy) return;
    isBusy = true;
    try {
      while (waiting.length) await call("broker_messages", waiting.splice(0));
    } finally {
      isBusy = false;
    }
  });
}

/** A whole link may be pasted for the address, since one made from a file opens only on that computer. */
function takePastedLink() {
  const [, query] = form.elements.broker.value.split("#watch?");
  if (query) fillForm(form, named(new URLSearchParams(query)));
}

const named = (query) => ({ broker: query.get("broker") ?? "", table: query.get("table") ?? "" });

/** "1" and "Table 1" mean that table at the site that a class has unless it names another. */
const tableId = (typed) => typed.replace(/^(?:table\s*)?0*(\d+)$/i, "local/$1");

async function watch(visit) {
  takePastedLink();
  const { user, table, ...typed } = readForm(form, ["broker", "user", "table"]);
  const broker = brokerAddress(typed.broker);
  await call("start", "spectator.Spectator");
  const client = await connectBroker({ broker, user, password: form.elements.password.value }, {}, (isUp) => visit.isOver || tell("broker_state", isUp));
  visit.onLeave(() => client.end(true));
  if (visit.isOver) return;
  remember("watch", { broker, user });
  passOnMessages(client);
  await client.subscribeAsync(await call("topics")).catch(() => {
    client.end(true);
    throw new Error(`The broker at ${broker} will not let this user read bittable's topics`);
  });
  showWaiting("Watch a table", "Looking for tables…");
  const frame = await showPage("/watch");
  if (table) frame.addEventListener("ready", () => frame.contentWindow.location.replace(`about:srcdoc#/${encodeURI(tableId(table))}`), { once: true });
  const shown = () => decodeURI(frame.contentWindow.location.hash.slice(2));
  setTools(tool("Share a link", () => shareLink(watchLink(broker, shown()))), tool("Stop", restart));
}

/** A link fills the form in, but nothing is connected to until the user has seen where and agreed. */
export function openWatch(visit, query) {
  showScreen("watch", "Watch a table");
  const last = recall("watch");
  const wanted = query.has("broker") ? named(query) : { broker: last?.broker ?? "", table: "" };
  fillForm(form, { ...wanted, user: wanted.broker === last?.broker ? last.user : "", password: "" });
  onSubmit(form, attempt(() => watch(visit)));
}

form.elements.broker.oninput = takePastedLink;
byId("link-copy").onclick = async () => {
  byId("link-text").select();
  setText("link-copy", (await copyText(byId("link-text").value)) ? "Copied" : "Press Ctrl+C");
};

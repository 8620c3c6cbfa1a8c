// A class in play: the bridge, the browser's storage and the broker, each joined to the Worker.

import { html, setText } from "../common/dom.js";
import { connectBroker, watchLink } from "./broker.js";
import { showPage, showWaiting } from "./frames.js";
import { call, news, tell } from "./python.js";
import { choosePort, openBridge } from "./serial.js";
import { button, download, recall, remember, setTools } from "./shell.js";
import { claimClass, savedClass, storeLesson } from "./store.js";
import { shareLink } from "./watch.js";

const GOODBYE_MS = 3000;
const RESTART_MS = 5000; // a silent port is left open for long enough to hear a bridge start

function lamp() {
  const element = html("span.badge", { role: "status" });
  return Object.assign(element, {
    show(isGood, words) {
      element.className = `badge ${isGood ? "live" : "down"}`;
      setText(element, words);
    },
  });
}

/** The same each time, so that the broker keeps one status for this computer. */
function gatewayId() {
  if (!recall("gateway")) remember("gateway", crypto.randomUUID().slice(0, 6));
  return recall("gateway") ?? "app";
}

async function startPublishing(login, onEnd) {
  const state = lamp();
  const client = await connectBroker(login, await call("broker_connection"), (isUp) => {
    state.show(isUp, isUp ? "Publishing" : "No broker");
    tell("broker_state", isUp);
  });
  const publish = (batch) => Promise.allSettled(batch.map(({ topic, payload, ...options }) => client.publishAsync(topic, payload, options)));
  news.publish = (batch) => publish(batch).then(() => news.publish && tell("published"));
  onEnd(async () => {
    news.publish = null;
    if (client.connected) {
      await Promise.race([call("broker_goodbye").then(publish), new Promise((resolve) => setTimeout(resolve, GOODBYE_MS))]);
    }
    client.removeAllListeners("close").end(!client.connected);
  });
  return state;
}

function startSaving(lesson, visit, onEnd) {
  const kept = "The standings and the log are saved in this browser. The players' boards will wait for a dealer.";
  visit.warning = lesson.choices.dealer === "laptop" ? kept : "The log is saved in this browser. The dealer board plays on.";
  const usual = visit.warning;
  news.store = async (unstored) => {
    const trouble = await storeLesson(lesson, unstored).then(() => "", (error) => (error.name === "QuotaExceededError" ? "its storage is full" : error.message));
    if (visit.warning) visit.warning = trouble ? "This browser has not saved the class. Download the log first, or it will be lost." : usual;
    if (news.store) tell("stored", trouble);
  };
  tell("start_storing");
  onEnd(async () => {
    news.store = null;
    const unstored = await call("unstored");
    if (unstored) await storeLesson(lesson, unstored);
  });
}

/** The screen must not sleep in a lesson: that would stop the laptop's dealer. */
function stayAwake(onEnd) {
  let held;
  const hold = () => document.hidden || navigator.wakeLock?.request("screen").then((lock) => (held = lock), () => {});
  hold();
  document.addEventListener("visibilitychange", hold);
  onEnd(() => {
    document.removeEventListener("visibilitychange", hold);
    held?.release();
  });
}

async function start(visit, port, name, choices, { key, password }, onEnd) {
  onEnd(await claimClass(name));
  const bridge = await openBridge(port);
  onEnd(bridge.close);
  const laptopDeals = choices.dealer === "laptop";
  const options = { number: choices.table, games: laptopDeals ? choices.games : [], dealer: laptopDeals, key, site: choices.publish ? choices.site : "local" };
  const earlier = await savedClass(name).catch(() => null);
  if (visit.isOver) return;
  await call("start_class", options, earlier?.saved ?? null, choices.publish ? gatewayId() : null);
  const publishing = choices.publish && (await startPublishing({ ...choices, password }, onEnd));
  const file = await call("log_name");
  if (visit.isOver) return;
  startSaving({ name, choices, file, started: Date.now() }, visit, onEnd);
  stayAwake(onEnd);

  const state = lamp();
  const chooseAgain = button("Choose the bridge again", async () => bridge.switchTo(await choosePort()), ".small");
  let restarting;
  onEnd(() => {
    news.bridge = null;
    clearInterval(restarting);
  });
  news.bridge = ({ working, trouble, silent }) => {
    state.show(working, working ? "Bridge" : trouble ? "No bridge" : "Connecting");
    chooseAgain.hidden = !trouble;
    clearInterval(restarting);
    if (!silent) return;
    bridge.restart();
    restarting = setInterval(bridge.restart, RESTART_MS);
  };
  news.bridge({});
  bridge.serve();
  showWaiting(name, "Starting the table…");
  const pages = { "/console": "Console", "/projector": "Projector" };
  setTools(chooseAgain, state, publishing,
    ...(laptopDeals ? [] : Object.entries(pages).map(([path, label]) => button(label, () => showPage(path), ".small"))),
    publishing && button("Link to watch", () => shareLink(watchLink(choices.broker, `${choices.site}/${choices.table}`)), ".small"),
    button("Download the log", async () => download(file, await call("whole_log")), ".small"),
    button("Stop", visit.again, ".small"));
  await showPage(laptopDeals ? "/console" : "/projector");
}

/** If any step fails, those before it are undone, and the form is still there to correct. */
export async function runLesson(visit, port, name, choices, secrets) {
  const part = visit.part();
  try {
    await start(visit, port, name, choices, secrets, (undo) => part.onLeave(undo));
  } catch (error) {
    visit.warning = null;
    await part.end();
    if (!visit.isOver) tell("stop");
    throw error;
  }
}

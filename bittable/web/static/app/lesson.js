// A class in play: the bridge, its saving and the broker, each joined to the Worker.

import { stayAwake } from "../common/awake.js";
import { html, setText } from "../common/dom.js";
import { download } from "../common/files.js";
import { connectBroker, publishBatch, watchLink } from "./broker.js";
import { callWithClass, classNamed, holdClass, knownClasses } from "./classes.js";
import { reconnectPages, showPage, showWaiting } from "./frames.js";
import { areGamesFixed } from "./games.js";
import { call, news, tell } from "./python.js";
import { startSaving } from "./saving.js";
import { choosePort, openBridge } from "./serial.js";
import { chosenPace, paceChangedSince } from "./setup.js";
import { attempt, button, recall, remember, setTools } from "./shell.js";
import { noteClass, storeLog } from "./store.js";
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
  const publish = (batch) => publishBatch(client, batch);
  news.publish = (batch) => publish(batch).then((count) => news.publish && tell("published", count));
  onEnd(async () => {
    news.publish = null;
    if (client.connected) {
      await Promise.race([call("broker_goodbye").then(publish), new Promise((resolve) => setTimeout(resolve, GOODBYE_MS))]);
    }
    client.removeAllListeners("close").end(!client.connected);
  });
  return state;
}

function watchBridge(bridge, onEnd) {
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
    bridge.moveOn();
    restarting = setInterval(bridge.moveOn, RESTART_MS);
  };
  news.bridge({});
  return [chooseAgain, state];
}

/** One class's part of the lesson, which has a radio log of its own. */
async function startClass(visit, bridge, held, choices, { key, password }, onEnd) {
  const { name } = held;
  const classes = await knownClasses();
  const before = classes.find((each) => each.name === name)?.choices;
  const laptopDeals = choices.dealer === "laptop";
  // A lesson's games and settings end with it.
  const keepsSettings = !areGamesFixed();
  const options = {
    number: choices.table, games: laptopDeals ? choices.games : [], dealer: laptopDeals, key,
    site: choices.publish ? choices.site : "local", settings: paceChangedSince(before?.pace), keeps_settings: keepsSettings,
  };
  if (visit.isOver) return;
  await callWithClass("start_class", held, held.bytes, options, choices.publish ? gatewayId() : null);
  tell("other_classes", classes.map((each) => each.name).filter((other) => other !== name));
  const publishing = choices.publish && (await startPublishing({ ...choices, password }, onEnd));
  const file = await call("log_name");
  if (visit.isOver) return;
  const kept = { ...choices, games: keepsSettings ? choices.games : before?.games, pace: keepsSettings && laptopDeals ? chosenPace() : before?.pace };
  noteClass(name, { choices: kept }).catch(() => {}); // the console says so if the log cannot be stored either
  remember("class", name);

  const saved = `The class is saved in ${held.place.file ? "its file" : "this browser"}.`;
  const usual = (visit.warning = `${saved} ${laptopDeals ? "The players' boards will wait for a dealer." : "The dealer board plays on."}`);
  const log = { class: name, file, started: Date.now(), locked: Boolean(key) };
  const rescues = startSaving(held, { storeLog: (at, text) => storeLog(log, at, text), warn: (warning) => (visit.warning = warning ?? usual), onEnd });
  const bridgeTools = watchBridge(bridge, onEnd);
  bridge.serve();
  showWaiting(name, "Starting the table…");
  reconnectPages();
  const pages = { "/console": "Console", "/projector": "Projector" };
  setTools(...rescues, ...bridgeTools, publishing,
    ...(laptopDeals ? [] : Object.entries(pages).map(([path, label]) => button(label, () => showPage(path), ".small"))),
    publishing && button("Link to watch", () => shareLink(watchLink(choices.broker, `${choices.site}/${choices.table}`)), ".small"),
    button("Download the log", async () => download(file, await call("whole_log")), ".small"),
    button("Stop", visit.again, ".small"));
  await showPage(laptopDeals ? "/console" : "/projector");
}

/** If any step fails, those before it are undone, and the form is still there to correct. */
export async function runLesson(visit, port, first, choices, secrets) {
  const whole = visit.part();
  let bridge, current;

  async function take(opened) {
    const held = await holdClass(opened); // if it is refused, the class that is open plays on
    const last = current;
    await last?.part.end();
    const part = whole.part();
    current = { name: held.name, part };
    part.onLeave(held.release);
    try {
      if (!bridge) whole.onLeave((bridge = await openBridge(port)).close);
      await startClass(visit, bridge, held, choices, secrets, (undo) => part.onLeave(undo));
    } catch (error) {
      visit.warning = null;
      await whole.end();
      if (!visit.isOver) await (last ? visit.again() : tell("stop"));
      throw error;
    }
  }

  await take(first);
  whole.onLeave(stayAwake());
  let switching = Promise.resolve();
  news.switch_class = (typed) => (switching = switching.then(attempt(async () => {
    const opened = await classNamed(typed.trim());
    if (opened && opened.name !== current.name && !visit.isOver) await take(opened);
  })));
  whole.onLeave(() => (news.switch_class = null));
}

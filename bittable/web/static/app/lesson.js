// A class in play: the bridge, its saving and the broker, each joined to the Worker.

import { stayAwake } from "../common/browser.js";
import { html, setText } from "../common/dom.js";
import { download } from "../common/files.js";
import { connectBroker, publishBatch, watchLink } from "./broker.js";
import { classNamed, givenClass, holdClass, knownClasses } from "./classes.js";
import { reconnectPages, showPage, showWaiting } from "./frames.js";
import { areGamesFixed } from "./games.js";
import { call, news, tell } from "./python.js";
import { startSaving } from "./saving.js";
import { choosePort, openBridge } from "./serial.js";
import { chosenPace, paceChangedSince } from "./setup.js";
import { attempt, recall, remember, setTools, tool } from "./shell.js";
import { noteClass } from "./store.js";
import { restart } from "./visits.js";
import { shareLink } from "./watch.js";

const GOODBYE_MS = 3000;
const RESTART_MS = 5000; // a silent port is left open for long enough to hear a bridge start

const lamp = () => html("span.badge", { role: "status" });

function light(badge, isGood, words) {
  badge.className = `badge ${isGood ? "live" : "down"}`;
  setText(badge, words);
}

/** The same each time, so that the broker keeps one status for this computer. */
function gatewayId() {
  if (!recall("gateway")) remember("gateway", crypto.randomUUID().slice(0, 6));
  return recall("gateway") ?? "app";
}

async function startPublishing(part, login) {
  const state = lamp();
  const client = await connectBroker(login, await call("broker_connection"), (isUp) => {
    light(state, isUp, isUp ? "Publishing" : "No broker");
    tell("broker_state", isUp);
  });
  const publish = (batch) => publishBatch(client, batch);
  news.publish = (batch) => publish(batch).then((count) => news.publish && tell("published", count));
  part.onLeave(async () => {
    news.publish = null;
    if (client.connected) {
      await Promise.race([call("broker_goodbye").then(publish), new Promise((resolve) => setTimeout(resolve, GOODBYE_MS))]);
    }
    client.removeAllListeners("close").end(!client.connected);
  });
  return state;
}

function watchBridge(part, bridge) {
  const state = lamp();
  const chooseAgain = tool("Choose the bridge again", async () => bridge.switchTo(await choosePort()));
  let restarting;
  part.onLeave(() => {
    news.bridge = null;
    clearInterval(restarting);
  });
  news.bridge = ({ working, trouble, silent }) => {
    light(state, working, working ? "Bridge" : trouble ? "No bridge" : "Connecting");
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
async function startClass(visit, part, bridge, held, choices, { key, password }) {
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
  const others = classes.map((each) => each.name).filter((other) => other !== name);
  await call("start", "classroom.Classroom", ...givenClass(held, held.bytes), options, others, choices.publish ? gatewayId() : null);
  const publishing = choices.publish && (await startPublishing(part, { ...choices, password }));
  const file = await call("log_name");
  if (visit.isOver) return;
  const kept = { ...choices, games: keepsSettings ? choices.games : before?.games, pace: keepsSettings && laptopDeals ? chosenPace() : before?.pace };
  noteClass(name, { choices: kept }).catch(() => {}); // the console says so if the log cannot be stored either
  remember("class", name);

  const saved = `The class is saved in ${held.place.file ? "its file" : "this browser"}.`;
  const usual = (visit.warning = `${saved} ${laptopDeals ? "The players' boards will wait for a dealer." : "The dealer board plays on."}`);
  const log = { class: name, file, started: Date.now(), locked: Boolean(key) };
  const rescues = startSaving(part, held, (warning) => (visit.warning = warning ?? usual), log);
  const bridgeTools = watchBridge(part, bridge);
  bridge.serve();
  showWaiting(name, "Starting the table…");
  reconnectPages();
  setTools(rescues, bridgeTools, publishing,
    !laptopDeals && [tool("Console", () => showPage("/console")), tool("Projector", () => showPage("/projector"))],
    publishing && tool("Link to watch", () => shareLink(watchLink(choices.broker, `${choices.site}/${choices.table}`))),
    tool("Download the log", async () => download(file, await call("whole_log"))),
    tool("Stop", restart));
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
      await startClass(visit, part, bridge, held, choices, secrets);
    } catch (error) {
      visit.warning = null;
      await whole.end();
      if (!visit.isOver) await (last ? restart() : tell("stop"));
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

// Writes an open class to its place as it changes, and a lesson's radio log to the browser.

import { ask } from "../common/dialogs.js";
import { download } from "../common/files.js";
import { saveAs } from "./classes.js";
import { SUFFIX, canKeepFiles } from "./disk.js";
import { call, news, tell } from "./python.js";
import { tool } from "./shell.js";
import { storeLog } from "./store.js";

const WRITE_MS = 10_000;
const UNSAVED = "The class has not been saved. If you stop, it will be downloaded instead.";
const UNSAVED_LOG = "This browser has not saved the radio log. Download it first, or it will be lost.";

const cause = (error) => (error.name === "QuotaExceededError" ? "the browser's storage is full" : error.message);

/** Returns a function that does some work and resolves to why it failed, or to "". */
function oneAtATime() {
  let last = Promise.resolve();
  return (work) => {
    let timer;
    let isLate = false;
    last = last.then(() => isLate || work()).then(() => "", cause);
    const late = new Promise((resolve) => (timer = setTimeout(resolve, WRITE_MS, "it is taking too long")));
    return Promise.race([last, late]).finally(() => {
      isLate = true;
      clearTimeout(timer);
    });
  };
}

async function offerFile(name, bytes) {
  const detail = "It is saved only in this browser, and is lost if the browser's data is cleared. The file has all its names and marks.";
  if (await ask(`Keep a copy of ${name}?`, detail, "Download the class", { no: "Not now" })) download(name + SUFFIX, bytes);
}

/** Returns buttons, which show while the class cannot be saved. `warn` is told what leaving would lose. `lesson` is as for `storeLog`. */
export function startSaving(visit, { name, place }, warn, lesson) {
  const writeLog = oneAtATime();
  let writeClass = oneAtATime();
  let hasChanged = false;
  const classBytes = () => call("class_bytes");
  const rescues = [
    canKeepFiles() && tool("Save the class elsewhere", async () => {
      const moved = await saveAs(name, classBytes);
      if (moved) [place, writeClass] = [moved.place, oneAtATime()];
    }, ".main"),
    tool("Download the class", async () => download(name + SUFFIX, await classBytes())),
  ].filter(Boolean);
  const showRescues = (areNeeded) => rescues.forEach((each) => (each.hidden = !areNeeded));

  /** The log goes first, since a class keeps a result's frames only until they are in the log. */
  async function store({ at, log, bytes }) {
    hasChanged ||= Boolean(bytes);
    const ofLog = log ? await writeLog(() => storeLog(lesson, at, log)) : "";
    return [bytes ? await writeClass(() => place.write(bytes)) : "", ofLog];
  }

  let storing;
  news.store = async (unstored) => {
    const [ofClass, ofLog] = await (storing = store(unstored));
    tell("stored", ofClass, ofLog);
    if (visit.isOver) return;
    showRescues(ofClass);
    warn(ofClass ? UNSAVED : ofLog ? UNSAVED_LOG : null);
  };
  showRescues(false);
  tell("start_storing");
  visit.onLeave(async () => {
    news.store = null;
    await storing;
    await call("finish");
    const [trouble] = await store(await call("unstored"));
    if (trouble) {
      download(name + SUFFIX, await classBytes());
      throw new Error(`The class could not be saved: ${trouble}. It has been downloaded instead, as ${name}${SUFFIX}. Open that file next time`);
    }
    if (hasChanged && !place.file) offerFile(name, await classBytes());
  });
  return rescues;
}

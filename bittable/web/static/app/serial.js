// Carries bytes between the bridge's serial port and the relay, and reopens a port that was lost.

import { facts } from "./parts.js";
import { news, tell } from "./python.js";

const RETRY_MS = 500;
const BUFFER_BYTES = 65536; // five seconds of the line, in case the page is held up
const BUSY = "The bridge's port could not be opened. Close whatever has it open, such as another bittable tab or a serial monitor, and try again";
const NOT_CHOSEN = "Try again: no bridge was chosen. If the list was empty, plug the bridge in with a cable that carries data. If no list appeared, your school has blocked Web Serial.";
const BLOCKED = "Web Serial is blocked here, most likely by your school's policy for this browser.";

const [usbVendorId, usbProductId] = facts.serial.usb;

/** Why this page cannot use a serial port, if that can be known before trying. */
export function serialTrouble() {
  if (!isSecureContext) return "A browser allows Web Serial only to a page that was opened from a file or by https, and this one came by http.";
  if (!navigator.serial) return "This browser has no Web Serial, or your school has switched it off. Chrome and Edge have it, on a laptop or a Chromebook.";
  return document.featurePolicy?.allowsFeature("serial") === false ? "The site that shows this page has blocked Web Serial. Open bittable.html in a tab of its own." : "";
}

/** If the browser gives none, throws an error, which `isBlocked` if trying again cannot help. */
export async function choosePort() {
  try {
    return await navigator.serial.requestPort({ filters: [{ usbVendorId, usbProductId }] });
  } catch (error) {
    // Chrome answers a policy's ban just as it does a list that was closed.
    const isBlocked = error.name === "SecurityError";
    throw Object.assign(new Error(isBlocked ? BLOCKED : NOT_CHOSEN), { isBlocked });
  }
}

const openPort = (port) => port.open({ baudRate: facts.serial.baud, bufferSize: BUFFER_BYTES });

/** Opens the port. Nothing is read until `serve`. */
export async function openBridge(chosen) {
  await openPort(chosen).catch(() => Promise.reject(new Error(BUSY)));
  const others = new Set((await navigator.serial.getPorts()).filter((each) => each !== chosen));
  const silentAt = new WeakMap();
  let port = chosen;
  let wanted = chosen; // it is tried first, unless it has been silent since it was opened
  let reader;
  let serving;
  let wake;
  let isClosed = false;
  let isPluggedIn = false;

  /** A port that is only restarted stays plugged in, so what the relay says of it stands. */
  function setPluggedIn(isNow) {
    if (isNow !== isPluggedIn) tell(isNow ? "plug_in" : "unplug");
    isPluggedIn = isNow;
  }

  const restart = () => reader?.cancel().catch(() => {});

  /** A damaged byte ends one stream, and the port then has another. Unplugged, it has none. */
  async function pump() {
    const writer = port.writable.getWriter();
    // One failure ends a writer for good. The relay sends again what was not acknowledged.
    const write = (bytes) => writer.write(new Uint8Array(bytes)).catch(() => news.serial === write && restart());
    news.serial = write;
    setPluggedIn(true);
    for (let isDone = false; port.readable && !isDone && !isClosed; reader.releaseLock()) {
      reader = port.readable.getReader();
      try {
        for (let read; !(read = await reader.read()).done;) tell("serial_bytes", [...read.value]);
        isDone = true;
      } catch {
        // The loop's own test tells which it was.
      }
    }
    news.serial = null;
    if (!port.readable) setPluggedIn(false);
    await writer.abort().catch(() => {});
    writer.releaseLock();
  }

  /** A board that is plugged in again is a new port, so each new one has a turn. Boards that were there are left alone. */
  async function candidates() {
    const rank = (each) => (each === wanted ? -1 : silentAt.get(each) ?? 0);
    return (await navigator.serial.getPorts()).filter((each) => !others.has(each)).sort((a, b) => rank(a) - rank(b));
  }

  async function reopen() {
    while (!isClosed) {
      await new Promise((resolve) => {
        wake = navigator.serial.onconnect = resolve; // a hidden tab's timers may wait a minute
        setTimeout(resolve, RETRY_MS);
      });
      for (const each of await candidates()) {
        if (!isClosed && (await openPort(each).then(() => true, () => false))) return each;
      }
      if (!isClosed) setPluggedIn(false);
    }
    return null;
  }

  async function serve() {
    while (port) {
      if (port.writable) await pump();
      await port.close().catch(() => {});
      port = wanted = await reopen();
    }
  }

  return {
    /** Once for each table that it serves. */
    serve() {
      if (isPluggedIn) tell("plug_in");
      serving ??= serve();
    },
    /** From a port that is silent: to the next that may be the bridge, or else to the same one afresh. */
    moveOn() {
      if (port) silentAt.set(port, performance.now());
      if (wanted === port) wanted = null;
      restart();
    },
    /** After the user has picked a port again, which may be another board's. */
    switchTo(picked) {
      others.add(port).delete(picked);
      wanted = picked;
      restart();
    },
    async close() {
      isClosed = true;
      wake?.();
      restart();
      await (serving ?? port.close().catch(() => {}));
    },
  };
}

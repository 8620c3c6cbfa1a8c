// An MQTT broker over WebSockets: the only thing that the app ever connects to.

import { partAsScript } from "./parts.js";

const KEEP_ALIVE_SECONDS = 15;
const TIMEOUT_MS = 10_000;
const RETRY_MS = 1000;
const BAD_LOGIN = [4, 5];
const SHAPE = "A broker's address looks like wss://broker.example.org:8884/mqtt. A browser can reach only its WebSocket port, not mqtt:// or mqtts://";

/** No message quotes the address, in case a password was typed into it. */
export function brokerAddress(text) {
  let url;
  try {
    url = new URL(text.includes("://") ? text : `wss://${text}`);
  } catch {
    throw new Error(SHAPE);
  }
  if (!["ws:", "wss:"].includes(url.protocol)) throw new Error(SHAPE);
  if (url.username || url.password || url.search || url.hash) {
    throw new Error("Give the broker's address alone, with nothing before an @ or after a ?. The user name and password have boxes of their own, so that they stay out of links");
  }
  return url.href;
}

/** The link holds the broker and the table, and never a user name or a password. */
export function watchLink(broker, table) {
  return `${location.href.split("#")[0]}#watch?${new URLSearchParams(table ? { broker, table } : { broker })}`;
}

/** Fails if the first attempt does. After that it comes back by itself, and tells `onState(isUp)`. */
export async function connectBroker({ broker, user, password }, options, onState) {
  const { connect } = await import(await partAsScript("mqtt.js"));
  const unreachable = `The broker at ${broker} cannot be reached. Check the address, and that its port takes WebSockets`
    + (location.protocol === "https:" && broker.startsWith("ws:") ? ". A page that came by https needs a wss:// address" : "");
  return new Promise((resolve, reject) => {
    let client;
    let hasConnected = false;
    const fail = (error) => {
      if (hasConnected) return;
      client?.end(true);
      reject(new Error(BAD_LOGIN.includes(error?.code) ? `The broker at ${broker} refused the login. Check the user name and the password` : unreachable));
    };
    try {
      client = connect(broker, {
        username: user || undefined, password: (user && password) || undefined, keepalive: KEEP_ALIVE_SECONDS,
        connectTimeout: TIMEOUT_MS, reconnectPeriod: RETRY_MS, reconnectOnConnackError: true, ...options,
      });
    } catch (error) {
      return fail(error);
    }
    client.on("error", fail);
    client.on("close", () => (hasConnected ? onState(false) : fail()));
    client.on("connect", () => {
      hasConnected = true;
      resolve(client);
      onState(true);
    });
  });
}

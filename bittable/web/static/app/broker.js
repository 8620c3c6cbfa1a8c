// An MQTT broker over WebSockets: the only thing that the app ever connects to.

import { partAsScript } from "./parts.js";

const KEEP_ALIVE_SECONDS = 15;
const TIMEOUT_MS = 10_000;
const RETRY_MS = 1000;
const BAD_LOGIN = [4, 5];
const SHAPE = "A broker's address looks like wss://broker.example.org:8884/mqtt. A browser can reach only its WebSocket port, not mqtt:// or mqtts://";

const SECRET = /^\/secret-\w+$/; // the path in the address of the command's built-in broker
const withSecret = new Map(); // by address, and in memory only

/** It leaves out a secret, so it can be stored and shown. No message quotes it, in case a password was typed into it. */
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
  if (!SECRET.test(url.pathname)) return url.href;
  withSecret.set(`${url.origin}/`, url.href);
  return `${url.origin}/`;
}

/** The link holds the broker and the table, and never a user name, a password or a secret. */
export function watchLink(broker, table) {
  return `${location.href.split("#")[0]}#watch?${new URLSearchParams(table ? { broker, table } : { broker })}`;
}

/** Fails if the first attempt does. After that it comes back by itself, and tells `onState(isUp)`. */
export async function connectBroker({ broker, user, password }, options, onState) {
  const { connect } = await import(await partAsScript("mqtt.js"));
  const unreachable = `The broker at ${broker} cannot be reached. Check the address, and that its port takes WebSockets`
    + (broker.startsWith("ws://127.0.0.1:") ? ". For bittable's own broker, paste the whole address that the command printed this time" : "")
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
      client = connect(withSecret.get(broker) ?? broker, {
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

/** Gives how many were delivered before the connection broke. The Worker, not MQTT.js, decides what is sent again. */
export async function publishBatch(client, batch) {
  if (!client.connected) return 0;
  let count = 0;
  let onClose;
  const closed = new Promise((resolve) => client.once("close", (onClose = () => resolve(false))));
  const sendings = batch.map(({ topic, payload, ...options }) => client.publishAsync(topic, payload, options).then(() => true, () => false));
  while (count < batch.length && (await Promise.race([sendings[count], closed]))) count += 1;
  client.removeListener("close", onClose);
  for (const id of Object.keys(client.outgoing)) client.removeOutgoingMessage(Number(id));
  return count;
}

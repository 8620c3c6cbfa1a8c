// The page's end of the Worker, in which the project's Python runs.

import { packedPart, partAsScript } from "./parts.js";

const PARTS = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip", "python.zip", "hex-files.json"];
const CANNOT_START = "This browser cannot run bittable. It needs a recent Chrome, Edge, Firefox or Safari, with WebAssembly allowed.";

const waiting = new Map();
let lastId = 0;
let worker;
let failure;

/** A function for each kind of news. `fault(error)` hears of a fault that no call was waiting for. */
export const news = {
  answer({ id, value, refusal }) {
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (refusal) reject(new Error(refusal));
    else resolve(value);
  },
  crash({ id, text }) {
    console.error(text);
    const error = new Error(`bittable has met a fault: ${text.trim().split("\n").pop()}. Reload the page.`);
    (waiting.get(id)?.reject ?? news.fault)(error);
    waiting.delete(id);
  },
};

async function start() {
  const parts = Object.fromEntries(await Promise.all(PARTS.map(async (name) => [name, await packedPart(name)])));
  if (!globalThis.WebAssembly || !globalThis.DecompressionStream) throw new Error(CANNOT_START);
  const started = new Worker(await partAsScript("worker.js"), { type: "module" });
  started.onmessage = ({ data: { text, bytes } }) => {
    const [kind, body] = JSON.parse(text, bytes && ((_, value) => (value?.attached ? bytes : value)));
    news[kind]?.(body);
  };
  started.onerror = () => {
    failure = new Error(CANNOT_START);
    for (const { reject } of waiting.values()) reject(failure);
    waiting.clear();
  };
  started.postMessage(parts);
  return started;
}

export const startPython = () => (worker ??= start());

/** As an argument, it becomes the path of a file, which Python can open until others are given. */
export const given = (fileName, bytes) => ({ fileName, bytes });

function post(started, id, name, args) {
  const files = [];
  const text = JSON.stringify({ id, name, args }, (_, value) => {
    if (!value?.fileName) return value;
    files.push(value);
    return `./${value.fileName}`;
  });
  started.postMessage({ id, files, text }, files.map(({ bytes }) => bytes).filter((bytes) => bytes instanceof ArrayBuffer));
}

/** For a call whose answer nobody needs. Calls of both kinds are made in order. */
export function tell(name, ...args) {
  startPython().then((started) => post(started, undefined, name, args), () => {});
}

export async function call(name, ...args) {
  const started = await startPython();
  if (failure) throw failure;
  const id = ++lastId;
  post(started, id, name, args);
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

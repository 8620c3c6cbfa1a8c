// What the browser keeps of each class: its standings and its radio logs. docs/app.md has the format.

const DATABASE = "bittable";
const VERSION = 1;
const STORES = ["classes", "logs", "pieces"];

let opening;

const finished = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = request.onabort = ({ target }) => reject(target.error ?? new Error("the browser refused"));
});

async function openDatabase() {
  const request = indexedDB.open(DATABASE, VERSION);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("classes", { keyPath: "name" });
    request.result.createObjectStore("logs", { keyPath: ["class", "file"] });
    request.result.createObjectStore("pieces", { keyPath: ["class", "file", "at"] });
  };
  const database = await finished(request);
  database.onclose = database.onversionchange = () => {
    database.close();
    opening = null;
  };
  return database;
}

/** All of `work` is stored, or none of it. Returns what its request found. */
async function transact(mode, work) {
  const database = await (opening ??= openDatabase()).catch((error) => {
    opening = null;
    throw error;
  });
  const transaction = database.transaction(STORES, mode);
  const request = work(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])));
  await finished(transaction);
  return request?.result;
}

// An array sorts after any other key, and [[]] after any array of numbers.
const beginning = (...start) => IDBKeyRange.bound(start, [...start, [[]]]);

export const savedClasses = () => transact("readonly", ({ classes }) => classes.getAll());
export const savedClass = (name) => transact("readonly", ({ classes }) => classes.get(name));
export const savedLogs = () => transact("readonly", ({ logs }) => logs.getAll());

/** `lesson` has the class's `name` and `choices`, and the log's `file`. The rest comes from Python. */
export const storeLesson = ({ name, choices, file, started }, { at, log, saved }) => transact("readwrite", ({ classes, logs, pieces }) => {
  if (saved) classes.put({ name, choices, saved });
  if (!log) return;
  pieces.put({ class: name, file, at, text: log });
  logs.put({ class: name, file, started, ended: Date.now() });
});

export async function logFile({ class: name, file }) {
  const pieces = await transact("readonly", (stores) => stores.pieces.getAll(beginning(name, file)));
  return new File(pieces.map(({ text }) => text), file);
}

export const deleteLog = ({ class: name, file }) => transact("readwrite", ({ logs, pieces }) => {
  logs.delete([name, file]);
  pieces.delete(beginning(name, file));
});

export const deleteClass = (name) => transact("readwrite", ({ classes, logs, pieces }) => {
  classes.delete(name);
  logs.delete(beginning(name));
  pieces.delete(beginning(name));
});

/** Resolves to the function that lets the class go again, or refuses if another tab has it.
 *  Holding a lock also keeps Chrome from freezing a hidden tab. */
export const claimClass = (name) => new Promise((resolve, reject) => {
  if (!navigator.locks) return resolve(() => {});
  navigator.locks.request(`bittable class ${name}`, { ifAvailable: true }, (lock) =>
    (lock ? new Promise(resolve) : reject(new Error(`${name} is being played in another tab. Stop it there first`))))
    .catch(() => resolve(() => {}));
});

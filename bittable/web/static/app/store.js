// What the browser keeps: radio logs, and the classes that have no file. docs/formats.md has the format.

const DATABASE = "bittable";
const VERSION = 2;
// By the path of their keys. `classes` is version 1's, which is read and never written.
const STORES = { classes: "name", known: "name", class_files: "name", logs: ["class", "file"], pieces: ["class", "file", "at"] };
const OPEN_MS = 10_000;

let opening;

const finished = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = request.onabort = ({ target }) => reject(target.error ?? new Error("the browser refused"));
});

async function openDatabase() {
  const request = indexedDB.open(DATABASE, VERSION);
  request.onupgradeneeded = () => {
    for (const [name, keyPath] of Object.entries(STORES)) {
      if (!request.result.objectStoreNames.contains(name)) request.result.createObjectStore(name, { keyPath });
    }
  };
  const database = await Promise.race([finished(request), new Promise((_, reject) => setTimeout(reject, OPEN_MS, new Error("it does not answer")))]);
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
  const transaction = database.transaction(Object.keys(STORES), mode);
  const request = work(Object.fromEntries(Object.keys(STORES).map((name) => [name, transaction.objectStore(name)])));
  await finished(transaction);
  return request?.result;
}

// An array sorts after any other key, and [[]] after any array of numbers.
const beginning = (...start) => IDBKeyRange.bound(start, [...start, [[]]]);

/** Each has its `name`, the form's last `choices`, and the name of its `file` if it is kept in one. */
export async function savedClasses() {
  const found = {};
  await transact("readonly", (stores) => void Object.assign(found, {
    old: stores.classes.getAll(), known: stores.known.getAll(), held: stores.class_files.getAllKeys(),
  }));
  const [old, known] = [found.old, found.known].map(({ result }) => new Map(result.map((each) => [each.name, each])));
  return [...new Set([...old.keys(), ...known.keys(), ...found.held.result])].sort((one, other) => one.localeCompare(other, [], { numeric: true })).map((name) => {
    const { choices = old.get(name)?.choices, file } = known.get(name) ?? {};
    const copies = old.has(name) + found.held.result.includes(name);
    return { name, choices, file, wasLocked: old.get(name)?.choices.lock, isInBrowser: copies > 0, hasOlderCopy: copies > (file ? 0 : 1) };
  });
}

export const savedLogs = () => transact("readonly", ({ logs }) => logs.getAll());

/** `facts` are `choices` or `file`. */
export const noteClass = (name, facts, { dropsBytes } = {}) => transact("readwrite", ({ known, class_files: files }) => {
  known.get(name).onsuccess = ({ target }) => known.put({ ...target.result, ...facts, name });
  if (dropsBytes) files.delete(name);
});

const record = (store, name) => transact("readonly", (stores) => stores[store].get(name));
const savedTable = async (name) => record("classes", name).then((old) => old && new TextEncoder().encode(JSON.stringify(old.saved)));

/** A class of version 1 is a saved table, until it is first written. */
export const classBytes = async (name) => (await record("class_files", name))?.bytes ?? savedTable(name);

export const storeClassBytes = (name, bytes) => transact("readwrite", ({ class_files: files }) => void files.put({ name, bytes }));

/** The copy that is not in use: beside a file, whatever the browser has; otherwise version 1's. */
export const olderCopy = async (name) => ((await record("known", name))?.file ? classBytes : savedTable)(name);

export const deleteOlderCopy = (name) => transact("readwrite", ({ classes, known, class_files: files }) => {
  classes.delete(name);
  known.get(name).onsuccess = ({ target }) => target.result?.file && files.delete(name);
});

/** `lesson` has the `class`, the log's `file`, when it `started` and whether it is `locked`. */
export const storeLog = (lesson, at, text) => transact("readwrite", ({ logs, pieces }) => {
  pieces.put({ class: lesson.class, file: lesson.file, at, text });
  logs.put({ ...lesson, ended: Date.now() });
});

export async function logFile({ class: name, file }) {
  const pieces = await transact("readonly", (stores) => stores.pieces.getAll(beginning(name, file)));
  return new File(pieces.map(({ text }) => text), file);
}

export const deleteLog = ({ class: name, file }) => transact("readwrite", ({ logs, pieces }) => {
  logs.delete([name, file]);
  pieces.delete(beginning(name, file));
});

export const deleteClass = (name) => transact("readwrite", ({ logs, pieces, ...byName }) => {
  for (const store of Object.values(byName)) store.delete(name);
  logs.delete(beginning(name));
  pieces.delete(beginning(name));
});

/** Resolves to the function that lets the class go again, or refuses if another tab has it.
 *  Holding a lock also keeps Chrome from freezing a hidden tab. */
export const claimClass = (name) => new Promise((resolve, reject) => {
  if (!navigator.locks) return resolve(() => {});
  navigator.locks.request(`bittable class ${name}`, { ifAvailable: true }, (lock) =>
    (lock ? new Promise(resolve) : reject(new Error(`${name} is open in another tab. Close it there first`))))
    .catch(() => resolve(() => {}));
});

export async function unlessInPlay(name, work) {
  const release = await claimClass(name);
  return work().finally(release);
}

// Finds a class by its name or its file. A class is `{ name, place }`, and its place, which is a
// file or this browser, can `read` and `write` its bytes.

import { ask, choose } from "../common/dialogs.js";
import { download } from "../common/files.js";
import { SUFFIX, canKeepFiles, chooseFile, chooseNewFile } from "./disk.js";
import { call, given } from "./python.js";
import { claimClass, classBytes, noteClass, savedClasses, storeClassBytes, unlessInPlay } from "./store.js";

const files = new Map(); // the places on disk that this tab has been given, by class

const letters = (name) => name.toLowerCase().normalize().replace(/[^\p{L}\p{M}\p{N}]/gu, "") || name;

/** However its name is spaced or capitalised. */
export const findClass = (classes, typed) =>
  classes.find(({ name }) => name === typed) ?? classes.find(({ name }) => letters(name) === letters(typed));

/** Those in the browser's storage, if it has any, and those whose files are open. */
export async function knownClasses() {
  const saved = await savedClasses().catch(() => []);
  const others = [...files].filter(([name]) => !saved.some((each) => each.name === name));
  return [...saved, ...others.map(([name, { file }]) => ({ name, file }))];
}

export const isAtHand = ({ name, file }) => !file || files.has(name);

/** If the storage cannot be read, a class can still play, but must not replace what may be there. */
export function inBrowser(name) {
  let failure;
  return {
    read: async () => (await classBytes(name).catch((error) => void (failure = error))) ?? call("class_files.new_class", name),
    write: (bytes) => (failure ? Promise.reject(failure) : storeClassBytes(name, bytes)),
  };
}

/** The two arguments by which Python takes a class. */
export const givenClass = ({ name, place }, bytes) => [given((place.file ?? name).replaceAll("/", " "), bytes), name];

/** Its `bytes` as a class file, even if it is a saved table. A damaged one is refused. */
export const readClass = async (opened, stored) => call("class_files.read_class", ...givenClass(opened, stored ?? (await opened.place.read())));

/** One that is damaged is given as it is, for someone to mend. */
export async function downloadClass(opened) {
  const stored = await opened.place.read();
  try {
    download(opened.name + SUFFIX, (await readClass(opened, stored)).bytes);
  } catch (error) {
    download(`${opened.name}.damaged`, stored);
    throw error;
  }
}

/** No other tab can have it until `release`. It is read only then, so that it is the latest. */
export async function holdClass(opened) {
  const release = await claimClass(opened.name);
  try {
    const { bytes } = await readClass(opened);
    return { ...opened, bytes, release };
  } catch (error) {
    release();
    throw error;
  }
}

async function adopt(name, place, options) {
  files.set(name, place);
  await noteClass(name, { file: place.file }, options).catch(() => {}); // the file has all that matters
  return { name, place };
}

const NEW_FILE = "Allow the page to edit it: the class gets a new file there, and no other file is changed. The browser refuses Documents, Desktop and Downloads themselves, so choose or make a folder inside one.";

/** Makes a new file, which then has the class in place of the browser or its last file. */
export async function saveAs(name, makeBytes, options) {
  const place = (await ask(`Which folder shall ${name} go in?`, NEW_FILE, "Choose a folder")) && (await chooseNewFile(name));
  if (!place) return null;
  await place.write(await makeBytes());
  return adopt(name, place, options);
}

export const moveToFile = (name) => unlessInPlay(name, () =>
  saveAs(name, async () => (await readClass({ name, place: inBrowser(name) })).bytes, { dropsBytes: true }));

const IN_BROWSER = "In this browser, it is lost if the browser's data is cleared, and other pages that are opened from files can read its names.";

/** The list has one class of each name. One that is only in the browser is downloaded first.
 *  `file` is false if the newcomer is to be kept in the browser. */
async function mayTakePlace(name, file) {
  const known = (await knownClasses()).find((each) => each.name === name);
  const isOnlyHere = known?.isInBrowser && !(file && known.file);
  if (!isOnlyHere && !(file && known?.file && known.file !== file)) return true;
  const fate = isOnlyHere ? "It will be downloaded" : `Its file, ${known.file}, will not be changed`;
  const detail = `This browser has a class called ${name}, which may be another class. ${fate}, and the one that you opened will take its place and its logs.`;
  if (!(await ask(`Replace ${name}?`, detail, "Replace it"))) return false;
  if (isOnlyHere) await downloadClass({ name, place: inBrowser(name) });
  return true;
}

async function copyIntoBrowser(name, bytes) {
  const opened = { name, place: inBrowser(name) };
  await opened.place.write(bytes);
  await noteClass(name, { file: null });
  files.delete(name);
  return opened;
}

/** It also has `boards`, which is how they were last set up, if its file says. Null, here and below, if the teacher cancels. */
export async function openClassFile(dropped) {
  const place = dropped ?? (await chooseFile());
  if (!place) return null;
  const mayWrite = !/\.json$/i.test(place.file) && (await place.mayWrite());
  const { name, boards, bytes, is_saved_table: isSavedTable } = await readClass({ name: "", place });
  const why = isSavedTable ? "is a saved table, which is left as it is" : "cannot be changed by this page";
  const where = mayWrite && !isSavedTable ? "there" : !canKeepFiles() ? "browser"
    : await choose(`Where shall ${name} be kept?`, `${place.file} ${why}. ${IN_BROWSER}`, { browser: "Keep it in this browser", file: "Make a class file" });
  const keep = { there: () => adopt(name, place), file: () => saveAs(name, () => bytes), browser: () => copyIntoBrowser(name, bytes) }[where];
  const opened = keep && (await unlessInPlay(name, async () => (await mayTakePlace(name, where !== "browser" && place.file)) && keep()));
  return opened ? { ...opened, boards } : null;
}

/** The class of that name, or else a new one. The teacher may open the file of another. */
export async function classNamed(typed) {
  const known = findClass(await knownClasses(), typed);
  const name = known?.name ?? typed;
  if (files.has(name)) return { name, place: files.get(name) };
  if (known?.file) return openClassFile();
  const where = known || !canKeepFiles() ? "browser" : await choose(`Where is ${name} kept?`, `A class file has its names and marks, and opens on any computer. ${IN_BROWSER}`,
    { browser: "Keep it in this browser", open: "Open its file", file: "Make a class file" });
  if (where === "open") return openClassFile();
  if (where === "file") return saveAs(name, () => call("class_files.new_class", name));
  if (!where) return null;
  if (!known) await noteClass(name, {}).catch(() => {}); // so that it is not asked about again
  return { name, place: inBrowser(name) };
}

/** For when its file has gone. */
export const forgetFile = (name) => files.delete(name);

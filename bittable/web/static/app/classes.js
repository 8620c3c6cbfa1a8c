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

/** Makes the browser its place. One that is there already is downloaded first. */
async function copyIntoBrowser(name, bytes) {
  const opened = { name, place: inBrowser(name) };
  if ((await savedClasses()).some((each) => each.name === name && each.isInBrowser)) {
    if (!(await ask(`Replace ${name}?`, `This browser has a class called ${name}. It will be downloaded, and the file's class will take its place.`, "Replace it"))) return null;
    await downloadClass(opened);
  }
  await unlessInPlay(name, async () => {
    await opened.place.write(bytes);
    await noteClass(name, { file: null });
  });
  files.delete(name);
  return opened;
}

/** It also has `boards`, which is how they were last set up, if its file says. Null, here and below, if the teacher cancels. */
export async function openClassFile(dropped) {
  const place = dropped ?? (await chooseFile());
  if (!place) return null;
  const mayWrite = !/\.json$/i.test(place.file) && (await place.mayWrite());
  const { name, boards, bytes, is_saved_table: isSavedTable } = await readClass({ name: "", place });
  if (mayWrite && !isSavedTable) return { ...(await unlessInPlay(name, () => adopt(name, place))), boards };
  const why = isSavedTable ? "is a saved table, which is left as it is" : "cannot be changed by this page";
  const where = !canKeepFiles() ? "browser" : await choose(`Where shall ${name} be kept?`, `${place.file} ${why}. ${IN_BROWSER}`,
    { browser: "Keep it in this browser", file: "Make a class file" });
  const opened = await (where === "file" ? unlessInPlay(name, () => saveAs(name, () => bytes)) : where && copyIntoBrowser(name, bytes));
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

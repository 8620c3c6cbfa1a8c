// A class's file on the teacher's disk, by the File System Access API.
//
// No handle is ever stored. All pages that come from files share their storage and their
// permissions, so a stored handle would let any of them read the names.

export const SUFFIX = ".bittable";
const MOST_MEGABYTES = 500;
const MOST_NAMESAKES = 100;
const PICKER = { id: "bittable-classes" }; // the browser starts in the folder that was used last
const TYPES = [{ description: "bittable class", accept: { "application/x-bittable": [SUFFIX, ".json"] } }];
const CAUSES = {
  NotFoundError: "it has been moved or deleted, or its drive is out",
  QuotaExceededError: "the disk is full",
  NotAllowedError: "the browser is not allowed to change it",
  NoModificationAllowedError: "it is read-only, or another program is using it",
};

export const canKeepFiles = () => "showDirectoryPicker" in window;

export const isClassFile = ({ name }) => name.toLowerCase().endsWith(SUFFIX);
export const isSavedTable = async (file) => file.size < 1e7 && /\.json$/i.test(file.name) && (await file.text()).includes('"bittable-table"');

const stamp = ({ size, lastModified }) => `${size} ${lastModified}`;
const areSame = (one, other) => one.length === other.length && one.every((byte, at) => byte === other[at]);

const explain = (name) => (error) => Promise.reject(new Error(`${name}: ${CAUSES[error.name] ?? error.message.replace(/\.$/, "")}`));

async function bytesOf(file) {
  if (file.size > MOST_MEGABYTES * 1e6) throw new Error(`${file.name} is over ${MOST_MEGABYTES} MB, too big for a class`);
  return new Uint8Array(await file.arrayBuffer());
}

/** A write replaces the whole file at once, and only if it is as it was last read or written. */
function onDisk(handle, known = null) {
  let knownStamp;

  async function read() {
    const file = await handle.getFile();
    [known, knownStamp] = [await bytesOf(file), stamp(file)];
    return known;
  }

  async function write(bytes) {
    const file = await handle.getFile();
    // A program that syncs the folder may touch a file without changing it.
    if (stamp(file) !== knownStamp && !areSame(await bytesOf(file), known)) {
      throw new Error("something else has changed it, so it is left as it is");
    }
    const draft = await handle.createWritable();
    try {
      await draft.write(bytes);
      await draft.close();
    } catch (error) {
      await draft.abort().catch(() => {});
      throw error;
    }
    known = bytes;
    knownStamp = await handle.getFile().then(stamp, () => null);
  }

  return {
    file: handle.name,
    read: () => read().catch(explain(handle.name)),
    write: (bytes) => write(bytes).catch(explain(handle.name)),
    /** It may ask the teacher, so it needs a recent click. */
    mayWrite: () => handle.requestPermission({ mode: "readwrite" }).then((state) => state === "granted", () => false),
  };
}

/** The teacher picks only the folder, because `showSaveFilePicker` would empty a file that was picked in it. */
export async function chooseNewFile(name) {
  const folder = await showDirectoryPicker({ ...PICKER, mode: "readwrite" }).catch((error) => {
    if (error.name !== "AbortError") throw new Error("This browser will not let the page keep a file");
  });
  if (!folder) return null;
  const stem = name.replace(/[\\/:*?"<>|~.\p{C}\s]+/gu, " ").trim() || "class";
  for (let number = 1; number <= MOST_NAMESAKES; number += 1) {
    const file = (number > 1 ? `${stem} (${number})` : stem) + SUFFIX;
    // Only the disk knows which names it takes to be the same, such as by their case.
    const isFree = await folder.getFileHandle(file).then(() => false, (error) => error.name === "NotFoundError");
    if (isFree) return onDisk(await folder.getFileHandle(file, { create: true }).catch(explain(file)), new Uint8Array());
  }
  throw new Error(`No file for ${name} can be made in ${folder.name}. Choose another folder`);
}

export const readOnly = (file) => ({ file: file.name, read: () => bytesOf(file), mayWrite: async () => false });

/** Any file, to read. */
export function chooseOne(accept) {
  const chooser = Object.assign(document.createElement("input"), { type: "file", accept });
  chooser.click();
  return new Promise((resolve) => (chooser.oncancel = chooser.onchange = () => resolve(chooser.files[0])));
}

/** A browser that will not let the page keep a class's file can still read one. */
export function chooseFile() {
  const chooseCopy = () => chooseOne(`${SUFFIX},.json`).then((file) => file && readOnly(file));
  if (!canKeepFiles()) return chooseCopy();
  return showOpenFilePicker({ ...PICKER, types: TYPES }).then(([handle]) => onDisk(handle), (error) => (error.name === "AbortError" ? null : chooseCopy()));
}

// What a browser may refuse a page, which then does without: a wake lock, storage and the clipboard.

/** A laptop that sleeps stops its dealer. A hidden page loses its lock, so each window needs its own. Returns what ends it. */
export function stayAwake() {
  let held;
  function hold() {
    if (!document.hidden) held = navigator.wakeLock?.request("screen").catch(() => {});
  }
  hold();
  document.addEventListener("visibilitychange", hold);
  return async () => {
    document.removeEventListener("visibilitychange", hold);
    await (await held)?.release();
  };
}

export const memory = {
  get(name) {
    try {
      return localStorage.getItem(`bittable.${name}`) ?? "";
    } catch {
      return "";
    }
  },
  set(name, value) {
    try {
      localStorage.setItem(`bittable.${name}`, value);
    } catch {
      // The seat's own address still leads back to it.
    }
  },
};

/** Resolves to whether it could. */
export const copyText = (text) => navigator.clipboard?.writeText(text).then(() => true, () => false);

// Keeps the screen on in a lesson, since a laptop that sleeps stops its dealer.

/** A browser takes the lock from a hidden page, so each window needs its own. Returns what ends it. */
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

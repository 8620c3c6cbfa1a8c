// Stands in for the file pickers, and gives real handles to the origin's private file system.
// `disk.chosen` is the file that the teacher picks next; null cancels.
// There is one folder. A page from a file has no such system.

(() => {
  if (window !== top || !isSecureContext) return;
  const handle = async (name, options) => (await navigator.storage.getDirectory()).getFileHandle(name, options);
  const { createWritable } = FileSystemFileHandle.prototype;

  function picked() {
    if (!navigator.userActivation.isActive) throw new DOMException("Must be handling a user gesture", "SecurityError");
    if (disk.chosen === null) throw new DOMException("The user aborted a request.", "AbortError");
    return disk.chosen;
  }

  window.disk = {
    chosen: "Year 7.bittable",
    isFull: false,
    async read(name) {
      // A write may replace the file between the two steps.
      for (let tries = 20; ; tries -= 1) {
        try {
          return [...new Uint8Array(await (await (await handle(name)).getFile()).arrayBuffer())];
        } catch (error) {
          if (!tries) throw error;
        }
      }
    },
    async write(name, bytes) {
      const draft = await createWritable.call(await handle(name, { create: true }));
      await draft.write(new Uint8Array(bytes));
      await draft.close();
    },
  };
  FileSystemFileHandle.prototype.createWritable = function (...options) {
    return disk.isFull ? Promise.reject(new DOMException("No space", "QuotaExceededError")) : createWritable.apply(this, options);
  };
  window.showOpenFilePicker = async () => [await handle(picked())];
  window.showDirectoryPicker = async () => picked() && navigator.storage.getDirectory();
})();

// Stands in for navigator.serial, and nothing else. `usbExchange` reaches the emulated bridge.

(() => {
  if (window !== top) return;
  const serial = new EventTarget();
  let plugged;
  let wrongBoard;
  let isWrongChosen = false;
  let failsWrite = false;
  window.timesOpened = 0;

  function newPort() {
    let written = [];
    const port = {
      readable: null,
      writable: null,
      async open({ baudRate }) {
        if (port.readable || port !== plugged || baudRate !== 115200) throw new DOMException("Failed to open", "NetworkError");
        port.writable = new WritableStream({
          write(bytes) {
            if (!failsWrite) return void written.push(...bytes);
            failsWrite = false;
            throw new DOMException("An unknown system error has occurred.", "UnknownError");
          },
        });
        window.timesOpened += 1;
        let isCancelled = false;
        port.readable = new ReadableStream({
          cancel: () => void (isCancelled = true),
          async pull(controller) {
            for (let read = []; !read.length && port.readable;) {
              read = await usbExchange(written.splice(0));
              if (isCancelled) return;
              if (port !== plugged) {
                port.readable = null;
                throw new DOMException("The device has been lost.", "NetworkError");
              }
              if (read.length) controller.enqueue(new Uint8Array(read));
            }
          },
        });
      },
      async close() {
        if (port.readable?.locked || port.writable?.locked) throw new TypeError("Cannot cancel a locked stream");
        port.readable = port.writable = null;
      },
    };
    return port;
  }

  serial.getPorts = async () => [wrongBoard, plugged].filter(Boolean);
  serial.requestPort = async ({ filters: [{ usbVendorId }] }) => {
    if (!navigator.userActivation.isActive) throw new DOMException("Must be handling a user gesture", "SecurityError");
    if (!plugged || usbVendorId !== 0x0d28) throw new DOMException("No port selected by the user.", "NotFoundError");
    const chosen = isWrongChosen ? wrongBoard : plugged;
    isWrongChosen = false;
    return chosen;
  };
  /** Plugs in a second board that never speaks, which the user may choose next. */
  window.plugInWrongBoard = (isChosen = true) => {
    isWrongChosen = isChosen;
    wrongBoard = {
      open: async () => void Object.assign(wrongBoard, { readable: new ReadableStream(), writable: new WritableStream() }),
      close: async () => void Object.assign(wrongBoard, { readable: null, writable: null }),
    };
  };
  window.failOneWrite = () => void (failsWrite = true);
  window.unplug = () => void (plugged = null);
  window.plugIn = () => {
    plugged = newPort();
    serial.onconnect?.(new Event("connect"));
  };
  plugIn();
  Object.defineProperty(navigator, "serial", { value: serial });
})();

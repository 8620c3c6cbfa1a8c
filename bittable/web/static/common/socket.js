// A page's connection to the Python behind it: a server, or the Worker of the one-file app.

const SILENCE_MS = 15000; // the server sends a pulse every five seconds
const FIRST_WAIT_MS = 300;
const LONGEST_WAIT_MS = 4000;

/** `handlers` has a function for each type of message, and `connection(isUp)`. */
export function connect(path, handlers) {
  const openInApp = window.frameElement?.openConnection;
  if (!openInApp) return overWebSocket(path, handlers);
  queueMicrotask(() => handlers.connection?.(true));
  let isOpen = true;
  // Called straight from the app, a handler would have "#/" mean the app's address, not this page's.
  const connection = openInApp(path, (batch) => queueMicrotask(() => isOpen && dispatch(batch, handlers)));
  return {
    close() {
      isOpen = false;
      connection.close();
    },
    send: (message) => connection.send(JSON.stringify(message)),
  };
}

function dispatch(batch, handlers) {
  for (const line of batch.split("\n")) {
    const message = JSON.parse(line);
    handlers[message.type]?.(message);
  }
}

/** It comes back by itself. */
function overWebSocket(path, handlers) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  let socket;
  let timer;
  let wait = FIRST_WAIT_MS;

  function close() {
    clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function lose() {
    close();
    handlers.connection?.(false);
    timer = setTimeout(open, wait * (0.5 + Math.random()));
    wait = Math.min(2 * wait, LONGEST_WAIT_MS);
  }

  function expectMore() {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
  }

  function open() {
    socket = new WebSocket(url);
    socket.onclose = lose;
    socket.onopen = () => handlers.connection?.(true);
    socket.onmessage = ({ data }) => {
      wait = FIRST_WAIT_MS;
      expectMore();
      dispatch(data, handlers);
    };
    expectMore();
  }

  open();
  return {
    close,
    send(message) {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
    },
  };
}

// A page's connection to the Python behind it: a server, or the Worker of the one-file app.

const SILENCE_MS = 15000; // the server sends a pulse every five seconds
const FIRST_WAIT_MS = 300;
const LONGEST_WAIT_MS = 4000;

/** Each of `listeners` may have a function for any type of message, and `connection(isUp)`. */
export function connect(path, ...listeners) {
  let isOpen = true;
  const tell = (type, news) => listeners.forEach((listener) => isOpen && listener[type]?.(news));
  const receive = (batch) => batch.split("\n").map((line) => JSON.parse(line)).forEach((message) => tell(message.type, message));
  const link = (window.frameElement?.openConnection ? throughApp : overWebSocket)(path, receive, (isUp) => tell("connection", isUp));
  return {
    send: (message) => link.send(JSON.stringify(message)),
    close() {
      isOpen = false;
      link.close();
    },
  };
}

/** Called straight from the app, a handler would have "#/" mean the app's address, not this page's. */
function throughApp(path, receive, setUp) {
  queueMicrotask(() => setUp(true));
  return frameElement.openConnection(path, (batch) => queueMicrotask(() => receive(batch)));
}

/** It comes back by itself. */
function overWebSocket(path, receive, setUp) {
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
    setUp(false);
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
    socket.onopen = () => setUp(true);
    socket.onmessage = ({ data }) => {
      wait = FIRST_WAIT_MS;
      expectMore();
      receive(data);
    };
    expectMore();
  }

  open();
  return { close, send: (text) => socket.readyState === WebSocket.OPEN && socket.send(text) };
}

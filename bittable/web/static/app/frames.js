// Shows the installed command's own pages, in a frame or a window, and connects them to the Worker.

import { byId, html, setText } from "../common/dom.js";
import { allowFileDrops, claimDrop } from "../common/files.js";
import { call, given, news, tell } from "./python.js";
import { attempt, showScreen } from "./shell.js";

const PAGES = {
  "/table": { name: "play/play", title: "Virtual micro:bits" },
  "/console": { name: "play/console", title: "Console" },
  "/projector": { name: "play/projector", title: "Projector" },
  "/markbook": { name: "markbook/markbook", title: "Markbook" },
  "/watch": { name: "watch/watch", title: "Spectator" },
};
const BLOCKED = "The browser blocked the new window. Allow pop-ups for this page, and try again.";
const MOST_LIST_BYTES = 10 << 20;
const RELOAD_CHECK_MS = 500;
const RELOADED = `<!doctype html><title>bittable</title>
<body style="margin: 15vh 10vw; background: #0c1215; color: white; font: 2rem system-ui">
<p>This window was reloaded. The game goes on.
<p>To show it again, go to bittable's own tab and press the button that opened this window, such as <b>Open the projector</b>.`;

const reloadedPage = URL.createObjectURL(new Blob([RELOADED], { type: "text/html" }));
const connections = new Map();
const windows = new Map();
let lastNumber = 0;
const waitingFiles = new Map(); // for a console, by the event that gives it each

news.pages = (batches) => {
  tell("pages_delivered");
  for (const [number, batch] of Object.entries(batches)) connections.get(Number(number))?.receive(batch);
};

function disconnect(number) {
  if (connections.delete(number)) tell("close_page", number);
}

/** To a new table, as a page does when its server has restarted. */
export function reconnectPages() {
  for (const [number, { path }] of connections) tell("open_page", number, path);
}

function disconnectFrame(frame) {
  for (const [number, connection] of connections) if (connection.frame === frame) disconnect(number);
}

/** A link to another of the server's pages leads to its place in the app. */
function followLink(event) {
  const link = event.target.closest?.("a[href^='/'], a[href='#build']");
  if (!link) return;
  event.preventDefault();
  const path = link.getAttribute("href");
  if (!PAGES[path]) location.hash = "#setup";
  else attempt(() => (link.target ? openWindow(path) : showPage(path)))();
}

/** common/socket.js looks for `openConnection` on the frame that its page is in. */
export function pageFrame(title, page, owner = document) {
  const frame = Object.assign(owner.createElement("iframe"), { title, srcdoc: page, allowFullscreen: true });
  frame.openConnection = (path, receive) => {
    const number = ++lastNumber;
    connections.set(number, { frame, path, receive });
    tell("open_page", number, path);
    return { send: (text) => tell("page_text", number, text), close: () => disconnect(number) };
  };
  frame.onload = () => {
    frame.contentDocument?.addEventListener("click", followLink);
    frame.contentWindow.addEventListener("pagehide", () => disconnectFrame(frame));
    frame.contentWindow.focus();
    frame.dispatchEvent(new Event("ready"));
  };
  return frame;
}

/** Puts anything on the stage, in place of what was there. */
export function showOnStage(...parts) {
  for (const frame of byId("stage-screen").querySelectorAll("iframe")) disconnectFrame(frame);
  byId("stage-screen").replaceChildren(...parts.filter(Boolean));
}

export function showWaiting(title, words, ...more) {
  showScreen("stage", title);
  const status = html("p", { role: "status" });
  showOnStage(html(".waiting", html("span.spinner"), status, more));
  setText(status, words);
}

export async function showPage(path) {
  const { name, title } = PAGES[path];
  const frame = pageFrame(title, await call("activity.page", name));
  frame.dataset.path = path;
  frame.addEventListener("ready", () => {
    takeDrops(frame.contentWindow);
    if (path === "/console") passFiles(frame);
  });
  if (document.body.dataset.screen === "stage") showOnStage(frame);
  return frame;
}

function passFiles(frame) {
  for (const [kind, detail] of waitingFiles) frame.contentWindow.dispatchEvent(new CustomEvent(kind, { detail }));
  waitingFiles.clear();
}

/** Before the console's own, which would take any file for questions. Its roll call takes only lists. */
function takeDrops(page) {
  allowFileDrops(page);
  page.addEventListener("drop", (event) => {
    const file = !event.target.closest?.("#roll-dialog, #preview") && claimDrop(event);
    if (file) offerSheet(file);
  }, { capture: true });
}

/** Gives a class list or questions to the console of the table that is running, or else of the next to start. */
export const offerSheet = (file) => attempt(async () => {
  const isList = file.size <= MOST_LIST_BYTES && (await call("class_files.is_class_list", given(file.name, await file.arrayBuffer())));
  waitingFiles.set(isList ? "class_list" : "questions", file);
  const frame = byId("stage-screen").querySelector("iframe[data-path]");
  if (frame?.dataset.path === "/console") passFiles(frame);
  else if (["/table", "/projector"].includes(frame?.dataset.path)) await showPage("/console");
  else throw new Error(`${file.name} is kept ${isList ? "as the class list" : "for a quiz"}. Start a class or a virtual table, and its console will open the file`);
})();

/** Null if it is closed, or out of reach, as Chrome puts a file's window that has been reloaded. */
function documentOf(opened) {
  try {
    return opened.closed ? null : opened.document;
  } catch {
    return null;
  }
}

/** A window has no address to load its page from, so a reload leaves it empty. */
function keepFilled(opened, title, page) {
  const timer = setInterval(fill, RELOAD_CHECK_MS);
  function fill() {
    if (!documentOf(opened)) {
      clearInterval(timer);
      if (!opened.closed) opened.location.replace(reloadedPage);
      return;
    }
    const { body } = opened.document;
    if (!body || body.querySelector("iframe")) return;
    opened.document.title = `${title} · bittable`;
    body.style.cssText = "margin: 0; background: #0c1215";
    const frame = pageFrame(title, page, opened.document);
    frame.style.cssText = "position: fixed; width: 100%; height: 100%; border: 0";
    body.append(frame);
  }
  fill();
}

/** A window of its own, which can be dragged to the projector. */
async function openWindow(path) {
  const earlier = windows.get(path);
  if (earlier && documentOf(earlier)) return earlier.focus();
  earlier?.close();
  const opened = open("", "", "popup,width=1280,height=720");
  if (!opened) throw new Error(BLOCKED);
  windows.set(path, opened);
  const { name, title } = PAGES[path];
  keepFilled(opened, title, await call("activity.page", name));
}

export function closePages() {
  for (const opened of windows.values()) opened.close();
  windows.clear();
  showOnStage();
  connections.clear();
}

addEventListener("pagehide", closePages);

// The virtual table: every board, the felt, and the air between them.

import { frameList } from "./frame_list.js";
import { showHint, openSession } from "./session.js";
import { byId, keyedList } from "../common/dom.js";
import { keyboard } from "./keyboard.js";
import { boardSlot } from "./board_slot.js";

let room = { boards: [] };
let chosen;
let screen;
let pixels;

const withRole = (...roles) => room.boards.filter(({ role }) => roles.includes(role));
const selected = () => withRole("player").find(({ id }) => id === chosen) ?? withRole("player")[0];
const hint = () => (selected() ?? withRole("dealer")[0])?.hint;

const { send, felt } = openSession(`/boards${location.search}`, {
  ownSeat: () => selected()?.seat,
  connection: (up) => up && frames.clear(),
  frames: (message) => frames.add(message),
  room(message) {
    room = message;
    draw();
  },
  screen(message) {
    pixels = message.pixels;
    screen?.show(pixels);
  },
});
const frames = frameList(send);
const press = keyboard(send, () => {
  const dealer = withRole("dealer")[0]?.id;
  return { player: selected()?.id, dealer, dealersTurn: hint()?.keys.some(([board]) => board === dealer) };
});

function invite({ link }) {
  const address = new URL(link, room.shared ?? location.href).href;
  byId("invite-link").href = byId("invite-link").textContent = address;
  if (room.shared) byId("invite-code").src = `${link}/qr.svg`;
  byId("invite-code").hidden = !room.shared;
  byId("invite-local").hidden = Boolean(room.shared);
  byId("invite").showModal();
}

function makeSlot(board) {
  const made = boardSlot(board, { press, send, invite });
  if (made.screen) {
    screen = made.screen;
    if (pixels) screen.show(pixels);
  }
  if (board.role === "player") {
    const choose = () => {
      chosen = board.id;
      draw();
    };
    for (const event of ["pointerdown", "focusin"]) made.element.addEventListener(event, choose);
  }
  return made;
}

const showSlots = keyedList(byId("slots"), ({ id }) => id, makeSlot);
const showBots = keyedList(byId("bots"), ({ id }) => id, makeSlot);

function draw() {
  const context = { selected: selected()?.id, suggested: hint().keys };
  showHint(hint().text);
  showSlots(withRole("dealer", "player"), context);
  showBots(withRole("bot").sort((one, other) => (one.seat ?? Infinity) - (other.seat ?? Infinity)), context);
  frames.showLoss(room.loss);
  byId("add-bot").disabled = byId("add-player").disabled = room.full;
}

byId("listeners").prepend(felt);
byId("invite-close").onclick = () => byId("invite").close();
for (const role of ["bot", "player"]) byId(`add-${role}`).onclick = () => send({ do: "add", role });
// After a click, Enter should be the keypad's D and not that button again.
addEventListener("click", ({ detail, target }) => detail && target.closest("button")?.blur());

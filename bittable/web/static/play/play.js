// The virtual table: every board, the felt, and the frames between them.

import { byId, keyedList, setText } from "../common/dom.js";
import { felt } from "../table/felt.js";
import { boardSlot, drawLegend } from "./board_slot.js";
import { frameList } from "./frame_list.js";
import { keyboard } from "./keyboard.js";
import { openSession, showHint } from "./session.js";

const NO_BOARD = { text: "You have no board here. Add a player, or open the console.", keys: [] };

const table = felt();
let room = { boards: [] };
let chosen;
let screen;
let pixels;

const withRole = (...roles) => room.boards.filter(({ role }) => roles.includes(role));
const player = (wanted) => withRole("player").find(({ id }) => id === wanted);
// Never by default a board that was added for someone else.
const selected = () => player(chosen) ?? player(room.host);
const hint = () => (selected() ?? withRole("dealer")[0])?.hint ?? NO_BOARD;

const send = openSession("/boards", {
  welcome: ({ signs }) => drawLegend(byId("legend"), signs),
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
  table({ state, comments }) {
    table.update(state);
    table.element.classList.toggle("quiet", Boolean(state.quiet));
    setText(byId("spoken"), comments.findLast(({ seat }) => seat === selected()?.seat)?.text ?? "");
  },
});
const frames = frameList(send);
const press = keyboard(send, () => {
  const dealer = withRole("dealer")[0]?.id;
  return { player: selected()?.id, dealer, dealersTurn: hint().keys.some(([board]) => board === dealer) };
});

function invite({ link }) {
  const address = new URL(link, room.shared ?? location.href).href;
  byId("invite-link").href = byId("invite-link").textContent = address;
  if (room.shared) byId("invite-code").src = `${link}/qr.svg`;
  byId("invite-code").hidden = !room.shared;
  byId("invite-local").hidden = Boolean(room.shared);
  byId("invite").showModal();
}

function choose(id) {
  chosen = id;
  draw();
}

function makeSlot(board) {
  const made = boardSlot(board, { press, send, invite, choose });
  if (made.screen) {
    screen = made.screen;
    if (pixels) screen.show(pixels);
  }
  return made;
}

// A restarted server numbers its boards afresh.
const identity = ({ id, role }) => `${id} ${role}`;
const showSlots = keyedList(byId("slots"), identity, makeSlot);
const showOthers = keyedList(byId("others"), identity, makeSlot);

function draw() {
  const context = { selected: selected()?.id, suggested: hint().keys };
  showHint(hint().text);
  showSlots(withRole("dealer", "player"), context);
  showOthers(withRole("bot", "phone").sort((one, other) => (one.seat ?? 99) - (other.seat ?? 99)), context);
  frames.showLoss(room.loss);
  byId("add-bot").disabled = byId("add-player").disabled = room.full;
}

byId("listeners").prepend(table.element);
byId("invite-close").onclick = () => byId("invite").close();
for (const role of ["bot", "player"]) byId(`add-${role}`).onclick = () => send({ do: "add", role });

// The virtual table: every board, the felt, and the frames between them.

import "../common/dialogs.js";
import { byId, keyedList, setShown, setText } from "../common/dom.js";
import { openSession } from "../common/session.js";
import { felt } from "../table/felt.js";
import { followOwnTable } from "../table/live.js";
import { boardSlot, showHint } from "./board_slot.js";
import "./frame_list.js";
import { useKeyboard } from "./keyboard.js";

const NO_BOARD = { text: "You have no board here. Add a player, or open the console.", keys: [] };

const table = felt();
const room = { boards: [] };
let chosen;

const withRole = (...roles) => room.boards.filter(({ role }) => roles.includes(role));
const player = (wanted) => withRole("player").find(({ id }) => id === wanted);
// Never by default a board that was added for someone else.
const selected = () => player(chosen) ?? player(room.host);
const hint = () => (selected() ?? withRole("dealer")[0])?.hint ?? NO_BOARD;

function take(message) {
  Object.assign(room, message);
  draw();
}

followOwnTable(({ state, comments }) => {
  table.update(state);
  table.element.classList.toggle("quiet", Boolean(state.quiet));
  setText("spoken", comments.findLast(({ seat }) => seat === selected()?.seat)?.text ?? "");
});
openSession("/boards", { room: take, screen: take });
useKeyboard(() => {
  const dealer = withRole("dealer")[0]?.id;
  return { player: selected()?.id, dealer, dealersTurn: hint().keys.some(([board]) => board === dealer) };
});

function invite({ link }) {
  const address = new URL(link, room.shared ?? location.href).href;
  byId("invite-link").href = byId("invite-link").textContent = address;
  if (room.shared) byId("invite-code").src = `${link}/qr.svg`;
  setShown("invite-code", room.shared);
  byId("invite-local").hidden = Boolean(room.shared);
  byId("invite").showModal();
}

function choose(id) {
  chosen = id;
  draw();
}

const makeSlot = (board) => boardSlot(board, { invite, choose });
// A restarted server numbers its boards afresh.
const identity = ({ id, role }) => `${id} ${role}`;
const showSlots = keyedList("slots", identity, makeSlot);
const showOthers = keyedList("others", identity, makeSlot);

function draw() {
  const context = { selected: selected()?.id, suggested: hint().keys, pixels: room.pixels };
  showHint(hint().text);
  showSlots(withRole("dealer", "player"), context);
  showOthers(withRole("bot", "phone").sort((one, other) => (one.seat ?? 99) - (other.seat ?? 99)), context);
  byId("add-bot").disabled = byId("add-player").disabled = room.full;
}

byId("listeners").prepend(table.element);

// One player's board alone, for a phone.

import { showHint, openSession } from "./session.js";
import { byId, keyedList } from "../common/dom.js";
import { keyboard } from "./keyboard.js";
import { boardSlot } from "./board_slot.js";

let own;

const { send, felt } = openSession(`${location.pathname}/boards`, {
  ownSeat: () => own?.seat,
  room({ boards }) {
    [own] = boards;
    showHint(own?.hint.text ?? "This board has been taken off the table.");
    show(boards, { selected: own?.id, suggested: own?.hint.keys });
  },
}, () => own?.seat);
const press = keyboard(send, () => ({ player: own?.id }));
const show = keyedList(byId("slots"), ({ id }) => id, (board) => boardSlot(board, { press, send }));

byId("signs").before(felt);

// One player's board alone, for a phone.

import { coach, openDesk } from "./desk.js";
import { byId, keyedList } from "./dom.js";
import { hands } from "./hands.js";
import { station } from "./stations.js";

let own;

const { send, felt } = openDesk(`${location.pathname}/boards`, {
  ownSeat: () => own?.seat,
  room({ boards }) {
    [own] = boards;
    coach(own?.advice.text ?? "This board has been taken off the table.");
    show(boards, { selected: own?.id, suggested: own?.advice.keys });
  },
}, () => own?.seat);
const press = hands(send, () => ({ player: own?.id }));
const show = keyedList(byId("stations"), ({ id }) => id, (board) => station(board, { press, send }));

byId("signs").before(felt);

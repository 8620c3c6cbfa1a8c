// What the whole table and a lone seat share: the socket, the hint, and the felt beside the boards.

import { byId, html, redraw, setText } from "../common/dom.js";
import { felt } from "../table/felt.js";
import { follow } from "../table/live.js";
import { connect } from "../common/socket.js";
import { drawLegend } from "./board_slot.js";

/** In the server's hint, [A] is a key. */
export function showHint(text) {
  redraw(byId("hint"), text, () => html("span", {},
    text.split(/\[(.+?)\]/).map((part, index) => (index % 2 ? html("kbd", {}, part) : part))));
}

/** The cards come from the gateway and the broker, just as on the spectator page. */
export function openSession(path, handlers, onlySeat) {
  const table = felt(onlySeat);
  const spoken = html("p.unseen", { role: "status" });
  document.body.append(spoken);
  let feed;
  const socket = connect(path, {
    ...handlers,
    connection(up) {
      setText(byId("notice"), up ? "" : "The table cannot be reached. Is bittable still running? Trying again…");
      handlers.connection?.(up);
    },
    welcome({ signs, table: id }) {
      drawLegend(byId("legend"), signs);
      feed?.close();
      feed = follow(id, ({ state, comments }) => {
        if (!state) return;
        table.update(state);
        table.element.classList.toggle("quiet", Boolean(state.quiet));
        setText(spoken, comments.findLast(({ seat }) => seat === handlers.ownSeat())?.text ?? "");
      });
    },
  });
  return { send: socket.send, felt: table.element };
}

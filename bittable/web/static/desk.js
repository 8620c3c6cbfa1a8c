// What the whole table and a lone seat share: the socket, the coach, and the felt beside the boards.

import { byId, html, redraw, setText } from "./dom.js";
import { felt } from "./felt.js";
import { follow } from "./live.js";
import { connect } from "./socket.js";
import { drawLegend } from "./stations.js";

/** In the server's advice, [A] is a key. */
export function coach(text) {
  redraw(byId("coach"), text, () => html("span", {},
    text.split(/\[(.+?)\]/).map((part, index) => (index % 2 ? html("kbd", {}, part) : part))));
}

/** The cards come from the gateway and the broker, just as on the spectator page. */
export function openDesk(path, handlers, onlySeat) {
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

// Follows one table on the server's MQTT feed.

import { oncePerFrame } from "../common/dom.js";
import { listen } from "../common/session.js";
import { connect } from "../common/socket.js";

const COMMENTS_KEPT = 40;

/** Calls `draw({ state, history, comments })`. `state` is null until the table has been heard. */
export function follow(path, table, draw, handlers = {}) {
  const pageState = { state: null, history: { rounds: [], balances: {} }, comments: [] };
  let following = true;
  const changed = oncePerFrame(() => {
    if (pageState.state?.question) pageState.state.question.picture = pageState.picture;
    if (following) draw(pageState);
  });
  function take(message) {
    Object.assign(pageState, message); // its one field has the name of its type
    changed();
  }
  const comment = (message) => take({ comments: [...pageState.comments, message.comment].slice(-COMMENTS_KEPT) });
  const socket = connect(`${path}?table=${encodeURIComponent(table)}`, handlers, { state: take, picture: take, history: take, comments: take, comment });
  return {
    close() {
      following = false;
      socket.close();
    },
  };
}

/** The table of this page's session, once it has been heard. */
export function followOwnTable(draw, path = "/live") {
  let feed;
  listen({
    welcome({ table }) {
      feed?.close();
      feed = follow(path, table, (pageState) => pageState.state && draw(pageState));
    },
  });
}

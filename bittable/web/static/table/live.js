// Follows one table on the server's MQTT feed.

import { oncePerFrame } from "../common/dom.js";
import { connect } from "../common/socket.js";

const COMMENTS_KEPT = 40;

/** Calls `draw({ state, history, comments })`. `state` is null until the table has been heard. */
export function follow(table, draw, handlers = {}, path = "/live") {
  const pageState = { state: null, history: { rounds: [], balances: {} }, comments: [] };
  let following = true;
  const changed = oncePerFrame(() => {
    if (pageState.state?.question) pageState.state.question.picture = pageState.picture;
    if (following) draw(pageState);
  });
  const take = (change) => (message) => {
    Object.assign(pageState, change(message));
    changed();
  };
  const socket = connect(`${path}?table=${encodeURIComponent(table)}`, {
    ...handlers,
    state: take(({ state }) => ({ state })),
    picture: take(({ picture }) => ({ picture })),
    history: take(({ history }) => ({ history })),
    comments: take(({ comments }) => ({ comments })),
    comment: take(({ comment }) => ({ comments: [...pageState.comments, comment].slice(-COMMENTS_KEPT) })),
  });
  return {
    close() {
      following = false;
      socket.close();
    },
  };
}

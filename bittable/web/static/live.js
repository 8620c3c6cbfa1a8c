// Follows one table on the server's MQTT feed.

import { oncePerFrame } from "./dom.js";
import { connect } from "./socket.js";

export const COMMENTS_KEPT = 40;

/** Calls `draw({ state, history, comments })`. `state` is null until the table has been heard. */
export function follow(table, draw, handlers = {}, path = "/live") {
  const scene = { state: null, history: { rounds: [], balances: {} }, comments: [] };
  let following = true;
  const changed = oncePerFrame(() => following && draw(scene));
  const take = (change) => (message) => {
    Object.assign(scene, change(message));
    changed();
  };
  const socket = connect(`${path}?table=${encodeURIComponent(table)}`, {
    ...handlers,
    state: take(({ state }) => ({ state })),
    history: take(({ history }) => ({ history })),
    comments: take(({ comments }) => ({ comments })),
    comment: take(({ comment }) => ({ comments: [...scene.comments, comment].slice(-COMMENTS_KEPT) })),
  });
  return {
    close() {
      following = false;
      socket.close();
    },
  };
}

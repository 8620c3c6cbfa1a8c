// One seat's place on the felt. Each game fills it, and words its status.

import { html, redraw, setText } from "../common/dom.js";
import { nameTag, ordinal } from "./seats.js";

export function idle({ present, state }) {
  if (state === "not_heard") return ["away", "Not heard"];
  if (!present) return ["away", "Away"];
  return ["idle", state === "sitting_out" ? "Sitting out" : "Waiting"];
}

/** `statusOf` gives a mood, its words, and the figure before them if that is not the total. */
export function place(body, statusOf, updateBody) {
  const who = html("h3");
  const total = html("span.total");
  const status = html("span.status");
  const [rank, score] = [html("span"), html("b")];
  const standing = html("p.standing", rank, score);
  const element = html("li.place", who, body, html("p.verdict", total, status), standing);
  return {
    element,
    update(seat, context) {
      const [mood, words, figure = String(seat.total ?? "")] = statusOf(seat, context);
      Object.assign(element.dataset, { seat: seat.seat, mood });
      element.classList.toggle("followed", seat.seat === context.followed);
      redraw(who, { seat: seat.seat, name: seat.name }, nameTag);
      element.style.setProperty("--letters", words.length + (figure ? 4 : 0)); // to fit the line
      setText(total, figure);
      setText(status, words);
      standing.hidden = !context.figure;
      setText(rank, context.figure && context.isRanked && seat.place ? ordinal(seat.place) : "");
      setText(score, context.figure?.(seat.score ?? 0) ?? "");
      updateBody(seat, context);
    },
  };
}

// Unpacks the recording that recording.py puts in the page.

import { COMMENTS_KEPT } from "../table/live.js";

export async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).json()).map(unpackTrack);
}

/** A step holds only what changed. Page states share the rest, so a long evening stays small. */
function unpackTrack({ steps, ...about }) {
  const comments = [];
  let last = { state: {}, seats: {}, history: null };
  const pageStates = steps.map((step) => {
    for (const comment of step.comments ?? []) comments.push({ ...comment, id: comments.length });
    last = {
      at: step.at,
      state: step.state ? { ...last.state, ...step.state } : last.state,
      seats: step.seats ? { ...last.seats, ...step.seats } : last.seats,
      history: step.history ?? last.history,
      said: comments.length,
      eventful: Boolean(step.comments),
    };
    return last;
  });
  return {
    ...about,
    length: last.at,
    moments: pageStates.filter(({ eventful }) => eventful).map(({ at }) => at),
    stateAt(ms) {
      let [low, high] = [0, pageStates.length - 1];
      while (low < high) {
        const middle = Math.ceil((low + high) / 2);
        if (pageStates[middle].at <= ms) low = middle;
        else high = middle - 1;
      }
      const { state, seats, history, said } = pageStates[low];
      return {
        index: low,
        state: { ...state, seats: Object.values(seats).filter(Boolean) },
        history,
        comments: comments.slice(Math.max(0, said - COMMENTS_KEPT), said),
      };
    },
  };
}

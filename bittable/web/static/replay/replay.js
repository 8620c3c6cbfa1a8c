// The replay controls, over the same stage as the spectator page.

import { byId, clock, html, setText } from "../common/dom.js";
import { unpack } from "./recording.js";
import { stage } from "../table/stage.js";

const LONGEST_FRAME_MS = 250; // a hidden tab gets no frames, and should not leap on its return

const tracks = await unpack(byId("recording").textContent);
const table = stage();
const scrubber = byId("scrubber");
let track;
let position = 0; // in ms
let playing = false;
let frame;
let drawn;

function seek(ms, hushed = false) {
  position = Math.min(Math.max(ms, 0), track.length);
  const pageState = track.stateAt(position);
  scrubber.value = position === track.length ? scrubber.max : Math.floor(position / 1000);
  const time = `${clock(position / 1000)} of ${clock(track.length / 1000)}`;
  scrubber.setAttribute("aria-valuetext", time);
  setText(byId("position"), time);
  if (pageState.index === drawn) return;
  drawn = pageState.index;
  table.update(pageState, hushed);
  byId("rounds").selectedIndex = 1 + track.rounds.findLastIndex(({ at }) => at <= position);
}

/** A jump replaces the whole commentary, which a screen reader should not read out. */
const jump = (ms) => seek(ms, true);

function setPlaying(wanted) {
  if (wanted && position === track.length) jump(0);
  playing = wanted;
  cancelAnimationFrame(frame);
  if (playing) frame = requestAnimationFrame(run);
  setText(byId("play"), playing ? "Pause" : "Play");
}

function step(forward) {
  setPlaying(false);
  const { moments, length } = track;
  seek(forward ? moments.find((at) => at > position) ?? length : moments.findLast((at) => at < position) ?? 0);
}

function run(now, before = now) {
  seek(position + Math.min(now - before, LONGEST_FRAME_MS) * Number(byId("speed").value));
  if (position === track.length) setPlaying(false);
  else frame = requestAnimationFrame((next) => run(next, now));
}

function load(index) {
  track = tracks[index];
  drawn = null;
  const day = new Date(track.began).toLocaleString([], { dateStyle: "long", timeStyle: "short" });
  setText(byId("title"), `${track.title}, recorded ${day}`);
  scrubber.max = Math.ceil(track.length / 1000);
  byId("rounds").replaceChildren(html("option", { value: 0 }, "Start"), ...track.rounds.map(({ at, round, game }) =>
    html("option", { value: at }, `${round}: ${game}`)));
  jump(track.opening);
}

byId("main").append(table.element);
byId("play").onclick = () => setPlaying(!playing);
byId("back").onclick = () => step(false);
byId("forward").onclick = () => step(true);
scrubber.oninput = () => jump(1000 * scrubber.value);
byId("rounds").onchange = ({ target }) => jump(Number(target.value));
byId("table").onchange = ({ target }) => load(target.selectedIndex);
byId("table").append(...tracks.map(({ title }) => html("option", {}, title)));
byId("choose-table").hidden = tracks.length < 2;
addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.altKey || event.metaKey) return;
  if (event.key === " " && !event.target.matches("button")) setPlaying(!playing);
  else if (event.key === "ArrowLeft" || event.key === "ArrowRight") step(event.key === "ArrowRight");
  else return;
  event.preventDefault();
});

load(0);
const speed = byId("speed");
if (![...speed.options].some(({ value }) => Number(value) === track.speed)) {
  speed.append(html("option", { value: track.speed }, `${track.speed}×`));
}
speed.value = track.speed;

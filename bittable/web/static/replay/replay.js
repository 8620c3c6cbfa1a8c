// The replay controls, over the same stage as the spectator page.

import { copyText } from "../common/browser.js";
import "../common/dialogs.js";
import { byId, clock, html, plural, setShown, setText } from "../common/dom.js";
import { handFinder } from "./hands.js";
import { day, timeOfDay } from "./dates.js";
import { unpack } from "./recording.js";
import { stage } from "../table/stage.js";

const LONGEST_FRAME_MS = 250; // a hidden tab gets no frames, and should not leap on its return
const LINK_EVERY_MS = 500; // Safari refuses more than three changes of address a second
const CUT_SHORT = "This replay is cut short or damaged, so it cannot be played. Ask for the file again, or make it again from the log.";
const OTHER_LINK = "That link names a round which is not in this replay.";

const table = stage();
const scrubber = byId("scrubber");
const finder = handFinder({ goTo, load, changed: () => draw(true) });
const hasAddress = location.protocol !== "about:"; // in the one-file app, it is a frame
let tracks;
let track;
let position = 0; // in ms
let playing = false;
let frame;
let shown = {};
let linkTimer = null;

function draw(hushed) {
  const { round, step } = shown;
  setText("trouble", "");
  shown.seat = finder.mark(round);
  table.update({ ...track.pageState(round, step), followed: shown.seat }, hushed);
  byId("rounds").value = round.index;
  setText("title", `${track.title}, ${day(round.ms + step.after)}, ${timeOfDay(round.ms + step.after)}`);
  if (!playing) keepLink();
  else linkTimer ??= setTimeout(keepLink, LINK_EVERY_MS);
}

function seek(ms, hushed = false) {
  position = Math.min(Math.max(ms, 0), track.length);
  scrubber.value = position === track.length ? scrubber.max : Math.floor(position / 1000);
  const time = `${clock(position / 1000)} of ${clock(track.length / 1000)}`;
  scrubber.setAttribute("aria-valuetext", time);
  setText("position", time);
  const now = track.stepAt(position);
  if (now.round === shown.round && now.step.at === shown.step.at) return;
  shown = now;
  draw(hushed);
}

/** A jump replaces the whole commentary, which a screen reader should not read out. */
const jump = (ms) => seek(ms, true);

function goTo({ round, after, seat }) {
  setPlaying(false);
  jump(track.positionOf(round, after));
  table.element.querySelector(`.place[data-seat="${seat}"]`)?.scrollIntoView({ block: "nearest" });
}

function keepLink() {
  clearTimeout(linkTimer);
  linkTimer = null;
  const { round, step, seat } = shown;
  const link = new URLSearchParams({ table: track.table, round: round.id, after: step.after, ...(seat && { seat }) });
  try {
    if (hasAddress) history.replaceState(null, "", `#${link}`);
  } catch {
    linkTimer = setTimeout(keepLink, LINK_EVERY_MS);
  }
}

function followLink(hash) {
  const link = new URLSearchParams(hash.slice(1));
  // Two sites' tables may have one number, but they have no round in common.
  const isNamed = ({ id }) => id === link.get("round");
  const named = tracks.find((each) => each.table === Number(link.get("table")) && each.rounds.some(isNamed));
  setText("trouble", link.has("round") && !named ? OTHER_LINK : "");
  if (!named) return;
  const round = named.rounds.find(isNamed);
  load(named);
  if (link.has("seat")) finder.chooseSeat(Number(link.get("seat")), round);
  goTo({ round, after: Number(link.get("after")) || 0, seat: Number(link.get("seat")) });
}

async function copyLink() {
  setPlaying(false);
  if (!(await copyText(location.href))) return prompt("The link to this moment:", location.href);
  setText("link", "Copied");
  setTimeout(setText, 1500, "link", "Copy link");
}

function setPlaying(wanted) {
  if (wanted && position === track.length) jump(0);
  playing = wanted;
  cancelAnimationFrame(frame);
  if (playing) frame = requestAnimationFrame(run);
  else keepLink();
  setText("play", playing ? "Pause" : "Play");
}

function step(forward) {
  setPlaying(false);
  seek(forward ? track.nextMoment(position) : track.previousMoment(position));
}

function run(now, before = now) {
  seek(position + Math.min(now - before, LONGEST_FRAME_MS) * Number(byId("speed").value));
  if (position === track.length) setPlaying(false);
  else frame = requestAnimationFrame((next) => run(next, now));
}

/** A group for each day and each start of the dealer, since its rounds count from 1 again. */
function roundGroups() {
  const groups = [];
  track.rounds.forEach((round, at) => {
    const before = track.rounds[at - 1];
    if (!before || !round.round || day(before.ms) !== day(round.ms)) {
      groups.push(html("optgroup", { label: day(round.ms) + (round.restarted ? ": the dealer started again" : "") }));
    }
    const name = round.round ? `${round.game_round}: ${round.title}` : "Start";
    groups.at(-1).append(html("option", { value: round.index }, `${name}, ${timeOfDay(round.ms)}${round.corrected ? ", scores corrected" : ""}`));
  });
  return groups;
}

function load(wanted) {
  track = wanted;
  shown = {};
  byId("table").selectedIndex = tracks.indexOf(track);
  scrubber.max = Math.ceil(track.length / 1000);
  byId("rounds").replaceChildren(...roundGroups());
  finder.setShown(track);
  jump(track.rounds.find(({ round }) => round)?.start ?? 0);
}

/** They do the same whichever control was used last. Enter presses a button, and ↑ and ↓ work a list. */
function takeKey(event) {
  if (event.target === byId("search") || byId("remarks").open || event.altKey || event.metaKey || event.ctrlKey) return;
  if (![" ", "ArrowLeft", "ArrowRight"].includes(event.key)) return;
  event.preventDefault();
  if (event.type === "keyup") return;
  if (event.key !== " ") step(event.key === "ArrowRight");
  else if (!event.repeat) setPlaying(!playing);
}

function start({ warnings, remarks, speed, ...recording }) {
  const { hash } = location;
  ({ tracks } = recording);
  byId("main").replaceChildren(table.element);
  byId("controls").hidden = false;
  finder.setTracks(tracks);
  setShown("notes", warnings.length);
  setText("notes-count", `${plural(warnings.length, "warning")} about this log`);
  byId("notes-list").append(...warnings.map((note) => html("li", note)));
  setShown("about", remarks.length);
  byId("remarks-list").append(...remarks.map((note) => html("li", note)));
  setShown("link", hasAddress);
  byId("link").onclick = copyLink;
  byId("play").onclick = () => setPlaying(!playing);
  byId("back").onclick = () => step(false);
  byId("forward").onclick = () => step(true);
  scrubber.oninput = () => jump(1000 * scrubber.value);
  byId("rounds").onchange = ({ target }) => jump(track.rounds[target.value].start);
  byId("table").onchange = ({ target }) => load(tracks[target.selectedIndex]);
  byId("table").append(...tracks.map((each) => html("option", each.title)));
  byId("choose-table").hidden = tracks.length < 2;
  table.element.onclick = ({ target }) => {
    const seat = target.closest("[data-seat]")?.dataset.seat;
    if (!seat) return;
    finder.chooseSeat(Number(seat), shown.round);
    byId("hands").scrollIntoView({ block: "nearest" });
  };
  addEventListener("keydown", takeKey);
  addEventListener("keyup", takeKey);
  addEventListener("hashchange", () => followLink(location.hash));
  if (![...byId("speed").options].some(({ value }) => Number(value) === speed)) {
    byId("speed").append(html("option", { value: speed }, `${speed}×`));
  }
  byId("speed").value = speed;
  load(tracks[0]);
  followLink(hash);
}

const recording = await unpack(byId("recording")?.textContent).catch(() => null);
if (recording) start(recording);
else setText("loading", CUT_SHORT);

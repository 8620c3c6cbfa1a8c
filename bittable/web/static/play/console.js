// The host's console: runs the game, and shows who is at the table and who is holding it up.

import { ask } from "../common/dialogs.js";
import { button, byId, html, onSubmit, plural, redraw, rescueFocus, setShown, setText } from "../common/dom.js";
import { openSession, send, toast } from "../common/session.js";
import { drawingOf } from "../table/games.js";
import { followOwnTable } from "../table/live.js";
import { gameName, phaseName, roundName, seatName, turnClock } from "../table/seats.js";
import { mayStart } from "./class_panel.js";
import { drawInvitation } from "./invitation.js";
import { drawPlayers } from "./player_list.js";
import { drawQuiz } from "./quiz_panel.js";
import "./roll_call.js";

const FACES = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
const NAMED_DECIDERS = 3;
const NAMED_LETTERS = 33; // more would be cut short
const NAMED_MISTAKES = 3;
const SECOND_TAP_MS = 600;
// In each phase the same buttons stay in the same places, greyed while they cannot be used.
const COMMANDS = { lobby: ["start"], starting: ["start"], podium: ["lobby"] };

let host = null;
let table = null;
let bridgeTrouble = "";
let justCommanded = false;

followOwnTable(({ state }) => {
  table = state;
  draw();
});
openSession("/console/socket", {
  console(message) {
    host = message;
    draw();
  },
  trouble({ text }) {
    bridgeTrouble = text;
    draw();
  },
  joining(message) {
    byId("joining").checked = message.open;
    byId("local").hidden = message.shared || !message.open;
    drawInvitation("invitation", message);
  },
  refused({ reason }) {
    toast(reason);
    if (host?.dealer) drawNumbers(host.dealer.settings, null);
  },
});

const countPresent = (seats) => seats.filter(({ signal }) => signal !== "gone").length;

function status({ dealer, seats, heard }) {
  if (!heard) return "Listening for the dealer…";
  const deciding = seats.filter((seat) => seat.deciding);
  const present = countPresent(seats);
  if (table.phase === "lobby") return present ? `In the lobby, with ${plural(present, "player")}` : "Waiting for players";
  if (table.phase === "podium") return "The podium is showing";
  if (table.phase === "waiting") return phaseName(table);
  const rounds = dealer?.rounds_to_play;
  const round = roundName(table) + (rounds && !table.question ? ` of ${rounds}` : "");
  if (table.paused || table.phase !== "playing" || !deciding.length) return `${round} · ${phaseName(table)}`;
  const names = deciding.map(seatName).join(", ");
  if (deciding.length > NAMED_DECIDERS || names.length > NAMED_LETTERS) return `${round} · ${deciding.length} still deciding`;
  return `${round} · Waiting for ${names}`;
}

function drawNumbers(settings, beingTyped) {
  for (const [id, value] of [["rounds", settings.rounds || ""], ["turn", settings.turn_seconds]]) {
    if (byId(id) !== beingTyped) byId(id).value = value;
  }
}

function shownCommands() {
  const { allowed, phase } = host.dealer;
  const inGame = [allowed.resume ? "resume" : "pause", allowed.next_round ? "next_round" : "end_round", "podium"];
  return (COMMANDS[phase ?? "starting"] ?? inGame).map((name) => byId("commands").querySelector(`[data-do="${name}"]`));
}

function drawControls({ allowed, games, game, settings }) {
  const shown = shownCommands();
  for (const each of byId("commands").children) {
    each.hidden = !shown.includes(each);
    each.disabled = justCommanded || !allowed[each.dataset.do];
  }
  redraw("games", games, () => games.map(({ name, title }) => button(title, () => send({ do: "choose", game: name }), "", { value: name })));
  for (const each of byId("games").children) {
    each.ariaPressed = String(each.value === game);
    each.disabled = !allowed.choose;
  }
  drawNumbers(settings, document.activeElement);
  redraw("waits", settings.waits, (waits) => void (byId("waits").checked = waits));
  const rules = [...byId("bets-form").querySelectorAll("[data-game]")];
  for (const rule of rules) rule.hidden = !games.some(({ name }) => name === rule.dataset.game);
  byId("open-bets").hidden = rules.every(({ hidden }) => hidden);
  byId("open-bets").disabled = !allowed.rules;
  byId("open-afresh").disabled = !allowed.afresh;
}

function stoppedBots({ bot_mistakes: mistakes }) {
  if (!mistakes.length) return "";
  const rest = mistakes.length > NAMED_MISTAKES ? " The terminal has the rest." : "";
  const named = mistakes.slice(0, NAMED_MISTAKES).map((text) => text.replace(/\.?$/, "."));
  return `${plural(mistakes.length, "bot")} stopped. ${named.join(" ")}${rest}`;
}

function seatless({ waiting, boards_waiting: boards }) {
  const count = waiting.length + boards;
  return [`${count} ${count === 1 ? "has" : "have"} no seat`, boards ? [...waiting, plural(boards, "board")] : waiting];
}

function draw() {
  if (!host || !table) return;
  const { dealer, seats, removed } = host;
  const { figure } = drawingOf(table.game);
  setText("title", `Table ${host.table} · ${dealer ? "Console" : "A dealer board runs the game"}`);
  setText("trouble", [bridgeTrouble, dealer?.warning, host.saving_trouble, stoppedBots(host)].filter(Boolean).join(" "));
  setShown("unsaved", host.saving_trouble);
  setText("game", gameName(table));
  setText("status", status(host));
  setText("timer", turnClock(table));
  const present = countPresent(seats);
  setText("players-title", plural(present, "player") + (present < seats.length ? `, ${seats.length - present} away` : ""));
  for (const part of document.querySelectorAll("[data-dealing]")) part.hidden = !dealer;
  byId("nobody").hidden = seats.length > 0;
  setText("waiting", [seatless(host), ["Not back yet", host.not_back]]
    .filter(([, names]) => names.length).map(([what, names]) => `${what}: ${names.join(", ")}.`).join(" "));
  byId("add-bot").disabled = host.full;
  if (dealer) drawControls(dealer);
  drawQuiz(host, table);
  drawPlayers(seats.map((seat) => ({ ...seat, score: seat.score === null ? "" : figure(seat.score) })));
  redraw("removed", removed, () => removed.map(({ board, name }) => html("li",
    `${name ?? `Board ${board.slice(0, 4)}`} was removed`,
    button("Let back in", () => send({ do: "let_in", board }), ".small"))));
}

const betBoxes = () => [...byId("bets").querySelectorAll("input")];

function showCommonBet() {
  const [first, ...rest] = betBoxes().map(({ value }) => value);
  byId("every-bet").value = rest.every((value) => value === first) ? first : "";
}

const change = (settings) => send({ do: "settings", settings });
const changeNumber = (id, name) => (byId(id).onchange = ({ target }) =>
  change({ [name]: target.validity.badInput ? null : Number(target.value) })); // the server says what is wrong

// A click may put another button under the pointer, so the second of a double click does nothing.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button:not(#add-bot, #roll-skip)")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

/** Not every browser counts a finger's taps, so the commands also rest for a moment. The focus then returns to the same place. */
async function command({ target }) {
  if (target.dataset.do === "start" && !(await mayStart())) return;
  const place = shownCommands().indexOf(target);
  send({ do: target.dataset.do });
  justCommanded = true;
  draw();
  setTimeout(() => {
    justCommanded = false;
    draw();
    rescueFocus(shownCommands()[place], ...shownCommands());
  }, SECOND_TAP_MS);
}

for (const each of byId("commands").children) Object.assign(each, { hidden: true, onclick: command });
changeNumber("rounds", "rounds");
changeNumber("turn", "turn_seconds");
byId("waits").onchange = ({ target }) => change({ waits: target.checked });
byId("joining").onchange = ({ target }) => send({ do: "joining", open: target.checked });
byId("open-afresh").onclick = async () => {
  const detail = "Every score on the screens goes back to 0. All marks stay in the markbook.";
  if (await ask("Clear the scores?", detail, "Clear them", { isDangerous: true })) send({ do: "clear_scores" });
};
byId("open-bets").onclick = () => {
  byId("bets").replaceChildren(...host.dealer.settings.bets.map((value, index) =>
    html("label", FACES[index], html("input", { type: "number", min: 0, max: 999, required: true, value }))));
  showCommonBet();
  for (const choice of byId("bets-form").querySelectorAll("select")) choice.value = host.dealer.settings[choice.name];
  byId("bets-dialog").showModal();
};
byId("bets").oninput = showCommonBet;
byId("every-bet").oninput = ({ target }) => {
  if (target.value) for (const box of betBoxes()) box.value = target.value;
};
onSubmit("bets-form", (event) => {
  const { ties, blackjack_pays, digits } = Object.fromEntries(new FormData(event.target));
  change({ bets: betBoxes().map(({ value }) => Number(value)), ties, blackjack_pays, digits: Number(digits) });
  byId("bets-dialog").close();
});

// The host's console: runs the game, and shows who is at the table and who is holding it up.

import { byId, html, plural, redraw, rescueFocus, setText } from "../common/dom.js";
import { saveFile, toast } from "../common/host.js";
import { drawingOf } from "../table/games.js";
import { gameName, phaseName, roundName, seatName, turnClock } from "../table/seats.js";
import { classPanel } from "./class_panel.js";
import { drawInvitation } from "./invitation.js";
import { playerList } from "./player_list.js";
import { previewDialog } from "./preview.js";
import { quizPanel } from "./quiz_panel.js";
import { rollCall } from "./roll_call.js";
import { openSession } from "./session.js";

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

const send = openSession("/console/socket", {
  console(message) {
    host = message;
    draw();
  },
  table({ state }) {
    table = state;
    draw();
  },
  trouble({ text }) {
    bridgeTrouble = text;
    draw();
  },
  joining(message) {
    byId("joining").checked = message.open;
    byId("local").hidden = message.shared || !message.open;
    drawInvitation(byId("invitation"), message);
  },
  refused({ reason }) {
    toast(reason);
    if (host?.dealer) drawNumbers(host.dealer.settings, null);
  },
  preview: (message) => preview.answer(message),
  roll_call: (message) => roll.update(message),
  connection: (up) => up && roll.reconnect(),
  class: (message) => classes.update(message),
  classes: ({ names }) => classes.offer(names),
  file: saveFile,
});

const preview = previewDialog(send);
const quiz = quizPanel(send, preview);
const roll = rollCall(send, preview);
const classes = classPanel(send);

const showPlayers = playerList(byId("players"), {
  rename: ({ board }, name) => send({ do: "rename", board, name }),
  remove(seat) {
    setText(byId("remove-title"), `Remove ${seatName(seat)}?`);
    byId("remove").onclick = () => send({ do: "remove", board: seat.board });
    byId("remove-dialog").showModal();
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
  for (const button of byId("commands").children) {
    button.hidden = !shown.includes(button);
    button.disabled = justCommanded || !allowed[button.dataset.do];
  }
  redraw(byId("games"), games, () => games.map(({ name, title }) =>
    html("button.button", { type: "button", value: name, onclick: () => send({ do: "choose", game: name }) }, title)));
  for (const button of byId("games").children) {
    button.ariaPressed = String(button.value === game);
    button.disabled = !allowed.choose;
  }
  drawNumbers(settings, document.activeElement);
  redraw(byId("waits"), settings.waits, (waits) => void (byId("waits").checked = waits));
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
  setText(byId("title"), `Table ${host.table} · ${dealer ? "Console" : "A dealer board runs the game"}`);
  setText(byId("trouble"), [bridgeTrouble, dealer?.warning, host.saving_trouble, stoppedBots(host)].filter(Boolean).join(" "));
  byId("unsaved").hidden = !host.has_unsaved_files;
  setText(byId("game"), gameName(table));
  setText(byId("status"), status(host));
  setText(byId("timer"), turnClock(table));
  const present = countPresent(seats);
  setText(byId("players-title"), plural(present, "player") + (present < seats.length ? `, ${seats.length - present} away` : ""));
  for (const part of document.querySelectorAll("[data-dealing]")) part.hidden = !dealer;
  byId("nobody").hidden = seats.length > 0;
  setText(byId("waiting"), [seatless(host), ["Not back yet", host.not_back]]
    .filter(([, names]) => names.length).map(([what, names]) => `${what}: ${names.join(", ")}.`).join(" "));
  byId("add-bot").disabled = host.full;
  if (dealer) drawControls(dealer);
  quiz.update(host, table);
  showPlayers(seats.map((seat) => ({ ...seat, score: seat.score === null ? "" : figure(seat.score) })));
  redraw(byId("removed"), removed, () => removed.map(({ board, name }) => html("li", {},
    `${name ?? `Board ${board.slice(0, 4)}`} was removed`,
    html("button.button.small", { type: "button", onclick: () => send({ do: "let_in", board }) }, "Let back in"))));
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
function command(button) {
  const place = shownCommands().indexOf(button);
  send({ do: button.dataset.do });
  justCommanded = true;
  draw();
  setTimeout(() => {
    justCommanded = false;
    draw();
    rescueFocus(shownCommands()[place], ...shownCommands());
  }, SECOND_TAP_MS);
}

for (const button of byId("commands").children) {
  button.hidden = true;
  const obey = () => command(button);
  button.onclick = button.dataset.do === "start" ? () => classes.beforeStart(obey) : obey;
}
changeNumber("rounds", "rounds");
changeNumber("turn", "turn_seconds");
byId("waits").onchange = ({ target }) => change({ waits: target.checked });
byId("joining").onchange = ({ target }) => send({ do: "joining", open: target.checked });
byId("add-bot").onclick = () => send({ do: "add_bot" });
byId("download").onclick = () => send({ do: "download", what: "results" });
byId("open-afresh").onclick = () => byId("afresh-dialog").showModal();
byId("clear").onclick = () => send({ do: "clear_scores" });
byId("open-bets").onclick = () => {
  byId("bets").replaceChildren(...host.dealer.settings.bets.map((value, index) =>
    html("label", {}, FACES[index], html("input", { type: "number", min: 0, max: 999, required: true, value }))));
  showCommonBet();
  for (const choice of byId("bets-form").querySelectorAll("select")) choice.value = host.dealer.settings[choice.name];
  byId("bets-dialog").showModal();
};
byId("bets").oninput = showCommonBet;
byId("every-bet").oninput = ({ target }) => {
  if (target.value) for (const box of betBoxes()) box.value = target.value;
};
byId("bets-form").onsubmit = (event) => {
  event.preventDefault();
  const { ties, blackjack_pays, digits } = Object.fromEntries(new FormData(event.target));
  change({ bets: betBoxes().map(({ value }) => Number(value)), ties, blackjack_pays, digits: Number(digits) });
  byId("bets-dialog").close();
};

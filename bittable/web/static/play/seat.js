// One seat on a phone: big buttons for the move at hand, or the drawn micro:bit.

import { byId, html, keyedList, plural, redraw, setText } from "../common/dom.js";
import { hand } from "../table/cards.js";
import { drawingOf } from "../table/games.js";
import { gameName, nameTag, ordinal, phaseName, ranked, roundName, turnClock } from "../table/seats.js";
import { boardSlot, drawLegend } from "./board_slot.js";
import { keyboard } from "./keyboard.js";
import { moveButtons } from "./moves.js";
import { memory, openSession, showHint } from "./session.js";
import { fitted, pictured, rightAnswers, worded } from "../table/wording.js";

const SMALLEST_QUESTION = 0.66; // of its usual size; below that, it scrolls

const page = Math.random().toString(36).slice(2);

let own = null;
let table = null;
let justOpened = true;
let drawn = memory.get("view") === "microbit";

const send = openSession(`${location.pathname}/boards`, {
  welcome: ({ signs }) => drawLegend(byId("legend"), signs),
  connection(up) {
    if (!up) return;
    send({ do: "hold", page, insist: justOpened });
    justOpened = false;
  },
  seat(message) {
    for (const status of ["held", "elsewhere", "gone"]) byId(status).hidden = status !== message.status;
    own = message.status === "held" ? message : null;
    if (!own) byId("menu").close();
    draw();
  },
  table({ state }) {
    table = state;
    draw();
  },
}, `${location.pathname}/live`);
const press = keyboard(send, () => ({ player: own?.board.id }));
const showMoves = moveButtons(byId("moves"), (key) => [true, false].forEach((down) => press(own.board.id, key, down)));
const showBoard = keyedList(byId("slots"), ({ id }) => id, ({ id }) => boardSlot({ id, role: "player" }, { press, send }));

const fitQuestion = fitted(byId("question"), SMALLEST_QUESTION);

function heldCards(element, label) {
  const [cards, sum] = [hand(), html("span.total")];
  element.append(html("span", {}, label), cards.element, sum);
  return (names = [], total = null) => {
    element.hidden = !names.length;
    cards.update(names);
    setText(sum, total ?? "");
  };
}
const showOwnHand = heldCards(byId("own-hand"), "You");
const showDealersHand = heldCards(byId("dealer-hand"), "Dealer");

function guessRow({ turn, guess, bulls, cows }) {
  return html("li", {}, html("small", {}, turn), html("b.code", {}, guess),
    html("span", { "aria-label": `${plural(bulls, "bull")}, ${plural(cows, "cow")}` },
      html("span.bulls", {}, `${bulls}B`), ` ${cows}C`));
}

/** A quiz's, or else what a game's captions make of one. */
function questionAt({ question, captions }) {
  if (question || !captions) return question;
  return { text: captions.reveal || captions.prompt, answers: captions.labels.length ? captions.labels : null };
}

function drawTable() {
  const row = ranked(table).find(({ seat }) => seat === own.board.seat);
  const drawing = drawingOf(table.game);
  const inRound = table.game_round && !["lobby", "waiting", "podium"].includes(table.phase);
  byId("not-me").hidden = table.phase !== "lobby";
  byId("own").dataset.game = table.game;
  setText(byId("points"), row ? drawing.figure(own.score ?? 0) : "");
  setText(byId("unit"), row ? (Math.abs(own.score) === 1 ? drawing.unit : drawing.standings) : "");
  setText(byId("round"), gameName(table) + (inRound ? ` · ${roundName(table)}` : ""));
  setText(byId("place"), row?.place ? `${ordinal(row.place)} of ${table.seats.length}` : "");
  setText(byId("timer"), turnClock(table));
  showDealersHand(table.dealer.cards, table.dealer.total);
  const { tally } = table;
  const question = questionAt(table);
  const isNew = redraw(byId("question"), [question, tally?.right], () => question && [
    ...rightAnswers(tally ?? {}).map((right) => html("b", {}, "✓", worded(question.answers[right - 1]))),
    ...worded(question.text),
    pictured(question),
  ]);
  if (isNew) fitQuestion();
  setText(byId("idle"), question || own.cards || own.guesses?.length ? "" : own.move === "guess" ? "? ".repeat(own.options).trim() : phaseName(table));
}

function draw() {
  if (!own) return;
  const { board, name, hint, guesses = [] } = own;
  redraw(byId("who"), [board.seat, name], () => (board.seat ? nameTag({ seat: board.seat, name }) : name ?? "Your seat"));
  showHint(drawn || !hint.situation ? hint.text : hint.situation);
  showOwnHand(own.cards, own.total);
  byId("guesses").hidden = !guesses.length;
  redraw(byId("guesses"), guesses, () => guesses.toReversed().map(guessRow));
  showMoves(own, table?.phase === "playing" ? questionAt(table)?.answers : null);
  showBoard([board], { selected: board.id, suggested: hint.keys });
  byId("answer").hidden = !own.called;
  setText(byId("answer"), `I am ${own.called}`);
  byId("moves").hidden = drawn;
  byId("slots").hidden = !drawn;
  byId("give-up").hidden = own.move !== "guess";
  byId("power").hidden = !drawn && board.powered;
  setText(byId("power"), board.powered ? "Cut my board's power" : "Power on");
  setText(byId("swap"), drawn ? "Use big buttons" : "Use the micro:bit");
  if (table) drawTable();
}

const fromMenu = (id, act = () => {}) => (byId(id).onclick = () => {
  act();
  byId("menu").close();
});
const token = location.pathname.split("/").at(-1);
byId("another").hash = `not=${token}`;
byId("someone-else").hash = byId("not-me").hash = `seat=${token}`;
byId("answer").onclick = () => send({ do: "answer", name: own.called });
byId("open-menu").onclick = () => byId("menu").showModal();
byId("take-back").onclick = () => send({ do: "hold", page, insist: true });
fromMenu("close-menu");
fromMenu("give-up", () => send({ do: "both" }));
fromMenu("power", () => send({ do: "power", on: !own.board.powered }));
fromMenu("swap", () => {
  drawn = !drawn;
  memory.set("view", drawn ? "microbit" : "buttons");
  draw();
});
